#include "interop/c/arrays.hpp"

#include <limits>

#include "sparse/input/coordinates.hpp"
#include "sparse/input/input_checks.hpp"

namespace kola::c {
namespace {

InputIndices as_indices(const kola_array& array, const char* name) {
  check_array(array, name);
  const auto size = static_cast<std::size_t>(array.size);
  if (array.type == KOLA_INT32) return {static_cast<const std::int32_t*>(array.data), size};
  if (array.type == KOLA_INT64) return {static_cast<const std::int64_t*>(array.data), size};
  throw UsageError("the type of ", name, " is ", name_of(array.type), ", but must be a 32-bit or 64-bit integer.");
}

template <class T>
void decrement(const Context& context, T* items, Offset count) {
  const T lowest = std::numeric_limits<T>::lowest();
  detail::for_each(
      context, "kola::Pattern::count_from_zero", count, KOLA_LAMBDA(Offset k) {
        if (items[k] != lowest) --items[k];
      });
}

}  // namespace

const char* name_of(kola_type type) {
  switch (type) {
    case KOLA_DOUBLE:
      return "double";
    case KOLA_FLOAT:
      return "float";
    case KOLA_COMPLEX:
      return "complex";
    case KOLA_INT32:
      return "32-bit integer";
    case KOLA_INT64:
      return "64-bit integer";
    default:
      return nullptr;
  }
}

void check_array(const kola_array& array, const char* name) {
  if (name_of(array.type) == nullptr)
    throw UsageError("the array of ", name, " must be contiguous, and hold double, float, double complex, or 32-bit ",
                     "or 64-bit integers.");
  if (array.size < 0) throw UsageError("the size of ", name, " cannot be negative, but is ", array.size, ".");
  if (array.size > 0 && array.data == nullptr) throw UsageError("the pointer to ", name, " is null.");
}

void check_array(const kola_array& array, const char* name, kola_type type) {
  check_array(array, name);
  if (array.type != type)
    throw UsageError("the type of ", name, " is ", name_of(array.type), ", but must be ", name_of(type), ".");
}

void check_array(const kola_array& array, const char* name, kola_type type, std::int64_t size) {
  if (size == 0 && array.size == 0) return;
  check_array(array, name, type);
  if (array.size != size) throw UsageError("the size of ", name, " is ", array.size, ", but must be ", size, ".");
}

template <class T>
void ZeroBased::subtract_one(const Context& context, detail::Array<T>& copy) {
  const Offset count = detail::checked_entry_count(indices_.size());
  copy = detail::Array<T>(context, count);
  detail::convert(context, indices_, copy.data());
  decrement(context, copy.data(), count);
  indices_ = InputIndices(copy.data(), copy.size());
}

ZeroBased ZeroBased::indices(const Context& context, const kola_array& array, const char* name, int base) {
  ZeroBased result;
  result.indices_ = as_indices(array, name);
  if (base == 1) result.subtract_one(context, result.index_copy_);
  return result;
}

ZeroBased ZeroBased::offsets(const Partition& rows, const kola_array& array, std::int64_t entries, int base) {
  const Context& context = rows.context();
  const Index count = rows.locally_owned_size();
  const InputIndices given = as_indices(array, "the offsets");
  ZeroBased result;
  result.indices_ = given;
  if (array.size != count + 1) return result;  // which the matrix refuses

  const GlobalIndex first = detail::item_of(context, given, 0);
  if (first != base)
    throw InputError("the row offsets start at ", first, ", not at ", base, ", and the matrix was declared ",
                     base == 1 ? "one-based" : "without KOLA_ONE_BASED", ".");
  if (base == 0) return result;
  result.subtract_one(context, result.offset_copy_);
  const detail::Graph graph{count, detail::checked_entry_count(entries), result.offset_copy_.data()};
  if (count > 0) detail::check_offsets(context, graph, given, rows.first_owned());
  return result;
}

}  // namespace kola::c

#pragma once

#include <algorithm>
#include <optional>

#include "interop/c/arrays.hpp"
#include "vector/work_vector.hpp"

namespace kola::c {

struct VectorArgument {
  Partition partition;
  kola_array array;
  const char* name;
};

/// @throws UsageError
template <class Scalar>
void require_apart(const VectorArgument& a, const VectorArgument& b) {
  const auto start = [](const VectorArgument& vector) { return reinterpret_cast<std::uintptr_t>(vector.array.data); };
  const auto end = [&](const VectorArgument& vector) { return start(vector) + vector.array.size * sizeof(Scalar); };
  if (std::max(start(a), start(b)) < std::min(end(a), end(b)))
    throw UsageError(a.name, " and ", b.name, " overlap. Give each an array of its own.");
}

/// The two arrays of a product or a solve, as Vectors: in place if kernels can reach them, and otherwise in the
/// context's scratch memory.
template <class Scalar>
class Operands {
 public:
  /// Collective. @throws UsageError if an array does not fit its partition, or the two overlap.
  Operands(const VectorArgument& result, const VectorArgument& source, bool reads_result)
      : callers_result_(const_cast<void*>(result.array.data)) {
    detail::collectively(result.partition.communicator(), [&] {
      for (const VectorArgument* argument : {&result, &source})
        check_array(argument->array, argument->name, type_of<Scalar>(), argument->partition.locally_owned_size());
      require_apart<Scalar>(result, source);
      result_.emplace(as_vector(result, result_copy_, reads_result));
      source_.emplace(as_vector(source, source_copy_, true));
    });
  }

  Vector<Scalar>& result() { return *result_; }
  const Vector<Scalar>& source() const { return *source_; }

  /// Leaves the result in the caller's array, and waits for the context.
  void write_back() const {
    const Context& context = result_->context();
    if (!result_copy_.empty())
      detail::copy_bytes(context, callers_result_, result_copy_.data(), result_copy_.size() * sizeof(Scalar));
    context.fence();
  }

  bool are_in_place() const { return result_copy_.empty() && source_copy_.empty(); }

 private:
  static Vector<Scalar> as_vector(const VectorArgument& vector, detail::Array<Scalar>& copy, bool is_read) {
    const Context& context = vector.partition.context();
    const auto size = static_cast<std::size_t>(vector.array.size);
    if (!is_read && size > 0 && !detail::is_on_device(vector.array.data)) {
      copy = detail::Array<Scalar>(context, size);
      return detail::vector_at(vector.partition, copy.data());
    }
    return detail::vector_at(vector.partition,
                             const_cast<Scalar*>(detail::on_device(context, vector.array.data, size, copy)));
  }

  void* callers_result_;
  detail::Array<Scalar> result_copy_;
  detail::Array<Scalar> source_copy_;
  std::optional<Vector<Scalar>> result_;
  std::optional<Vector<Scalar>> source_;
};

}  // namespace kola::c

#include "block/field_blocks.hpp"

#include "base/instantiate.hpp"
#include "parallel/reductions.hpp"

namespace kola::detail {
namespace {

/// Whether each field has a row on any rank.
std::vector<double> find_fields(const Context& context, const Array<Index>& field_array) {
  const Index* fields = field_array.data();
  std::vector<double> found = made_collectively(context.communicator(), [&] {
    const Array<double> mark_array(context, most_fields);
    double* marks = mark_array.data();
    fill<double>(context, marks, most_fields, 0);
    for_each(
        context, "kola::Split::find_fields", static_cast<Index>(field_array.size()),
        KOLA_LAMBDA(Index row) { marks[fields[row]] = 1; });
    return download(context, marks, most_fields);
  });
  sum_numbers(context.communicator(), found.data(), most_fields);
  return found;
}

/// table[field] for each row.
template <class T>
std::shared_ptr<const Array<T>> look_up(const Partition& rows, const Index* fields, const std::vector<T>& table) {
  const Context& context = rows.context();
  const Array<T> entry_array = made_collectively(rows.communicator(), [&] { return upload(context, table); });
  const auto result = made_collectively(rows.communicator(),
                                        [&] { return std::make_shared<Array<T>>(context, rows.locally_owned_size()); });
  const T* entries = entry_array.data();
  T* items = result->data();
  for_each(
      context, "kola::Split::look_up_fields", rows.locally_owned_size(),
      KOLA_LAMBDA(Index row) { items[row] = entries[fields[row]]; });
  return result;
}

}  // namespace

template <class Scalar>
FieldBlocks<Scalar>::FieldBlocks(const Matrix<Scalar>& matrix, std::vector<std::vector<int>> blocks)
    : hints(matrix.hints()) {
  if (!hints.fields) throw SetupError("the field split needs the field of each row. Give the fields.");
  const Index* fields = matrix.hints().fields->data();
  std::vector<double> unclaimed =
      find_fields(matrix.context(), hints.fields_with_fixed_rows ? *hints.fields_with_fixed_rows : *hints.fields);
  if (blocks.empty())
    for (int field = 0; field < most_fields; ++field)
      if (unclaimed[field] > 0) blocks.push_back({field});
  count = static_cast<int>(blocks.size());

  std::vector<std::uint8_t> block_of(most_fields);
  std::vector<Index> number_within(most_fields);
  for (int block = 0; block < count; ++block) {
    Index number = 0;
    for (const int field : blocks[block]) {
      if (std::exchange(unclaimed[field], 0) == 0)
        throw SetupError("split.blocks names field ", field,
                         ", which has no rows. Within a block, fields count from 0.");
      block_of[field] = static_cast<std::uint8_t>(block);
      number_within[field] = number++;
    }
  }
  for (int field = 0; field < most_fields; ++field)
    if (unclaimed[field] > 0) throw SetupError("split.blocks leaves out field ", field, ". Give it a block.");
  of_rows = look_up(matrix.range(), fields, block_of);
  hints.fields = look_up(matrix.range(), fields, number_within);
}

KOLA_INSTANTIATE(FieldBlocks);

}  // namespace kola::detail

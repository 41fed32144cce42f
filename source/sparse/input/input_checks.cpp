#include "sparse/input/input_checks.hpp"

#include <kola/base/error.hpp>

#include "sparse/input/coordinates.hpp"

namespace kola::detail {

GlobalIndex item_of(const Context& context, InputIndices input, std::int64_t i) {
  if (input.item_bytes() == 8) return download(context, static_cast<const std::int64_t*>(input.data()) + i);
  if (input.is_signed()) return download(context, static_cast<const std::int32_t*>(input.data()) + i);
  return download(context, static_cast<const std::uint32_t*>(input.data()) + i);
}

void check_shape(const Shape& shape) {
  if (shape.range.communicator().size() != shape.domain.communicator().size())
    throw UsageError("the rows and the columns of a matrix must be shared among the same ranks.");
  if (shape.triangle != Triangle::general && shape.range.size() != shape.domain.size())
    throw InputError("only a square matrix can be given as one triangle, but this one is ", shape.range.size(), " by ",
                     shape.domain.size(), ".");
}

void check_sizes(Index rows, InputIndices offsets, InputIndices columns) {
  checked_entry_count(columns.size());
  if (offsets.size() != static_cast<std::size_t>(rows) + 1)
    throw InputError("a matrix of ", rows, " rows needs ", rows + 1, " row offsets, but ", offsets.size(),
                     " were given.");
}

void check_offsets(const Context& context, const Graph& graph, InputIndices input, GlobalIndex first_row) {
  const Offset* offsets = graph.offsets;
  const Offset entries = graph.entries;
  const Index rows = graph.rows;
  const First fault = reduce_to_host<First>(
      context, "kola::Pattern::check_offsets", rows + 1, KOLA_LAMBDA(Offset i, First & place) {
        const bool rises = i == 0 ? offsets[0] == 0 : offsets[i] >= offsets[i - 1];
        if (!rises || offsets[i] > entries || (i == rows && offsets[i] != entries)) place.add(i);
      });
  if (!fault.found()) return;

  const GlobalIndex offset = item_of(context, input, fault.index);
  if (fault.index == 0 && offset != 0)
    throw InputError("the row offsets start at ", offset, ", not at 0. Offsets and columns are zero-based.");
  if (fault.index == 0) throw InputError("a matrix with no rows cannot have ", entries, " columns given.");
  const Position row{first_row + fault.index - 1};
  const GlobalIndex start = item_of(context, input, fault.index - 1);
  if (offset < start) throw InputError("the row offsets decrease in row ", row, ", from ", start, " to ", offset, ".");
  throw InputError("row ", row, " ends at offset ", offset, ", but ", entries, " columns were given.");
}

void Bounds::refuse(GlobalIndex row, GlobalIndex column) const {
  if (row < 0 || row >= rows || column < 0 || column >= columns)
    throw InputError("the entry in row ", Position{row}, ", column ", Position{column}, " lies outside the ", rows,
                     " by ", columns, " matrix.");
  throw InputError("the entry in row ", Position{row}, ", column ", Position{column}, " lies outside the declared ",
                   triangle == Triangle::upper ? "upper" : "lower", " triangle. Is the matrix Triangle::general?");
}

}  // namespace kola::detail

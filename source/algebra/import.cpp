#include "algebra/import.hpp"

#include <kola/base/error.hpp>
#include <limits>

#include "algebra/tidy.hpp"

namespace kola::detail {
namespace {

/// Item `i`, for a message.
GlobalIndex item_of(const Context& context, InputIndices input, std::int64_t i) {
  if (input.item_bytes() == 8) return download(context, static_cast<const std::int64_t*>(input.data()) + i);
  if (input.is_signed()) return download(context, static_cast<const std::int32_t*>(input.data()) + i);
  return download(context, static_cast<const std::uint32_t*>(input.data()) + i);
}

/// Copies indices of either width. One that `To` cannot hold becomes -1, which every check refuses.
template <class To>
void convert(const Context& context, InputIndices input, To* output) {
  if (input.item_bytes() == sizeof(To)) return copy_bytes(context, output, input.data(), input.size() * sizeof(To));
  using From = std::conditional_t<sizeof(To) == 4, std::int64_t, std::int32_t>;
  Array<From> staging;
  const From* items = on_device(context, input.data(), input.size(), staging);
  const bool is_unsigned_32 = !input.is_signed() && sizeof(From) == 4;
  for_each(
      context, "kola::Pattern::convert", static_cast<Offset>(input.size()), KOKKOS_LAMBDA(Offset i) {
        const std::int64_t item = is_unsigned_32 ? std::int64_t{static_cast<std::uint32_t>(items[i])} : items[i];
        output[i] = static_cast<To>(item) == item ? static_cast<To>(item) : -1;
      });
}

void check_shape(const Shape& shape) {
  if (shape.triangle != Triangle::general && shape.range != shape.domain)
    throw InputError("only a square matrix can be given as one triangle, but this one is ", shape.range.size(), " by ",
                     shape.domain.size(), ".");
}

void check_sizes(const Shape& shape, InputIndices offsets, InputIndices columns) {
  check_shape(shape);
  checked_entry_count(columns.size());
  const Index rows = shape.range.locally_owned_size();
  if (offsets.size() != static_cast<std::size_t>(rows) + 1)
    throw InputError("a matrix of ", rows, " rows needs ", rows + 1, " row offsets, but ", offsets.size(),
                     " were given.");
}

void check_offsets(const Context& context, const CompressedRows& csr, InputIndices input) {
  const Offset* offsets = csr.offsets.data();
  const auto entries = static_cast<Offset>(csr.indices.size());
  const Index rows = csr.rows;
  const First fault = reduce_to_host<First>(
      context, "kola::Pattern::check_offsets", rows + 1, KOKKOS_LAMBDA(Offset i, First & place) {
        const bool rises = i == 0 ? offsets[0] == 0 : offsets[i] >= offsets[i - 1];
        if (!rises || offsets[i] > entries || (i == rows && offsets[i] != entries)) place.add(i);
      });
  if (!fault.found()) return;

  const GlobalIndex offset = item_of(context, input, fault.index);
  if (fault.index == 0 && offset != 0)
    throw InputError("the row offsets start at ", offset, ", not at 0. Offsets and columns are zero-based.");
  if (fault.index == 0) throw InputError("a matrix with no rows cannot have ", entries, " columns given.");
  const Position row{fault.index - 1};
  const GlobalIndex start = item_of(context, input, fault.index - 1);
  if (offset < start) throw InputError("the row offsets decrease in row ", row, ", from ", start, " to ", offset, ".");
  throw InputError("row ", row, " ends at offset ", offset, ", but ", entries, " columns were given.");
}

struct Bounds {
  Index rows;
  Index columns;
  Triangle triangle;

  explicit Bounds(const Shape& shape)
      : rows(shape.range.locally_owned_size()), columns(shape.domain.locally_owned_size()), triangle(shape.triangle) {}

  KOKKOS_INLINE_FUNCTION bool hold(Index row, Index column) const {
    return row >= 0 && row < rows && column >= 0 && column < columns &&
           !(triangle == Triangle::upper && column < row) && !(triangle == Triangle::lower && column > row);
  }

  [[noreturn]] void refuse(GlobalIndex row, GlobalIndex column) const {
    if (row < 0 || row >= rows || column < 0 || column >= columns)
      throw InputError("the entry in row ", Position{row}, ", column ", Position{column}, " lies outside the ", rows,
                       " by ", columns, " matrix.");
    throw InputError("the entry in row ", Position{row}, ", column ", Position{column}, " lies outside the declared ",
                     triangle == Triangle::upper ? "upper" : "lower", " triangle. Is the matrix Triangle::general?");
  }
};

struct ColumnSurvey {
  First fault;
  First disorder;

  KOKKOS_INLINE_FUNCTION void join(const ColumnSurvey& other) {
    fault.join(other.fault);
    disorder.join(other.disorder);
  }
};

SharedPattern check_and_tidy(const Shape& shape, const CompressedRows& csr, InputIndices offsets,
                             InputIndices columns) {
  const Context& context = shape.range.context();
  check_offsets(context, csr, offsets);
  auto given =
      std::make_shared<const Pattern>(context, csr, InputMap{static_cast<Offset>(columns.size()), true, {}, {}});

  const Graph graph = given->graph();
  const Bounds bounds(shape);
  const auto survey = reduce_entries<ColumnSurvey>(
      context, "kola::Pattern::check_columns", graph, KOKKOS_LAMBDA(Index row, Offset k, ColumnSurvey & found) {
        if (!bounds.hold(row, graph.columns[k])) found.fault.add(k);
        if (k > graph.begin(row) && graph.columns[k - 1] >= graph.columns[k]) found.disorder.add(k);
      });
  if (survey.fault.found())
    bounds.refuse(given->row_of(survey.fault.index), item_of(context, columns, survey.fault.index));
  if (!survey.disorder.found() && shape.triangle == Triangle::general) return given;

  const Array<Index> rows = expand_rows(context, graph);
  return tidy_pattern(context, {csr.rows, csr.columns, graph.entries, rows.data(), graph.columns},
                      shape.triangle != Triangle::general);
}

}  // namespace

SharedPattern import_csr(const Shape& shape, InputIndices offsets, InputIndices columns) {
  check_sizes(shape, offsets, columns);
  const Context& context = shape.range.context();
  RowBuffers copy(context, shape.range.locally_owned_size(), columns.size());
  convert(context, offsets, copy.offsets.data());
  convert(context, columns, copy.indices.data());
  return check_and_tidy(shape, std::move(copy).finish(shape.domain.locally_owned_size()), offsets, columns);
}

SharedPattern wrap_csr(const Shape& shape, const View<const Offset>& offsets, const View<const Index>& columns) {
  check_sizes(shape, offsets, columns);
  const CompressedRows csr{shape.range.locally_owned_size(), shape.domain.locally_owned_size(), offsets, columns, {}};
  return check_and_tidy(shape, csr, offsets, columns);
}

SharedPattern import_coo(const Shape& shape, InputIndices rows, InputIndices columns) {
  check_shape(shape);
  if (rows.size() != columns.size())
    throw InputError("each entry needs a row and a column, but ", rows.size(), " rows and ", columns.size(),
                     " columns were given.");
  const Offset size = checked_entry_count(rows.size());
  const Context& context = shape.range.context();
  const Array<Index> own_rows(context, rows.size());
  const Array<Index> own_columns(context, rows.size());
  convert(context, rows, own_rows.data());
  convert(context, columns, own_columns.data());

  const Bounds bounds(shape);
  const Coordinates entries{bounds.rows, bounds.columns, size, own_rows.data(), own_columns.data()};
  const First fault = reduce_to_host<First>(
      context, "kola::Pattern::check_coordinates", size, KOKKOS_LAMBDA(Offset k, First & place) {
        if (!bounds.hold(entries.rows[k], entries.columns[k])) place.add(k);
      });
  if (fault.found()) bounds.refuse(item_of(context, rows, fault.index), item_of(context, columns, fault.index));
  return tidy_pattern(context, entries, shape.triangle != Triangle::general);
}

}  // namespace kola::detail

#include "sparse/input/import.hpp"

#include <kola/base/error.hpp>

#include "sparse/input/coordinates.hpp"
#include "sparse/input/input_checks.hpp"

namespace kola::detail {
namespace {

bool on_one_rank(const Partition& partition) { return partition.communicator().size() == 1; }

struct ColumnSurvey {
  First fault;
  First disorder;

  KOKKOS_INLINE_FUNCTION void join(const ColumnSurvey& other) {
    fault.join(other.fault);
    disorder.join(other.disorder);
  }
};

template <class Column>
ColumnSurvey survey_columns(const Context& context, const Graph& graph, const Column* columns, GlobalIndex first_row,
                            Bounds bounds) {
  const auto look = KOLA_LAMBDA(Index row, Offset k, ColumnSurvey & found) {
    if (!bounds.hold(first_row + row, columns[k])) found.fault.add(k);
    if (k > graph.begin(row) && columns[k - 1] >= columns[k]) found.disorder.add(k);
  };
  return reduce_entries<ColumnSurvey>(context, "kola::Pattern::check_columns", graph, look);
}

/// Whether the `columns` of each row ascend. They were converted from `input`, and the rows count from `first_row`.
/// @throws InputError for one outside the bounds.
template <class Column>
bool check_columns(const Context& context, const Graph& graph, const Column* columns, InputIndices input,
                   GlobalIndex first_row, Bounds bounds) {
  const auto [fault, disorder] = survey_columns(context, graph, columns, first_row, bounds);
  if (fault.found())
    bounds.refuse(first_row + row_of(context, graph, fault.index), item_of(context, input, fault.index));
  return !disorder.found();
}

SharedPattern pattern_of(const Shape& shape, Offset size, const Index* rows, const Index* columns) {
  const Coordinates entries{shape.range.locally_owned_size(), shape.domain.locally_owned_size(), size, rows, columns};
  CompressedEntries compressed =
      compress_coordinates(shape.range.context(), entries, shape.triangle != Triangle::general);
  return make_pattern(shape, std::move(compressed.rows), std::move(compressed.input));
}

/// For one rank, which keeps the `csr` as it is if its rows are sorted and whole.
SharedPattern check_and_sort(const Shape& shape, GraphArrays csr, InputIndices offsets, InputIndices columns) {
  const Context& context = shape.range.context();
  check_offsets(context, csr.graph(), offsets, 0);
  csr.marks = mark_rows(context, csr.graph());
  const Graph graph = csr.graph();
  const bool ascend = check_columns(context, graph, graph.columns, columns, 0, Bounds::of(shape));
  if (ascend && shape.triangle == Triangle::general) return make_pattern(shape, std::move(csr), {graph.entries});
  return pattern_of(shape, graph.entries, expand_rows(context, graph).data(), graph.columns);
}

template <class T>
Array<T> converted(const Context& context, InputIndices input) {
  Array<T> result(context, checked_entry_count(input.size()));
  convert(context, input, result.data());
  return result;
}

/// The first entry outside the bounds.
template <class T>
First find_outside(const Context& context, const Array<T>& row_array, const Array<T>& column_array, Bounds bounds) {
  const T* rows = row_array.data();
  const T* columns = column_array.data();
  const auto look = KOLA_LAMBDA(Offset k, First & place) {
    if (!bounds.hold(rows[k], columns[k])) place.add(k);
  };
  return reduce_to_host<First>(context, "kola::Pattern::check_coordinates", static_cast<Offset>(row_array.size()),
                               look);
}

template <class T>
std::pair<Array<T>, Array<T>> checked_coordinates(const Shape& shape, InputIndices rows, InputIndices columns) {
  if (rows.size() != columns.size())
    throw InputError("each entry needs a row and a column, but ", rows.size(), " rows and ", columns.size(),
                     " columns were given.");
  const Context& context = shape.range.context();
  std::pair result(converted<T>(context, rows), converted<T>(context, columns));
  const First fault = find_outside(context, result.first, result.second, Bounds::of(shape));
  if (fault.found())
    Bounds::of(shape).refuse(item_of(context, rows, fault.index), item_of(context, columns, fault.index));
  return result;
}

struct CheckedRows {
  GlobalCsr rows;
  bool ascend;
};

/// A copy of `count` compressed rows, numbered from `first_row`.
CheckedRows check_rows(const Context& context, Index count, GlobalIndex first_row, InputIndices offsets,
                       InputIndices columns, Bounds bounds) {
  check_sizes(count, offsets, columns);
  GlobalCsr rows{converted<Offset>(context, offsets), converted<GlobalIndex>(context, columns)};
  check_offsets(context, rows.graph(), offsets, first_row);
  const bool ascend = check_columns(context, rows.graph(), rows.columns.data(), columns, first_row, bounds);
  return {std::move(rows), ascend};
}

GlobalCoordinates expand(const Context& context, GlobalCsr compressed, GlobalIndex first_row) {
  const Graph graph = compressed.graph();
  GlobalCoordinates entries{{context, compressed.columns.size()}, std::move(compressed.columns)};
  GlobalIndex* rows = entries.rows.data();
  for_each_entry(
      context, "kola::Pattern::expand_rows", graph, KOLA_LAMBDA(Index row, Offset k) { rows[k] = first_row + row; });
  return entries;
}

void make_global(const Partition& partition, const Array<GlobalIndex>& local_numbers) {
  const Array<GlobalIndex> ghost_array = upload(partition.context(), partition.ghost_indices());
  const GlobalIndex* ghosts = ghost_array.data();
  const GlobalIndex first = partition.first_owned();
  const Index owned = partition.locally_owned_size();
  GlobalIndex* numbers = local_numbers.data();
  for_each(
      partition.context(), "kola::Pattern::make_global", static_cast<Offset>(local_numbers.size()),
      KOLA_LAMBDA(Offset k) { numbers[k] = numbers[k] < owned ? first + numbers[k] : ghosts[numbers[k] - owned]; });
}

}  // namespace

SharedPattern import_csr(const Shape& shape, InputIndices offsets, InputIndices columns) {
  check_shape(shape);
  const Context& context = shape.range.context();
  const Index rows = shape.range.locally_owned_size();
  if (on_one_rank(shape.range)) {
    check_sizes(rows, offsets, columns);
    GraphArrays copy = viewable_rows(context, rows, columns.size());
    convert(context, offsets, copy.offsets.data());
    convert(context, columns, copy.columns.data());
    return check_and_sort(shape, std::move(copy), offsets, columns);
  }
  const Communicator& ranks = context.communicator();
  const GlobalIndex first = shape.range.first_owned();
  CheckedRows own =
      made_collectively(ranks, [&] { return check_rows(context, rows, first, offsets, columns, Bounds::of(shape)); });
  const bool is_sorted = own.ascend && shape.triangle == Triangle::general;
  if (join_across(ranks, Flags{is_sorted ? 0U : 1U}).bits == 0) return split_rows(shape, own.rows);
  return distribute(shape, made_collectively(ranks, [&] { return expand(context, std::move(own.rows), first); }));
}

SharedPattern wrap_csr(const Shape& shape, const View<const Offset>& offsets, const View<const Index>& columns) {
  if (!on_one_rank(shape.range)) return import_csr(shape, offsets, columns);
  check_shape(shape);
  check_sizes(shape.range.locally_owned_size(), offsets, columns);
  return check_and_sort(shape, {array_over(offsets), array_over(columns)}, offsets, columns);
}

SharedPattern import_coo(const Shape& shape, InputIndices rows, InputIndices columns) {
  check_shape(shape);
  const Context& context = shape.range.context();
  if (on_one_rank(shape.range)) {
    const auto own = checked_coordinates<Index>(shape, rows, columns);
    return pattern_of(shape, static_cast<Offset>(rows.size()), own.first.data(), own.second.data());
  }
  GlobalCoordinates entries;
  collectively(context.communicator(), [&] {
    std::tie(entries.rows, entries.columns) = checked_coordinates<GlobalIndex>(shape, rows, columns);
  });
  return distribute(shape, entries);
}

SharedPattern import_local_csr(const Partition& partition, InputIndices offsets, InputIndices columns) {
  const Shape shape{partition, partition, Triangle::general};
  if (on_one_rank(partition)) return import_csr(shape, offsets, columns);
  const Index known = partition.locally_owned_size() + partition.n_ghosts();
  const Index rows = offsets.size() == static_cast<std::size_t>(known) + 1 ? known : partition.locally_owned_size();
  GlobalCoordinates entries;
  collectively(partition.communicator(), [&] {
    const Context& context = partition.context();
    entries = expand(context, check_rows(context, rows, 0, offsets, columns, {rows, known, Triangle::general}).rows, 0);
    make_global(partition, entries.rows);
    make_global(partition, entries.columns);
  });
  return distribute(shape, entries);
}

}  // namespace kola::detail

#include "cli/node_table.hpp"

#include <algorithm>
#include <cmath>
#include <kola/algebra/matrix_options.hpp>
#include <kola/base/error.hpp>
#include <type_traits>

#include "cli/progress.hpp"
#include "io/table.hpp"

namespace kola::cli {
namespace {

constexpr int most_axes = 3;

struct NodeTableShape {
  int width = 0;
  int node_size = 1;

  /// Ranks are joined in order, so all end up with the first's.
  void join(const NodeTableShape& /*later*/) {}
};

NodeTable as_table(const CoordinateMatrix& entries, int node_size) {
  const auto fill = [&](const auto& values) -> HostValues {
    std::decay_t<decltype(values)> dense(entries.m * entries.n);
    for (std::size_t k = 0; k < values.size(); ++k)
      dense[entries.rows[k] * entries.n + entries.columns[k]] += values[k];
    return dense;
  };
  return {static_cast<int>(entries.n), node_size, std::visit(fill, entries.values)};
}

/// The numbers of the nodes source(0) to source(count − 1).
template <class Source>
HostValues pick_nodes(const NodeTable& table, std::size_t count, Source source) {
  return std::visit(
      [&](const auto& values) -> HostValues {
        std::decay_t<decltype(values)> picked(count * table.width);
        for (std::size_t node = 0; node < count; ++node)
          std::copy_n(values.data() + source(node) * table.width, table.width, picked.data() + node * table.width);
        return picked;
      },
      table.values);
}

/// The pattern need not show the nodes, since zeros may have been dropped, and yet they must stay on one rank.
NodeTable merge_repeated_points(NodeTable of_rows, std::size_t rows) {
  for (int run = detail::largest_block; run > 1 && rows > 0; --run) {
    if (rows % run != 0) continue;
    if (pick_nodes(of_rows, rows, [run](std::size_t row) { return row - row % run; }) == of_rows.values)
      return {of_rows.width, run, pick_nodes(of_rows, rows / run, [run](std::size_t node) { return node * run; })};
  }
  return of_rows;
}

CoordinateMatrix read_points(const std::string& file, GlobalIndex most) {
  CoordinateMatrix entries = detail::read_matrix_or_table(file, most, Progress().of_reading("the coordinates"));
  if (!std::holds_alternative<std::vector<double>>(entries.values))
    throw InputError("", file, " holds complex numbers, but coordinates are real.");
  return entries;
}

}  // namespace

NodeTable read_near_nullspace(const std::string& file, GlobalIndex rows) {
  const CoordinateMatrix entries =
      detail::read_matrix_or_table(file, rows, Progress().of_reading("the near-nullspace"));
  if (entries.m != rows || entries.n < 1 || entries.n > detail::most_modes)
    throw InputError("", file, " holds a ", entries.m, " x ", entries.n, " array, but a near-nullspace needs the ",
                     rows, " rows of the matrix, and a column for each of 1 to ", detail::most_modes, " vectors.");
  return as_table(entries, 1);
}

NodeTable read_vertices(const std::string& file, GlobalIndex columns) {
  const CoordinateMatrix entries = read_points(file, columns);
  if (entries.m != columns || entries.n < 2 || entries.n > most_axes)
    throw InputError("", file, " holds a ", entries.m, " x ", entries.n,
                     " array, but coordinates need 2 or 3 columns, ", "and a row for each of the ", columns,
                     " columns of the gradient.");
  return as_table(entries, 1);
}

NodeTable read_coordinates(const std::string& file, GlobalIndex rows) {
  const CoordinateMatrix entries = read_points(file, rows);
  const GlobalIndex node_size = entries.m > 0 ? rows / entries.m : 1;
  if (node_size < 1 || node_size > detail::largest_block || node_size * entries.m != rows || entries.n < 1 ||
      entries.n > most_axes)
    throw InputError("", file, " holds a ", entries.m, " x ", entries.n, " array, but coordinates need 1 to ",
                     most_axes, " columns, and a row for each of the ", rows, " rows of the matrix or for each node of",
                     " up to ", detail::largest_block, " of them.");
  NodeTable table = as_table(entries, static_cast<int>(node_size));
  if (node_size > 1) return table;
  return merge_repeated_points(std::move(table), rows);
}

NodeTable read_fields(const std::string& file, GlobalIndex rows) {
  const CoordinateMatrix entries = detail::read_matrix_or_table(file, rows, Progress().of_reading("the fields"));
  if (entries.m != rows || entries.n != 1)
    throw InputError("", file, " holds a ", entries.m, " x ", entries.n,
                     " array, but fields need one number for each of the ", rows, " rows of the matrix.");
  NodeTable table = as_table(entries, 1);
  const auto* fields = std::get_if<std::vector<double>>(&table.values);
  if (fields == nullptr) throw InputError("", file, " holds complex numbers, but fields are whole ones.");
  for (GlobalIndex row = 0; row < rows; ++row)
    if (const double field = (*fields)[row]; field < 0 || field >= detail::most_fields || field != std::floor(field))
      throw InputError("", file, " gives row ", Position{row}, " the field ", field,
                       ", but fields are whole numbers from 0 to ", detail::most_fields - 1, ".");
  return table;
}

NodeTable reorder(const NodeTable& table, const std::vector<Index>& order) {
  const std::size_t size = table.node_size;
  return {table.width, table.node_size,
          pick_nodes(table, order.size() / size, [&](std::size_t node) { return order[node * size] / size; })};
}

NodeTable scatter(const Communicator& ranks, const NodeTable& whole, Starts row_starts) {
  const NodeTableShape shape = detail::join_across(ranks, NodeTableShape{whole.width, whole.node_size});
  if (shape.width == 0) return {};
  for (auto& start : row_starts) start = start / shape.node_size * shape.width;
  return {shape.width, shape.node_size, scatter(ranks, whole.values, row_starts)};
}

}  // namespace kola::cli

// Takes the host's models to the matrices inside a multigrid hierarchy and back, on any number of ranks.
#pragma once

#include <algorithm>
#include <map>

#include "sparse/spgemm/multiply.hpp"
#include "support/on_device.hpp"

namespace kola::test {

/// A block of height × width integers for each entry of `shape`.
inline HostMatrix integer_blocks(const HostMatrix& shape, int height, int width, Field field, unsigned seed = 1) {
  HostMatrix A{shape.m * height, shape.n * width, {}};
  for (const Entry& entry : shape.entries)
    for (int k = 0; k < height * width; ++k)
      A.entries.push_back({entry.row * height + k / width, entry.column * width + k % width, 1});
  return with_integers(A, field, seed);
}

/// The entries of A in the rows of this rank's nodes.
inline HostMatrix rows_of_nodes(const HostMatrix& A, const Partition& nodes, int height) {
  return part_of(A, [&](int row, int) { return nodes.owns(row / height); });
}

/// This rank's rows of A, whose blocks must be full. The partitions share nodes.
template <class Value>
detail::BlockMatrix<Value> block_matrix(const HostMatrix& A, int height, int width, const Partition& range,
                                        const Partition& domain) {
  detail::BlockMatrix<Value> matrix(range.context());
  matrix.range = range;
  matrix.domain = domain;
  matrix.height = height;
  matrix.width = width;
  const HostMatrix own = rows_of_nodes(A, range, height);
  std::map<GlobalIndex, int> ghost_numbers;
  for (const Entry& entry : own.entries)
    if (!domain.owns(entry.column / width)) ghost_numbers[entry.column / width] = 0;
  for (auto& [ghost, place] : ghost_numbers) {
    place = matrix.all_columns();
    matrix.ghosts.push_back(ghost);
  }

  HostMatrix local{range.locally_owned_size() * height, matrix.all_columns() * width, {}};
  for (const Entry& entry : own.entries) {
    const int node = entry.column / width;
    const int place = domain.owns(node) ? static_cast<int>(node - domain.first_owned()) : ghost_numbers[node];
    local.entries.push_back({entry.row - static_cast<int>(range.first_owned()) * height,
                             place * width + entry.column % width, entry.value});
  }
  const Compressed rows = compress(local);
  std::vector<Offset> offsets = {0};
  std::vector<Index> columns;
  for (int row = 0; row < local.m; row += height) {
    for (int k = rows.offsets[row]; k < rows.offsets[row + 1]; k += width) columns.push_back(rows.columns[k] / width);
    offsets.push_back(static_cast<Offset>(columns.size()));
  }
  matrix.offsets = detail::upload(range.context(), offsets);
  matrix.columns = detail::upload(range.context(), columns);
  matrix.values = detail::upload(range.context(), scalars<Value>(rows.values));
  matrix.graph = {range.locally_owned_size(), offsets.back(), matrix.offsets.data(), matrix.columns.data()};
  return matrix;
}

/// On one rank.
template <class Value>
detail::BlockMatrix<Value> block_matrix(const HostMatrix& A, int height = 1, int width = 1) {
  return block_matrix<Value>(A, height, width, Partition(A.m / height), Partition(A.n / width));
}

/// Whether this rank's rows are exactly those of `expected`, with no column twice and in the order asked for.
template <class Value>
testing::AssertionResult holds_rows_of(const detail::BlockMatrix<Value>& matrix, const HostMatrix& expected,
                                       detail::RowOrder order = detail::RowOrder::sorted) {
  const auto offsets = detail::download(matrix.context(), matrix.graph.offsets, matrix.graph.rows + 1);
  const auto columns = detail::download(matrix.context(), matrix.graph.columns, matrix.graph.entries);
  const Numbers values = numbers(detail::download(matrix.context(), matrix.values.data(), matrix.values.size()));
  const int height = matrix.height;
  const int width = matrix.width;
  const int first_row = static_cast<int>(matrix.range.first_owned()) * height;
  HostMatrix found{static_cast<int>(matrix.range.size()) * height, static_cast<int>(matrix.domain.size()) * width, {}};
  for (int row = 0; row < matrix.graph.rows * height; ++row)
    for (Offset k = offsets[row / height]; k < offsets[row / height + 1]; ++k) {
      if (order == detail::RowOrder::sorted && k > offsets[row / height] && columns[k] < columns[k - 1])
        return testing::AssertionFailure() << "row " << row << " is not sorted";
      const Index ghost = columns[k] - matrix.owned_columns();
      const auto node = static_cast<int>(ghost < 0 ? matrix.domain.first_owned() + columns[k] : matrix.ghosts[ghost]);
      for (int b = 0; b < width; ++b)
        found.entries.push_back({first_row + row, node * width + b, values.at(found.entries.size())});
    }
  if (compress(found).values.size() != values.size()) return testing::AssertionFailure() << "a column comes twice";
  return is_identical(found, rows_of_nodes(expected, matrix.range, height));
}

template <class Value>
detail::BlockMatrix<Value> block_product(const detail::BlockMatrix<Value>& left,
                                         const detail::BlockMatrix<Value>& right,
                                         const detail::Selection& selection = {},
                                         detail::RowOrder order = detail::RowOrder::sorted) {
  detail::BlockMatrix<Value> product(left.context());
  detail::multiply<Value>(product, left, left.values.data(), right, selection, order);
  return product;
}

template <class Value>
detail::BlockMatrix<Value> block_adjoint(const detail::BlockMatrix<Value>& matrix) {
  detail::BlockMatrix<Value> result(matrix.context());
  detail::transpose(result, matrix);
  return result;
}

/// PᴴAP, by the steps that a hierarchy takes.
template <class Value>
detail::BlockMatrix<Value> galerkin_product(const detail::BlockMatrix<Value>& A, const detail::BlockMatrix<Value>& P) {
  return block_product(block_adjoint(P), block_product(A, P, {nullptr, 0, true}, detail::RowOrder::any));
}

}  // namespace kola::test

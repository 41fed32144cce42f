// Takes the host's models to block matrices and back, on any number of ranks.
#pragma once

#include <algorithm>
#include <map>

#include "sparse/spgemm/galerkin.hpp"
#include "sparse/submatrix.hpp"
#include "sparse/sum.hpp"
#include "sparse/transpose.hpp"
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
  detail::BlockMatrix<Value> coarse(A.context());
  detail::GalerkinProduct<Value>(A.context()).compute(coarse, block_adjoint(P), A, P);
  return coarse;
}

/// Checks 2A − 3B for blocks of two shapes, and then again in place for new values.
template <class Value>
void expect_sums(const HostMatrix& first, const HostMatrix& second, const Partition& range, const Partition& domain) {
  for (const int height : {1, 3}) {
    const int width = height == 1 ? 1 : 2;
    detail::BlockMatrix<Value> sum(range.context());
    for (const unsigned seed : {1U, 2U}) {
      const HostMatrix A = integer_blocks(first, height, width, field_of<Value>, seed);
      const HostMatrix B = integer_blocks(second, height, width, field_of<Value>, seed + 2);
      detail::add(sum, 2, block_matrix<Value>(A, height, width, range, domain), -3,
                  block_matrix<Value>(B, height, width, range, domain));
      HostMatrix expected = scaled(A, 2);
      for (const Entry& entry : scaled(B, -3).entries) expected.entries.push_back(entry);
      EXPECT_TRUE(holds_rows_of(sum, expected)) << "height " << height << ", seed " << seed;
    }
  }
}

/// Checks the four blocks that these marks cut a square matrix into, and then again in place for new values.
template <class Value>
void expect_submatrices(const HostMatrix& shape, const std::vector<std::uint8_t>& marks, const Partition& rows) {
  std::vector<int> places(marks.size());
  int sizes[2] = {};
  for (std::size_t i = 0; i < marks.size(); ++i) places[i] = sizes[marks[i]]++;
  const auto first = marks.begin() + rows.first_owned();
  const auto own = detail::upload(rows.context(), std::vector<std::uint8_t>(first, first + rows.locally_owned_size()));
  const detail::Subset subsets[] = {detail::Subset::marked(rows, own.data(), 0),
                                    detail::Subset::marked(rows, own.data(), 1)};
  for (int block = 0; block < 4; ++block) {
    const int down = block / 2;
    const int across = block % 2;
    detail::BlockMatrix<Value> part(rows.context());
    for (const unsigned seed : {1U, 2U}) {
      const HostMatrix A = with_integers(shape, field_of<Value>, seed);
      detail::extract_submatrix(part, block_matrix<Value>(A, 1, 1, rows, rows), subsets[down], subsets[across]);
      HostMatrix expected{sizes[down], sizes[across], {}};
      for (const Entry& entry : A.entries)
        if (marks[entry.row] == down && marks[entry.column] == across)
          expected.entries.push_back({places[entry.row], places[entry.column], entry.value});
      EXPECT_TRUE(holds_rows_of(part, expected)) << "block " << block << ", seed " << seed;
    }
  }
}

/// 1 for every `period`-th of `size` rows.
inline std::vector<std::uint8_t> periodic_marks(int size, int period) {
  std::vector<std::uint8_t> marks(size);
  for (int i = period - 1; i < size; i += period) marks[i] = 1;
  return marks;
}

}  // namespace kola::test

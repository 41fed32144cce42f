#pragma once

#include <kola/algebra/matrix_options.hpp>
#include <kola/device/buffer.hpp>
#include <memory>
#include <optional>

#include "sparse/graph.hpp"

namespace kola::detail {

/// The largest node block that the kernels of a Layout work in.
inline constexpr int largest_node = 4;

/// Where each entry of a tidy matrix comes from in the caller's array of values.
struct InputMap {
  Offset size = 0;        ///< Of the caller's array.
  bool is_direct = true;  ///< Entry k is the caller's k, and the arrays below are empty.
  Array<Offset> offsets;  ///< Entry k is the sum of the sources from offsets[k] up to offsets[k + 1].
                          ///< Empty if it is source k alone.
  Array<Offset> sources;  ///< A position in the caller's array, or its complement for the conjugate.
};

/// Offsets and columns, in Views of the caller's or of Kola's own.
struct CompressedRows {
  Index rows = 0;
  Index columns = 0;
  std::shared_ptr<void> owner;  ///< Outlives the Views, since a Buffer frees without changing the current GPU.
  View<const Offset> offsets;
  View<const Index> indices;
};

/// Writable CompressedRows, while they are being filled.
struct RowBuffers {
  RowBuffers(const Context& context, Index rows, std::size_t entries)
      : offsets(static_cast<std::size_t>(rows) + 1, context, "kola::SparseMatrix::offsets"),
        indices(entries, context, "kola::SparseMatrix::columns") {}

  CompressedRows finish(Index columns) && {
    const auto owner = std::make_shared<RowBuffers>(std::move(*this));
    return {static_cast<Index>(owner->offsets.size() - 1), columns, owner, owner->offsets.view(),
            owner->indices.view()};
  }

  Buffer<Offset> offsets;
  Buffer<Index> indices;
};

/// The sparsity of one rank's block of a matrix. It never changes, so copies of the matrix share it, and
/// whoever holds it can tell whether a matrix has taken a new one.
class Pattern {
 public:
  /// The offsets must be valid. Only graph() may be used unless the rows are also sorted.
  Pattern(const Context& context, CompressedRows rows, InputMap input);

  const Context& context() const { return context_; }
  const CompressedRows& arrays() const { return arrays_; }
  const InputMap& input() const { return input_; }
  Index rows() const { return arrays_.rows; }
  Index columns() const { return arrays_.columns; }
  Graph graph() const;

  /// The largest b ≤ 8 for which the pattern consists of full, aligned b×b blocks.
  int block_size() const;

  /// The divisor of block_size() that kernels work in, and the graph of such blocks.
  int node_size() const;
  Graph node_graph() const;

 private:
  Context context_;
  CompressedRows arrays_;
  InputMap input_;
  Array<Index> marks_;
  mutable std::optional<int> block_size_;
  mutable GraphArrays nodes_;
  mutable Array<Index> node_marks_;
};

using SharedPattern = std::shared_ptr<const Pattern>;

/// The row of one entry, for a message. Waits for the context.
Index row_of(const Context& context, const Graph& graph, std::int64_t entry);

/// Calls `work` with a node size as a compile-time constant.
template <class Work>
void with_node_size(int size, const Work& work) {
  switch (size) {
    case 4:
      return work(std::integral_constant<int, 4>());
    case 3:
      return work(std::integral_constant<int, 3>());
    case 2:
      return work(std::integral_constant<int, 2>());
    default:
      return work(std::integral_constant<int, 1>());
  }
}

}  // namespace kola::detail

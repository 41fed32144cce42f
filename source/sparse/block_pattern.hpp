#pragma once

#include <optional>

#include "device/team.hpp"
#include "parallel/ghosts.hpp"
#include "sparse/node_blocks.hpp"

namespace kola::detail {

/// The first entry, by global row and then column, where something was found.
struct FirstEntry {
  GlobalIndex row = INT64_MAX;
  GlobalIndex column = INT64_MAX;

  bool found() const { return row != INT64_MAX; }
  void join(const FirstEntry& other) {
    if (std::pair(other.row, other.column) < std::pair(row, column)) *this = other;
  }
};

/// One rank's block rows of a matrix between two partitions of nodes. A column counts the nodes that the rank owns,
/// and then its ghosts. Rows are sorted by column, unless a product was asked not to sort them.
struct BlockPattern {
  explicit BlockPattern(const Context& context) : range(0, context), domain(0, context) {}

  const Context& context() const { return range.context(); }
  const Communicator& ranks() const { return range.communicator(); }
  Index owned_columns() const { return domain.locally_owned_size(); }
  Index all_columns() const { return owned_columns() + static_cast<Index>(ghosts.size()); }
  double mean_length() const { return graph.mean_length(); }

  /// A team that gives each lane a few of a row's blocks.
  int lanes() const { return lanes_for(mean_length() / 8); }

  GlobalIndex global_column(Index column) const {
    return column < owned_columns() ? domain.first_owned() + column : ghosts[column - owned_columns()];
  }

  /// The local numbers of global columns. Those that are new to it are appended to its ghosts, ascending.
  std::vector<Index> adopt_columns(const std::vector<GlobalIndex>& wanted);

  /// The global place of an entry. Waits for the context.
  FirstEntry locate(std::int64_t entry) const;

  /// Takes all of `other` but its entries.
  void shape_like(const BlockPattern& other);

  /// Takes all of `other`, without a copy. Neither may change afterwards.
  void share_pattern(const BlockPattern& other);

  void set_rows(GraphArrays rows);

  /// Whether the lengths of the rows are known.
  bool is_counted() const { return graph.offsets != nullptr; }

  /// Room for the length of each row that this rank owns, or of this many.
  Offset* start_counting(std::optional<std::size_t> nodes = {});

  /// Takes the lengths that have been written there. Waits for the context.
  /// @throws SetupError if they add up to more than an Offset holds.
  void take_counts();

  /// From the owners of nodes to the ghosts; null on one rank. The first call is collective.
  const Route* halo() const;

  /// The dense blocks of a pattern whose entries are scalars. The first call waits for the context.
  const NodeBlocks& nodes() const;

  Partition range;
  Partition domain;
  std::vector<GlobalIndex> ghosts;
  int height = 1;
  int width = 1;
  Graph graph;  ///< Of the next three, or of another pattern that outlives this.
  Array<Offset> offsets;
  Array<Index> columns;
  Array<Index> marks;

 private:
  /// What is found on first use, for all who share the pattern.
  struct Cache {
    std::shared_ptr<const Ghosts> halo;
    std::optional<NodeBlocks> nodes;
  };

  std::shared_ptr<Cache> cache_ = std::make_shared<Cache>();
};

}  // namespace kola::detail

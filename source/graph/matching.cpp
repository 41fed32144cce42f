// A bipartite matching of least cost by shortest augmenting paths, where an entry costs the logarithm of its row's
// largest over itself (Duff and Koster, SIMAX 22, 2001).
#include <algorithm>
#include <cmath>
#include <queue>
#include <utility>

#include "base/deadline.hpp"
#include "graph/permutations.hpp"

namespace kola::detail {
namespace {

class Matching {
 public:
  explicit Matching(const HostRows<double>& sizes)
      : graph_(sizes),
        costs_(sizes.values.size(), HUGE_VAL),
        row_prices_(sizes.rows()),
        column_prices_(sizes.rows()),
        row_of_(sizes.rows(), none),
        column_of_(sizes.rows(), none),
        distances_(sizes.rows(), HUGE_VAL),
        parents_(sizes.rows()),
        is_scanned_(sizes.rows()) {
    for (Index row = 0; row < sizes.rows(); ++row) {
      double largest = 0;
      for (Offset k = begin(row); k < end(row); ++k) largest = std::max(largest, sizes.values[k]);
      for (Offset k = begin(row); k < end(row); ++k) {
        if (sizes.values[k] > 0) costs_[k] = std::log2(largest) - std::log2(sizes.values[k]);
        if (costs_[k] == 0 && sizes.columns[k] == row) row_of_[row] = column_of_[row] = row;
      }
    }
  }

  std::vector<Index> complete() && {
    std::vector<Index> left_over;
    for (Index row = 0; row < graph_.rows(); ++row) {
      SetupDeadline::require_time_left();
      if (column_of_[row] == none && !augment_from(row)) left_over.push_back(row);
    }
    auto next = left_over.begin();
    for (Index& row : row_of_)
      if (row == none) row = *next++;
    return std::move(row_of_);
  }

 private:
  static constexpr Index none = -1;
  using Candidate = std::pair<double, Index>;
  using Queue = std::priority_queue<Candidate, std::vector<Candidate>, std::greater<>>;

  Offset begin(Index row) const { return graph_.offsets[row]; }
  Offset end(Index row) const { return graph_.offsets[row + 1]; }

  /// Dijkstra's search over the columns, by costs that the prices keep from being negative.
  bool augment_from(Index start) {
    Queue queue;
    std::vector<Index> reached;
    reach_from(start, 0, queue, reached);
    while (!queue.empty()) {
      const auto [distance, column] = queue.top();
      queue.pop();
      if (is_scanned_[column]) continue;
      is_scanned_[column] = true;
      if (row_of_[column] != none) {
        reach_from(row_of_[column], distance, queue, reached);
        continue;
      }
      row_prices_[start] += distance;
      reprice_and_reset(reached, distance);
      for (Index free = column; free != none;) {
        row_of_[free] = parents_[free];
        free = std::exchange(column_of_[parents_[free]], free);
      }
      return true;
    }
    return false;  // These columns stay scanned: no later path through them can end well either.
  }

  void reach_from(Index row, double distance, Queue& queue, std::vector<Index>& reached) {
    for (Offset k = begin(row); k < end(row); ++k) {
      const Index column = graph_.columns[k];
      const double further = distance + std::max(0.0, costs_[k] - row_prices_[row] - column_prices_[column]);
      if (is_scanned_[column] || further >= distances_[column]) continue;
      if (distances_[column] == HUGE_VAL) reached.push_back(column);
      distances_[column] = further;
      parents_[column] = row;
      queue.emplace(further, column);
    }
  }

  void reprice_and_reset(const std::vector<Index>& reached, double length) {
    for (const Index column : reached) {
      if (is_scanned_[column] && row_of_[column] != none) {
        column_prices_[column] -= length - distances_[column];
        row_prices_[row_of_[column]] += length - distances_[column];
      }
      distances_[column] = HUGE_VAL;
      is_scanned_[column] = false;
    }
  }

  const HostGraph& graph_;
  std::vector<double> costs_, row_prices_, column_prices_;
  std::vector<Index> row_of_, column_of_;
  std::vector<double> distances_;
  std::vector<Index> parents_;
  std::vector<bool> is_scanned_;
};

}  // namespace

std::vector<Index> match_rows(const HostRows<double>& sizes) { return Matching(sizes).complete(); }

}  // namespace kola::detail

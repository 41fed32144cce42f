// Fill by level and by threshold (Saad, Iterative Methods for Sparse Linear Systems, sections 10.3 and 10.4). The
// matrix's entries have level 0, and eliminating k gives level(i, j) = min(level(i, j), level(i, k) + level(k, j) + 1).
#include "precondition/incomplete/fill.hpp"

#include <algorithm>
#include <cmath>
#include <complex>
#include <kola/base/error.hpp>
#include <queue>

#include "base/deadline.hpp"

namespace kola::detail {
namespace {

void add_edge(Edges& edges, Index from, Index to, const HostGraph& matrix) {
  constexpr std::size_t always_allowed = 1 << 22;
  if (edges.from.size() > std::max(always_allowed, 50 * matrix.columns.size()))
    throw SetupError("the factors would have over 100 times the entries of the matrix. Ask for less fill.");
  edges.from.push_back(from);
  edges.to.push_back(to);
}

/// ILUT (Saad, Numer. Linear Algebra Appl. 1, 1994), a row at a time, of the matrix scaled to a diagonal of size 1.
template <class Value>
class ThresholdElimination {
 public:
  ThresholdElimination(const HostRows<Value>& matrix, double tolerance, double allowance)
      : matrix_(matrix),
        tolerance_(tolerance),
        allowance_(allowance),
        scales_(matrix.rows()),
        work_(matrix.rows()),
        seen_in_(matrix.rows(), -1) {
    for (Index row = 0; row < matrix.rows(); ++row)
      for (Offset k = matrix.offsets[row]; k < matrix.offsets[row + 1]; ++k)
        if (matrix.columns[k] == row) scales_[row] = 1 / std::sqrt(std::abs(matrix.values[k]));
  }

  /// Takes the rows in turn, and returns the columns that each keeps off the diagonal.
  std::vector<Index> eliminate(Index row) {
    for (Offset k = matrix_.offsets[row]; k < matrix_.offsets[row + 1]; ++k)
      at(row, matrix_.columns[k]) = matrix_.values[k] * scales_[row] * scales_[matrix_.columns[k]];
    budget_ += allowance_;
    updates_left_ += updates_over_factors * allowance_ * allowance_;
    std::vector<Index> kept;
    for (; !earlier_.empty(); earlier_.pop()) {
      const Index column = earlier_.top();  // what it adds comes after it, so it stays on top
      const Value factor = work_[column] /= pivots_[column];
      if (!(std::abs(factor) > tolerance_) || updates_left_ <= 0) continue;
      updates_left_ -= static_cast<double>(upper_[column].size());
      kept.push_back(column);
      for (const auto& [later, value] : upper_[column]) at(row, later) -= factor * value;
    }
    keep_largest(kept);

    const double least_pivot = std::max(tolerance_, 1e-12);
    pivots_.push_back(std::abs(work_[row]) > 1e-14 ? work_[row] : least_pivot);
    const double threshold = tolerance_ * std::min(1.0, std::abs(pivots_.back()));
    const auto is_small = [&](Index column) { return !(std::abs(work_[column]) > threshold); };
    later_.erase(std::remove_if(later_.begin(), later_.end(), is_small), later_.end());
    keep_largest(later_);
    auto& stored = upper_.emplace_back();
    for (const Index column : later_) stored.emplace_back(column, work_[column]);
    kept.insert(kept.end(), later_.begin(), later_.end());
    later_.clear();
    budget_ -= static_cast<double>(kept.size());
    return kept;
  }

 private:
  /// A row uses many multipliers that it does not keep, and without a bound could take as long as in an exact LU.
  /// Past this many times the square of the allowance, it drops those that are left.
  static constexpr double updates_over_factors = 4;

  Value& at(Index row, Index column) {
    if (seen_in_[column] != row) {
      seen_in_[column] = row;
      work_[column] = 0;
      if (column < row) earlier_.push(column);
      if (column > row) later_.push_back(column);
    }
    return work_[column];
  }

  void keep_largest(std::vector<Index>& columns) const {
    const auto most = static_cast<std::size_t>(budget_ / 2);
    if (columns.size() <= most) return;
    std::nth_element(columns.begin(), columns.begin() + most, columns.end(), [this](Index a, Index b) {
      return std::pair(std::norm(work_[a]), a) > std::pair(std::norm(work_[b]), b);
    });
    columns.resize(most);
  }

  const HostRows<Value>& matrix_;
  double tolerance_;
  double allowance_;  ///< Entries for each row. What a row leaves unused goes to the later ones.
  double budget_ = 0;
  double updates_left_ = 1e8;
  std::vector<double> scales_;
  std::vector<Value> work_, pivots_;
  std::vector<Index> seen_in_, later_;
  std::priority_queue<Index, std::vector<Index>, std::greater<>> earlier_;
  std::vector<std::vector<std::pair<Index, Value>>> upper_;
};

}  // namespace

// An entry has level k if a path of k nodes, all eliminated before both its ends, joins them (Hysom and Pothen, 2002).
Edges fill_by_level(const HostGraph& graph, const std::vector<Index>& sequence, int level) {
  const std::vector<Index> turns = inverse_of(sequence);
  std::vector<Index> seen_from(graph.rows(), -1);
  std::vector<std::pair<Index, int>> paths;
  Edges edges;
  for (Index start = 0; start < graph.rows(); ++start) {
    SetupDeadline::require_time_left();
    add_edge(edges, start, start, graph);
    seen_from[start] = start;
    paths = {{start, 0}};
    for (std::size_t next = 0; next < paths.size(); ++next) {
      const auto [node, length] = paths[next];
      for (Offset k = graph.offsets[node]; k < graph.offsets[node + 1]; ++k) {
        const Index other = graph.columns[k];
        if (seen_from[other] == start) continue;
        seen_from[other] = start;
        if (turns[other] > turns[start]) add_edge(edges, start, other, graph);
        if (turns[other] < turns[start] && length < level) paths.emplace_back(other, length + 1);
      }
    }
  }
  return edges;
}

template <class Value>
Edges fill_by_threshold(const HostRows<Value>& matrix, int node_size, double drop_tolerance, double fill) {
  const double mean_length = static_cast<double>(matrix.columns.size()) / std::max(matrix.rows(), 1);
  ThresholdElimination<Value> elimination(matrix, drop_tolerance, fill * mean_length);
  std::vector<Index> seen_from(matrix.rows() / node_size, -1);
  Edges edges;
  for (Index row = 0; row < matrix.rows(); ++row) {
    SetupDeadline::require_time_left();
    std::vector<Index> columns = elimination.eliminate(row);
    columns.insert(columns.end(), matrix.columns.begin() + matrix.offsets[row],
                   matrix.columns.begin() + matrix.offsets[row + 1]);
    for (const Index column : columns) {
      if (seen_from[column / node_size] != row / node_size)
        add_edge(edges, row / node_size, column / node_size, matrix);
      seen_from[column / node_size] = row / node_size;
    }
  }
  return edges;
}

template Edges fill_by_threshold(const HostRows<double>&, int, double, double);
template Edges fill_by_threshold(const HostRows<std::complex<double>>&, int, double, double);

}  // namespace kola::detail

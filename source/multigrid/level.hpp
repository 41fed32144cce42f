#pragma once

#include <deque>
#include <kola/multigrid/summary.hpp>

#include "multigrid/coarsening/transfer.hpp"
#include "multigrid/coarsest.hpp"
#include "multigrid/smoothers/smoothing.hpp"
#include "multigrid/upwinding.hpp"
#include "sparse/spgemm/galerkin.hpp"

namespace kola::detail {

/// One level of a hierarchy. It has a smoother unless it is solved exactly or only agglomerates, and a transfer unless
/// it is the last.
template <class Value>
struct Level {
  explicit Level(const Context& context)
      : matrix(context), interpolation(context), restriction(context), galerkin(context) {}

  GlobalIndex rows() const { return matrix.range.size() * matrix.height; }
  bool only_agglomerates() const { return transfer && !smoothing; }

  /// Where the user's matrix, or R A P, is written.
  BlockMatrix<Value>& source() { return upwinding ? upwinding->galerkin : matrix; }

  /// What the transfer is made from.
  const BlockMatrix<Value>& to_coarsen() const { return upwinding ? upwinding->hermitian : matrix; }

  /// Collective.
  HierarchySummary::Level summary() const {
    std::size_t bytes = matrix.bytes() + interpolation.bytes() + restriction.bytes() + galerkin.bytes() +
                        (b.size() + x.size() + spare.size()) * sizeof(Value);
    if (transfer) bytes += transfer->bytes() + by_interpolation->bytes() + by_restriction->bytes();
    if (smoothing) bytes += smoothing->bytes() + by_matrix->bytes();
    if (upwinding) bytes += upwinding->bytes();
    if (coarsest) bytes += coarsest->bytes();
    const auto sums =
        join_across(matrix.ranks(), Sums<GlobalIndex, 2>{{matrix.graph.entries, static_cast<GlobalIndex>(bytes)}});
    return {rows(), sums[0] * matrix.height * matrix.width, matrix.height, ranks, static_cast<std::size_t>(sums[1])};
  }

  /// This rank's part of Work::apply.
  double cycle_work(int sweeps) const {
    return 2 * (sweeps * (numbers_in(matrix) + (blocks ? 1.0 * blocks->numbers() : 0)) + numbers_in(interpolation));
  }

  /// This rank's part of Work::refresh. Each block of A meets a row of P, and each block of P a row of AP. The weights
  /// are fitted to a GPU's times.
  double refresh_work() const {
    constexpr double passes = 10;
    constexpr double entries_for_a_term = 5.5;
    const double row_length = (1.0 * matrix.graph.entries + galerkin.entries_of_ap()) / larger(matrix.graph.rows, 1);
    return passes * numbers_in(matrix) + entries_for_a_term * row_length * numbers_in(interpolation);
  }

  static double numbers_in(const BlockMatrix<Value>& of) { return 1.0 * of.graph.entries * of.height * of.width; }

  /// Readies the products with the interpolation and the restriction for their current values. Collective.
  void load_transfers() {
    if (!by_restriction) {
      by_restriction.emplace(restriction, Role::restriction);
      by_interpolation.emplace(interpolation, Role::interpolation);
    }
    by_restriction->load();
    by_interpolation->load();
  }

  /// Frees what a refresh will write anew, so that its temporaries find room there.
  void release_numbers(bool keep_interpolation) {
    for (Array<Value>* numbers : {&matrix.values, &b, &x, &spare}) *numbers = {};
    for (auto* product : {&by_matrix, &by_interpolation, &by_restriction})
      if (*product) (*product)->unload();
    if (keep_interpolation || only_agglomerates()) return;
    interpolation.values = {};
    restriction.values = {};
  }

  BlockMatrix<Value> matrix;
  std::optional<Upwinding<Value>> upwinding;
  int ranks = 1;  ///< Those that own rows.

  OwnedTransfer<Value> transfer;
  BlockMatrix<Value> interpolation;
  BlockMatrix<Value> restriction;
  GalerkinProduct<Value> galerkin;

  std::optional<Product<Value>> by_matrix, by_interpolation, by_restriction;
  std::optional<BlockDiagonal<Value>> blocks;
  std::unique_ptr<Smoothing<Value>> smoothing;
  std::unique_ptr<CoarsestSolver<Value>> coarsest;
  Array<Value> b, x, spare;
};

/// The finest first. Levels refer to their own members, so they must not move.
template <class Value>
using Levels = std::deque<Level<Value>>;

/// A level that only agglomerates counts as part of the next. Collective.
template <class Value>
std::vector<HierarchySummary::Level> summarize(const Levels<Value>& levels) {
  std::vector<HierarchySummary::Level> lines;
  std::size_t agglomerated_bytes = 0;
  for (const Level<Value>& level : levels) {
    HierarchySummary::Level line = level.summary();
    line.bytes += std::exchange(agglomerated_bytes, 0);
    if (level.only_agglomerates()) agglomerated_bytes = line.bytes;
    if (!level.only_agglomerates()) lines.push_back(line);
  }
  return lines;
}

/// Collective.
template <class Value>
Work work_of(const Levels<Value>& levels, int sweeps) {
  Sums<double, 2> sums;
  for (const Level<Value>& level : levels) sums.join({{level.cycle_work(sweeps), level.refresh_work()}});
  sums = join_across(levels.front().matrix.ranks(), sums);
  const Work last = levels.back().coarsest ? levels.back().coarsest->work() : Work();
  sums.join({{last.apply, last.refresh}});
  constexpr double rebuild_over_refresh = 1.6;  // an estimate of what coarsening and counting add
  return {sums[0], sums[1], rebuild_over_refresh * sums[1]};
}

}  // namespace kola::detail

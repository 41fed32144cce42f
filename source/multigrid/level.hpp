#pragma once

#include <deque>
#include <kola/multigrid/summary.hpp>

#include "multigrid/coarsening/transfer.hpp"
#include "multigrid/coarsest.hpp"
#include "multigrid/smoothers/smoothing.hpp"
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

  /// Collective.
  HierarchySummary::Level summary() const {
    std::size_t bytes = matrix.bytes() + interpolation.bytes() + restriction.bytes() + galerkin.bytes() +
                        (b.size() + x.size() + spare.size()) * sizeof(Value);
    if (transfer) bytes += transfer->bytes() + by_interpolation->bytes() + by_restriction->bytes();
    if (smoothing) bytes += smoothing->bytes() + by_matrix->bytes();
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

}  // namespace kola::detail

// The V- and W-cycle (Trottenberg, Oosterlee and Schüller, Multigrid, section 2.4). From x = 0, each level does
//
//   smooth;  x += P Ac⁻¹ R (b − A x);  smooth backward,
//
// where Ac⁻¹ is one visit of the next level, or two.
#pragma once

#include "multigrid/level.hpp"

namespace kola::detail {

/// One application of a hierarchy. It launches the same kernels each time, and so can be replayed.
template <class Value>
class MultigridCycle {
 public:
  MultigridCycle(Levels<Value>& levels, CycleKind kind) : levels_(levels), visits_(kind == CycleKind::w ? 2 : 1) {}

  /// Where the caller puts the right-hand side, and what else it must do with each entry.
  StoreProduct<Value> right_hand_side(std::size_t depth = 0) const {
    const Level<Value>& level = levels_[depth];
    return {level.b.data(), nullptr, 1,
            level.smoothing ? level.smoothing->first_step(level.x.data()) : FirstStep<Value>()};
  }

  /// Returns where the result lies. Collective.
  Value* run() { return solve(0, 1); }

 private:
  Value* solve(std::size_t depth, int visits) {
    Level<Value>& level = levels_[depth];
    LevelVectors<Value> vectors{level.b.data(), level.x.data(), level.spare.data()};
    if (level.coarsest) {
      level.coarsest->solve(vectors.x, vectors.b, 1);
    } else if (level.only_agglomerates()) {
      level.by_restriction->apply(vectors.b, right_hand_side(depth + 1));
      level.by_interpolation->apply(solve(depth + 1, visits), StoreProduct<Value>{vectors.x, nullptr, 1});
    } else {
      for (int visit = 0; visit < visits; ++visit) {
        const Guess guess = visit == 0 ? Guess::first_step : Guess::any;
        level.transfer ? smooth_and_correct(depth, vectors, guess)
                       : level.smoothing->smooth(vectors, guess, Direction::forward);
        level.smoothing->smooth(vectors, Guess::any, Direction::backward);
      }
    }
    return vectors.x;
  }

  /// After smoothing, x += P Ac⁻¹ R (b − A x)
  void smooth_and_correct(std::size_t depth, LevelVectors<Value>& vectors, Guess guess) {
    Level<Value>& level = levels_[depth];
    level.smoothing->smooth_and_find_residual(vectors, guess);
    level.by_restriction->apply(vectors.spare, right_hand_side(depth + 1));
    level.by_interpolation->apply(solve(depth + 1, visits_), StoreProduct<Value>{vectors.x, vectors.x, 1});
  }

  Levels<Value>& levels_;
  int visits_;
};

}  // namespace kola::detail

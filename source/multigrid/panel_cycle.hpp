// The cycle of cycle.hpp for a Panel, with smoothers that are polynomials.
#pragma once

#include "multigrid/level.hpp"

namespace kola::detail {

/// One step: d = momentum d + weight D⁻¹r, and x += d.
template <class Value>
struct RelaxPanel {
  const Value* scales;
  BlockInverses<Value> blocks;  ///< Of height 0 if the `scales` are D⁻¹.
  const Pack<Value>* r;
  Pack<Value>* d;
  Pack<Value>* x;
  int packs;
  RealOf<Value> momentum, weight;
  bool is_from_zero, keeps_change;

  KOLA_DEVICE void operator()(Offset i) const {
    const Offset item = i / packs;
    const Offset place = blocks.height > 0 ? blocks.row_of(item) * packs + i % packs : i;
    Pack<Value> change = {};
    if (blocks.height > 0) {
      change.add(Value(weight), blocks.solve(item, r + i % packs, packs));
    } else {
      change.add(weight * scales[item], Pack<Value>(r[i]));
    }
    if (momentum != 0) change.add(Value(momentum), Pack<Value>(d[i]));
    if (keeps_change) d[i] = change;
    if (!is_from_zero) change.add(Value(1), Pack<Value>(x[place]));
    x[place] = change;
  }
};

/// All is collective.
template <class Value>
class PanelCycle {
 public:
  PanelCycle(Levels<Value>& levels, CycleKind kind) : levels_(levels), visits_(kind == CycleKind::w ? 2 : 1) {}

  /// Uninitialised, with the rows of a level.
  Panel<Value> panel_for(std::size_t depth, int width) const {
    const BlockPattern& matrix = levels_[depth].matrix;
    return {matrix.context(), matrix.graph.rows * matrix.height, width};
  }

  Panel<Value> solve(const Panel<Value>& b, std::size_t depth = 0) {
    Level<Value>& level = levels_[depth];
    Panel<Value> x = b.like();
    if (level.coarsest) {
      level.coarsest->solve(x.data(), b.data(), b.width());
    } else if (level.only_agglomerates()) {
      correct(depth, x, nullptr, b);
    } else {
      const Panel<Value> r = b.like(), d = b.like();
      for (int visit = 0; visit < (depth == 0 ? 1 : visits_); ++visit) {
        smooth(level, {b, x, r, d}, /*is_from_zero=*/visit == 0);
        if (level.transfer) {
          level.by_matrix->apply(x, {r.packs(), b.packs(), -1});
          correct(depth, x, x.packs(), r);
        }
        smooth(level, {b, x, r, d}, /*is_from_zero=*/false);
      }
    }
    return x;
  }

 private:
  struct Panels {
    const Panel<Value>&b, &x, &r, &d;
  };

  /// x = addend + P Ac⁻¹ R r
  void correct(std::size_t depth, const Panel<Value>& x, const Pack<Value>* addend, const Panel<Value>& r) {
    const Panel<Value> coarse = panel_for(depth + 1, r.width());
    levels_[depth].by_restriction->apply(r, {coarse.packs(), nullptr, 1});
    levels_[depth].by_interpolation->apply(solve(coarse, depth + 1), {x.packs(), addend, 1});
  }

  static void smooth(Level<Value>& level, const Panels& on, bool is_from_zero) {
    const auto [steps, scales] = level.smoothing->polynomial();
    for (const PolynomialStep& step : *steps) {
      if (!is_from_zero) level.by_matrix->apply(on.x, {on.r.packs(), on.b.packs(), -1});
      for_each(on.x.context(), "kola::AMG::relax_panel", on.x.pack_count(),
               RelaxPanel<Value>{scales, level.blocks ? level.blocks->view() : BlockInverses<Value>{},
                                 (is_from_zero ? on.b : on.r).packs(), on.d.packs(), on.x.packs(), on.x.packs_in_row(),
                                 static_cast<RealOf<Value>>(step.momentum), static_cast<RealOf<Value>>(step.weight),
                                 is_from_zero, /*keeps_change=*/&step != &steps->back()});
      is_from_zero = false;
    }
  }

  Levels<Value>& levels_;
  int visits_;
};

}  // namespace kola::detail

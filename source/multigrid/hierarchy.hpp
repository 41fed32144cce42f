#pragma once

#include <functional>

#include "base/work.hpp"
#include "multigrid/cycle.hpp"
#include "multigrid/level_design.hpp"
#include "multigrid/panel_cycle.hpp"

namespace kola::detail {

/// The levels of multigrid, stored as `Value`. All members but the accessors are collective.
template <class Value>
class Hierarchy {
 public:
  using Vectors = Modes<Wide<Value>>;

  /// Writes the user's matrix to the finest level, as Conversion::to_blocks does.
  using CopyFinest = std::function<void(BlockMatrix<Value>&)>;

  /// Without modes, it takes a constant for each component.
  Hierarchy(const Context& context, const CopyFinest& copy_finest, LevelHints<Value> hints, const AMGOptions& options);

  /// For new values of the same matrix. False, and no longer usable, if its choices no longer suit them.
  bool refresh(const CopyFinest& copy_finest, bool keep_interpolation);

  /// In how many directions, at least, a coarse matrix is no larger than its rounding errors.
  int null_vectors() const { return null_vectors_; }

  /// Lets the last level solve for its null vector, if there is just that one and it is not wholly zero.
  bool admit_faint_direction() {
    return null_vectors_ == 1 && levels_.back().coarsest && levels_.back().coarsest->admit_faint_directions() == 1;
  }

  /// Collective.
  Work work() const { return work_of(levels_, *options().sweeps); }

  MultigridCycle<Value> cycle() { return {levels_, options().cycle}; }
  PanelCycle<Value> panel_cycle() { return {levels_, options().cycle}; }
  const HierarchySummary& summary() const { return summary_; }

 private:
  using Spectrum = detail::Spectrum<Value>;

  const AMGOptions& options() const { return choices_.options(); }
  bool is_finest(const Level<Value>& level) const { return &level == &levels_[0]; }

  void start(const CopyFinest& copy_finest, Spectrum& spectrum);
  void upwind(Level<Value>& level, const Level<Value>* above, Spectrum& spectrum);
  void plan(Level<Value>& level, const Diagonal<Value>& diagonal, LevelHints<Value>& hints);
  void add_smoother(Level<Value>& level, const LevelDesign<Value>& design);
  void load(Level<Value>& level, Spectrum& spectrum);
  void interpolate(Level<Value>& level, const Spectrum& spectrum);
  bool multiply_galerkin(Level<Value>& level, Level<Value>& next, Spectrum& spectrum, double fill);
  void descend(Level<Value>& level, Level<Value>& next, Spectrum& spectrum, bool keep_interpolation);
  void allocate_vectors();
  void finish();

  /// Calls `work`, waits for it, and adds its time to `seconds`.
  void timed(double& seconds, const std::function<void()>& work) const;

  Context context_;
  MultigridChoices choices_;
  Levels<Value> levels_;
  Array<double> masses_;  ///< Of the level that is being set up.
  int null_vectors_ = 0;
  HierarchySummary summary_;
};

}  // namespace kola::detail

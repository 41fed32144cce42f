// What multigrid makes of the options that are left automatic.
#pragma once

#include <kola/multigrid/options.hpp>

#include "multigrid/coarsening/strength.hpp"
#include "multigrid/skew.hpp"

namespace kola::detail {

/// The options for one matrix, and what of the matrix they rely on.
class MultigridChoices {
 public:
  MultigridChoices() = default;

  /// Collective.
  template <class Value>
  MultigridChoices(const AMGOptions& options, const BlockMatrix<Value>& finest, const Diagonal<Value>& diagonal,
                   bool has_modes)
      : options_(options), has_modes_(has_modes), is_hermitian_(is_nearly_hermitian(finest, diagonal)) {
    const bool is_scalar = !has_modes && finest.height == 1;
    if (options_.coarsening == Coarsening::automatic) {
      options_.coarsening = Coarsening::aggregation;
      if (is_scalar && !is_hermitian_ && options_.upwinding != true) {
        needs_diffusion_ = is_mostly_diffusion(finest, diagonal);
        options_.coarsening = needs_diffusion_ ? Coarsening::mixed : Coarsening::classical;
      }
    }
    const bool is_solved_exactly = finest.range.size() * finest.height <= options_.coarse_size;
    upwinds_ = !is_hermitian_ && !is_solved_exactly && uses_modes() && options_.upwinding.value_or(!is_scalar);
    if (options_.smoother == Smoother::automatic)
      options_.smoother = smoother_for(finest.context(), is_scalar, diagonal.eigenvalue_bound);
    if (!options_.sweeps) options_.sweeps = usual_sweeps();
  }

  /// Whether they also suit new values of the matrix. Collective.
  template <class Value>
  bool still_suit(const BlockMatrix<Value>& finest, const Diagonal<Value>& diagonal) const {
    const bool relies_on_symmetry = is_hermitian_ || upwinds_;
    return (!relies_on_symmetry || is_nearly_hermitian(finest, diagonal) == is_hermitian_) &&
           (!needs_diffusion_ || is_mostly_diffusion(finest, diagonal));
  }

  /// With the coarsening, the smoother and its sweeps set.
  const AMGOptions& options() const { return options_; }

  bool is_hermitian() const { return is_hermitian_; }
  bool upwinds() const { return upwinds_; }
  bool uses_modes() const { return options_.coarsening == Coarsening::aggregation; }

  bool smooths_blocks() const { return is_hermitian_ && uses_modes() && options_.smoother == Smoother::chebyshev; }

  bool aggregates(bool is_finest) const {
    return options_.coarsening == Coarsening::aggregation || (options_.coarsening == Coarsening::mixed && is_finest);
  }

  /// On a coarse level, a soft layer is one node thick, and that node must not tie together the stiff parts on which it
  /// depends. Under convection, dependence runs one way everywhere.
  StrengthRule strength(bool is_finest) const {
    return {options_.strength.value_or(aggregates(is_finest) ? 0.3 : 0.15), is_finest, is_finest && !has_modes_,
            !is_finest && is_hermitian_};
  }

 private:
  /// Gershgorin's bound is 2 for an M-matrix. Stabilised elements have a larger one, and eigenvalues so near the
  /// imaginary axis that one step of l1-Jacobi barely smooths, and several diverge.
  Smoother smoother_for(const Context& context, bool is_scalar, double gershgorin_bound) const {
    if (upwinds_) return Smoother::multistage;
    if (is_hermitian_) return Smoother::chebyshev;
    if (is_scalar && takes_rows_in_turn(context)) return Smoother::gauss_seidel;
    const bool is_stabilized = options_.coarsening == Coarsening::classical && gershgorin_bound > 3;
    return is_stabilized ? Smoother::multistage : Smoother::l1_jacobi;
  }

  int usual_sweeps() const {
    if (options_.smoother == Smoother::multistage) return uses_modes() ? 4 : 2;
    return uses_modes() && options_.smoother != Smoother::gauss_seidel ? 2 : 1;
  }

  /// Whether each rank is one CPU thread, where a sweep of Gauss-Seidel costs no more than one of Jacobi.
  static bool takes_rows_in_turn(const Context& context) {
    return !takes_gpu_paths &&
           join_across(context.communicator(), Flags{runs_on_one_thread(context) ? 0U : 1U}).bits == 0;
  }

  AMGOptions options_;
  bool has_modes_ = false;
  bool is_hermitian_ = false;
  bool needs_diffusion_ = false;
  bool upwinds_ = false;
};

}  // namespace kola::detail

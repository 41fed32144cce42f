#include "krylov/convergence_test.hpp"

#include "base/instantiate.hpp"
#include "krylov/residual_norms.hpp"
#include "operator/accurate_residual.hpp"
#include "sparse/spmv/product.hpp"

namespace kola::detail {
namespace {

/// A step of Jacobi, xᵢ = (bᵢ − Σ aᵢⱼxⱼ) / aᵢᵢ over j ≠ i, in the Dirichlet rows and those of the kind `also`.
template <class Scalar>
void relax(Matrix<Scalar>& matrix, RowKind also, Scalar* x, const Scalar* b, Scalar* next) {
  const BlockRows<Scalar> rows = matrix.rows().rows();
  const GhostedVector<Scalar> last = matrix.product().with_ghosts(x);
  const RowKinds::Lookup kinds = matrix.inspection().row_kinds().lookup();
  const Scalar* diagonal = matrix.inspection().diagonal().data();
  for_each(
      matrix.context(), "kola::Solver::relax_fixed_rows", rows.rows, KOLA_LAMBDA(Index row) {
        if (kinds[row] != also && kinds[row] != RowKind::dirichlet) return;
        Wide<Scalar> sum = widen(b[row]);
        rows.for_each_entry(row, [&](const Scalar& value, Index column) {
          if (column != row) sum -= widen(value) * widen(last[column]);
        });
        next[row] = Scalar(sum / widen(diagonal[row]));
      });
  for_each(
      matrix.context(), "kola::Solver::set_fixed_rows", rows.rows, KOLA_LAMBDA(Index row) {
        if (kinds[row] == also || kinds[row] == RowKind::dirichlet) x[row] = next[row];
      });
}

}  // namespace

template <class Scalar>
ConvergenceTest<Scalar>::ConvergenceTest(System<Scalar>& matrix, const Vector<Scalar>& b, const Vector<Scalar>& x,
                                         const Control& control, double* floors)
    : matrix_(matrix),
      rows_(row_kinds_of(matrix)),
      b_(b),
      floors_(floors),
      rtol_(control.rtol.value_or(default_rtol<Scalar>)),
      atol_(control.atol),
      has_explicit_rtol_(control.rtol.has_value()),
      reference_kind_(control.reference) {
  const Norms<2> norms = norms_of_both(matrix.range(), b.data(), x.data());
  rhs_norm_ = reference_ = norms.value(0);
  guess_is_zero_ = norms.value(1) == 0;
  const VectorKernels<Scalar> kernels(matrix.range());
  if (!is_finite(rhs_norm_)) {
    kernels.require_finite(b.data(), "the right-hand side");
    throw InputError("the norm of the right-hand side overflows. Scale the system down.");
  }
  if (!rhs_is_zero() && !is_finite(norms.value(1))) kernels.require_finite(x.data(), "the initial guess");
}

template <class Scalar>
Measurement ConvergenceTest<Scalar>::measure_guess(Vector<Scalar>& x, Vector<Scalar>& r, Vector<Scalar>& scratch) {
  const VectorKernels<Scalar> kernels(matrix_.range());
  const bool all_rows_are_free = !rows_.has_fixed_rows() && rows_.count(RowKind::empty) == 0;
  double given = rhs_norm_;  // the norm that the caller's rtol refers to
  Measurement first;
  first.full_norm = first.norm = first.excess = first.norm_to_correct = given;
  first.tolerance = first.target = tolerance(given);
  if (guess_is_zero_ && all_rows_are_free) {
    kernels.copy(r.data(), b_.data());
    measure_scaled_load(b_);
  } else {
    if (reference_kind_ == Reference::initial_residual) {
      matrix_.apply_and_add(r, b_, -1, x);
      reference_ = given = kernels.norm(r.data());
    }
    kernels.copy(scratch.data(), x.data());
    if (!all_rows_are_free) {
      // The load is what is left of b once the fixed values have moved to the right-hand side. Only the columns of
      // true Dirichlet rows may raise it above ‖b‖, and only if they raise it more than tenfold.
      reference_ = load_after_lifting(scratch, r, false);
      if (reference_ <= 10 * given) reference_ = smaller(reference_, given);
      if (rows_.count(RowKind::penalty) > 0) reference_ = smaller(reference_, load_after_lifting(scratch, r, true));
      if (reference_ > 0) kernels.copy(scratch.data(), x.data());
    }
    measure_scaled_load(all_rows_are_free && reference_kind_ == Reference::rhs ? b_ : r);
    first = measure(scratch, r);
    if (first.finite) kernels.copy(x.data(), scratch.data());
  }
  const double most = larger(given, reference_);
  floor_tolerance_ = has_explicit_rtol_ ? tolerance(most) : tolerance(floor_allowance * larger(most, rhs_norm_));
  return first;
}

template <class Scalar>
void ConvergenceTest<Scalar>::measure_scaled_load(const Vector<Scalar>& load) {
  const Extremes& diagonal = rows_.census.free_diagonal;
  if (matrix_.assembled() == nullptr || rtol_ * diagonal.most <= share_of_scaled_load() * diagonal.least) return;
  const double* sensitivities = matrix_.assembled()->inspection().sensitivities().data();
  const double norm = scaled_norms(matrix_.range(), load.data(), nullptr, sensitivities).value(0);
  if (norm > 0) scaled_load_ = norm;
}

/// `lifting` holds the guess, or the result of an earlier call.
template <class Scalar>
double ConvergenceTest<Scalar>::load_after_lifting(Vector<Scalar>& lifting, Vector<Scalar>& r, bool with_penalties) {
  if (reference_kind_ == Reference::rhs) VectorKernels<Scalar>(matrix_.range()).fill(lifting.data(), 0);
  solve_fixed_rows(lifting, r, with_penalties);
  accurate_residual(matrix_, r, floors_, &b_, lifting);
  const ResidualNorms norms = residual_norms(matrix_.range(), rows_.lookup(), r.data(), floors_, lifting.data());
  rhs_in_empty_rows_ = norms.empty.value();
  return norms.unsolved.value();
}

template <class Scalar>
void ConvergenceTest<Scalar>::solve_fixed_rows(Vector<Scalar>& x, Vector<Scalar>& scratch, bool with_penalties) const {
  if (!rows_.has_fixed_rows()) return;
  const bool has_penalties = with_penalties && rows_.count(RowKind::penalty) > 0;
  // Penalty rows are weakly coupled, so Jacobi needs several sweeps. Each gains three digits or more.
  for (int sweep = 0; sweep < (has_penalties ? 3 : 1); ++sweep)
    relax(*matrix_.assembled(), has_penalties ? RowKind::penalty : RowKind::dirichlet, x.data(), b_.data(),
          scratch.data());
}

template <class Scalar>
Measurement ConvergenceTest<Scalar>::measure(Vector<Scalar>& x, Vector<Scalar>& r) {
  if (matrix_.nullspace()) matrix_.nullspace().right->remove_from(x.data());
  solve_fixed_rows(x, r, true);
  accurate_residual(matrix_, r, floors_, &b_, x);
  const ResidualNorms norms = residual_norms(matrix_.range(), rows_.lookup(), r.data(), floors_, x.data());
  Measurement residual;
  residual.solution_norm = norms.solution.value();
  residual.norm = residual.excess = residual.norm_to_correct = norms.unsolved.value();
  residual.full_norm = std::hypot(residual.norm, norms.solved.value(), norms.empty.value());
  // The residual of the fixed rows counts only if it exceeds the rounding of b, as large off-diagonal terms make it.
  if (norms.solved.value() > larger(tolerance(reference_), 8 * epsilon<Scalar> * rhs_norm_))
    residual.norm = std::hypot(residual.norm, norms.solved.value());
  residual.floor = norms.floor.value();
  residual.finite = is_finite(residual.full_norm) && is_finite(residual.floor) && is_finite(residual.solution_norm);
  if (!residual.finite) return residual;
  residual.tolerance = residual.target = tolerance(reference_);
  compare_with_floors(residual, r);
  return residual;
}

/// Whether the scaled test could fail. No sensitivity is below the smallest diagonal, which spares most solves the two
/// passes over the matrix that find them.
template <class Scalar>
bool ConvergenceTest<Scalar>::may_fail_scaled_test(const Measurement& residual) const {
  return residual.norm > larger(atol_, rows_.census.free_diagonal.least * scaled_tolerance(residual));
}

template <class Scalar>
void ConvergenceTest<Scalar>::compare_with_floors(Measurement& residual, Vector<Scalar>& r) {
  if (residual.floor > larger(reference_, rhs_norm_) && !meets(residual, residual.tolerance)) {
    residual.excess = larger(residual.norm, residual.floor);  // b is lost in the rounding of A x, so x is useless
    return;
  }
  if (matrix_.assembled() == nullptr) {  // matrix-free: only the norm of the floors is known
    residual.is_at_floor = residual.norm <= larger(2 * residual.floor, residual.tolerance);
    return;
  }
  residual.is_at_floor = residual.norm <= residual.tolerance;
  const bool needs_scaled_test = may_fail_scaled_test(residual) && residual.norm < reference_;
  if (residual.is_at_floor && !needs_scaled_test) return;

  const Norms<2> above = norms_above_floors(matrix_.range(), r.data(), floors_);
  residual.excess = above.value(0);
  // Where x is nearly zero so is the row's floor, and the rounding of the rest of x sets the limit.
  const double rounding_of_x = epsilon<Scalar> * residual.solution_norm;
  const double global_floor = smaller(rows_.census.free_diagonal.least * rounding_of_x, residual.floor);
  residual.is_at_floor = residual.excess <= larger(residual.tolerance, global_floor);
  double reduction_needed = 1;
  if (residual.is_at_floor && needs_scaled_test) {
    const Norms<2> scaled =
        scaled_norms(matrix_.range(), r.data(), floors_, matrix_.assembled()->inspection().sensitivities().data());
    is_badly_scaled_ = is_badly_scaled_ || scaled.value(0) > scaled_tolerance(residual);
    const double allowed = scaled_tolerance(residual);
    if (scaled.value(0) > allowed)
      residual.tolerance = larger(atol_, smaller(residual.tolerance, residual.norm * (allowed / scaled.value(0))));
    residual.target = residual.tolerance;
    residual.is_at_floor = scaled.value(1) <= larger(allowed, rounding_of_x);
    if (!residual.is_at_floor) reduction_needed = allowed / scaled.value(1);
  }
  // If the rounding of stiff rows dominates r, a cycle would never get to the soft ones. So it is left out.
  constexpr double dominance = 16;
  if (residual.is_at_floor || above.value(1) > residual.norm / dominance) return;
  clear_below_floors(matrix_.range(), r.data(), floors_);
  residual.norm_to_correct = above.value(1);
  residual.omits_rows_at_floor = true;
  if (reduction_needed < 1) residual.target = reduction_needed * residual.norm_to_correct;
}

template <class Scalar>
bool ConvergenceTest<Scalar>::meets(const Measurement& residual, double tolerance) const {
  // A matrix-free product rounds by about this much, so a smaller residual would be luck.
  const double uncertainty = matrix_.assembled() != nullptr ? 0 : residual.floor / 8;
  return residual.finite && std::hypot(residual.norm, uncertainty) <= tolerance;
}

KOLA_INSTANTIATE(ConvergenceTest);

}  // namespace kola::detail

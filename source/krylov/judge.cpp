#include "krylov/judge.hpp"

#include "algebra/work_vector.hpp"
#include "base/instantiate.hpp"
#include "parallel/reductions.hpp"

namespace kola::detail {
namespace {

/// Each pass gains the scalar's full precision, and a guess can be wrong by all of 1e30 × x.
template <class Scalar>
constexpr int penalty_passes = std::is_same_v<Scalar, float> ? 6 : 3;

struct Norms {
  Norm interior;
  Norm workable_penalties;
  Norm rounding;
  Sums<double> not_finite;

  KOKKOS_INLINE_FUNCTION void join(const Norms& other) {
    interior.join(other.interior);
    workable_penalties.join(other.workable_penalties);
    rounding.join(other.rounding);
    not_finite.join(other.not_finite);
  }
};

/// Measures `r`. If `workable` is given, penalty rows where `r` is no more than `rounding` are cleared there.
template <class Scalar>
Measurement take_norms(const Partition& partition, const Scalar* penalties, const Scalar* r, const Scalar* x,
                       Scalar* workable = nullptr, double rounding = 0) {
  const auto add = KOLA_LAMBDA(Offset i, Norms & norms) {
    if (!is_finite(r[i]) || !is_finite(x[i])) norms.not_finite[0] += 1;
    if (penalties == nullptr || penalties[i] == Scalar(0)) {
      norms.interior.add(widen(r[i]));
    } else if (workable != nullptr && magnitude(r[i]) <= rounding) {
      norms.rounding.add(widen(r[i]));
      workable[i] = 0;
    } else {
      norms.workable_penalties.add(widen(r[i]));
    }
  };
  const auto norms =
      reduce_over_ranks<Norms>(partition.context(), "kola::Solver::measure", partition.locally_owned_size(), add);
  const double interior = norms.interior.value();
  const double without_rounding = std::hypot(interior, norms.workable_penalties.value());
  const double whole = std::hypot(without_rounding, norms.rounding.value());
  return {whole, interior, without_rounding, norms.not_finite[0] == 0 && is_finite(whole)};
}

template <class Scalar>
void relax_penalty_rows(const Partition& partition, const Scalar* penalties, Scalar* x, const Scalar* r) {
  for_each(
      partition.context(), "kola::Solver::relax_penalty_rows", partition.locally_owned_size(), KOLA_LAMBDA(Offset i) {
        if (penalties[i] != Scalar(0)) x[i] += r[i] / penalties[i];
      });
}

}  // namespace

template <class Scalar>
Judge<Scalar>::Judge(Action<Scalar>& matrix, const Vector<Scalar>& b, const Control& control)
    : matrix_(matrix),
      b_(b),
      penalties_(matrix.penalty_rows()),
      rtol_(control.rtol.value_or(default_rtol<Scalar>)),
      atol_(control.atol),
      kind_(control.reference),
      reference_(take_norms(matrix.range(), penalties_.diagonal, b.data(), b.data())) {
  if (penalties_) rounding_ = 16 * epsilon<Scalar> * VectorKernels<Scalar>(matrix.range()).largest(b.data());
  if (reference_.finite) return;
  VectorKernels<Scalar>(matrix.range()).require_finite(b.data(), "the right-hand side");
  throw InputError("the norm of the right-hand side overflows. Scale the system down.");
}

template <class Scalar>
Measurement Judge<Scalar>::measure_first(Vector<Scalar>& x, Vector<Scalar>& r) {
  if (kind_ == Reference::initial_residual && penalties_) {
    matrix_.apply_and_add(r, b_, -1, x);
    reference_ = take_norms(matrix_.range(), penalties_.diagonal, r.data(), x.data());
  }
  if (penalties_) {
    // Where boundary values alone drive the interior, its reference is the load that they put on it.
    auto lifting = WorkVector<Scalar>::on_all_ranks(matrix_.range());
    lifting = Scalar(0);
    const double load = measure(lifting, r).interior;
    if (load == 0) {  // nothing drives it, so the lifting solves it
      x = lifting;
      reference_.interior = reference_.whole;
    } else if (reference_.interior == 0 ||
               rtol_ * reference_.interior < 1000 * epsilon<Scalar> * (load - reference_.interior)) {
      reference_.interior = load;
    }
  }
  const Measurement first = measure(x, r);
  if (kind_ == Reference::initial_residual && !penalties_) reference_ = first;
  return first;
}

template <class Scalar>
Measurement Judge<Scalar>::measure(Vector<Scalar>& x, Vector<Scalar>& r) const {
  for (int pass = 0; penalties_ && pass < penalty_passes<Scalar>; ++pass) {
    matrix_.apply_and_add(r, b_, -1, x);
    relax_penalty_rows(matrix_.range(), penalties_.diagonal, x.data(), r.data());
  }
  if (is_careful_) {
    matrix_.accurate_residual(r, b_, x);
  } else {
    matrix_.apply_and_add(r, b_, -1, x);
  }
  return take_norms(matrix_.range(), penalties_.diagonal, r.data(), x.data(), r.data(), rounding_);
}

KOLA_INSTANTIATE(Judge);

}  // namespace kola::detail

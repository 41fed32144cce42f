#include "block/convection.hpp"

#include "base/instantiate.hpp"
#include "multigrid/skew.hpp"
#include "sparse/entrywise.hpp"

namespace kola::detail {
namespace {

/// Sets Δ, and turns N into Δ⁻¹N Δ⁻¹ without the rows and columns of Dirichlet values.
template <class Scalar>
void scale_skew_part(BlockMatrix<Scalar>& skew, Scalar* raised, Matrix<Scalar>& a) {
  static constexpr double upwinding = 0.25;
  const Scalar* diagonal = a.inspection().diagonal().data();
  const double usual_sign = a.inspection().diagonal_facts().is_mostly_positive() ? 1 : -1;
  const RowKinds::Lookup kinds = a.inspection().row_kinds().lookup();
  const BlockRows<Scalar> rows = skew.rows();
  const Array<Scalar> weight_array = for_all_columns<Scalar>(skew, 1);
  Scalar* weights = weight_array.data();
  for_each_team(
      a.context(), "kola::Schur::raise_diagonal", rows.rows, skew.lanes(), KOLA_LAMBDA(const Team& team, Index row) {
        double flux = 0;
        for (Offset k = rows.begin(row) + team.lane; k < rows.end(row); k += team.size)
          flux += magnitude(rows.values[k]);
        flux = team.sum(flux);
        if (team.lane != 0) return;
        const Scalar own = usual_sign * real_part(diagonal[row]) < 0 ? -diagonal[row] : diagonal[row];
        raised[row] = own + static_cast<RealOf<Scalar>>(usual_sign * upwinding * flux);
        weights[row] = kinds[row] == RowKind::free ? Scalar(1) / raised[row] : Scalar(0);
      });
  update_ghosts(skew, weights, 1);
  map_entries(
      skew, skew,
      KOLA_LAMBDA(Index row, Index column, Scalar entry) { return weights[row] * entry * weights[column]; });
}

}  // namespace

template <class Scalar>
bool has_convection(Matrix<Scalar>& a) {
  if (is_complex<Scalar> && a.inspection().equals_its_transpose()) return false;
  return !is_nearly_hermitian(a.rows(), Diagonal<Scalar>::of(a.rows(), nullptr));
}

template <class Scalar>
Convection<Scalar>::Convection(const Fields<Scalar>& fields)
    : fields_(fields),
      adjoint_(fields.a->context()),
      diagonal_(WorkVector<Scalar>::on_all_ranks(fields.first.partition)),
      gradient_(WorkVector<Scalar>::on_all_ranks(fields.first.partition)),
      convected_(WorkVector<Scalar>::on_all_ranks(fields.first.partition)) {}

template <class Scalar>
void Convection<Scalar>::update() {
  Matrix<Scalar>& a = *fields_.a;
  scaled_skew_.compute(a.context(), [&](BlockMatrix<Scalar>& skew) {
    transpose(adjoint_, a.rows());
    add(skew, 0.5, a.rows(), -0.5, adjoint_);
    adjoint_.values = {};
    scale_skew_part(skew, diagonal_.data(), a);
  });
}

template <class Scalar>
void Convection<Scalar>::prepare() {
  fields_.b->prepare();
  fields_.c->prepare();
  scaled_skew_->prepare();
}

template <class Scalar>
void Convection<Scalar>::subtract(Vector<Scalar>& g, const Vector<Scalar>& p) {
  fields_.b->apply(gradient_, p, {});
  scaled_skew_->apply(convected_, gradient_, {});
  fields_.c->apply_and_add(g, g, -1, convected_);
}

KOLA_INSTANTIATE(Convection);

#define KOLA_MAKE(Scalar) template bool has_convection(Matrix<Scalar>&);
KOLA_FOR_EACH_SCALAR(KOLA_MAKE)
#undef KOLA_MAKE

}  // namespace kola::detail

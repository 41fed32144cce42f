#include "eigen/gradient_projection.hpp"

#include <kola/multigrid/amg.hpp>

#include "base/instantiate.hpp"
#include "block/fields.hpp"
#include "krylov/panel_methods.hpp"
#include "operator/auxiliary_spaces.hpp"
#include "sparse/entrywise.hpp"
#include "sparse/spgemm/galerkin.hpp"
#include "vector/panel_kernels.hpp"

namespace kola::detail {
namespace {

/// The gradient without the rows of fixed edges, and without the columns that K then no longer annihilates: those of
/// the vertices on a conducting wall.
template <class Scalar>
BlockMatrix<Scalar> gradients_in_kernel(const Pencil<Scalar>& pencil, const BlockMatrix<Scalar>& given) {
  const Context& context = given.context();
  const BlockMatrix<Scalar>& K = pencil.stiffness->rows();
  const double* is_free = pencil.is_free.data();
  const Scalar* diagonal = pencil.stiffness->inspection().diagonal().data();
  BlockMatrix<Scalar> G(context), adjoint(context), KG(context), weighted(context), result(context);
  map_entries(
      G, given,
      KOLA_LAMBDA(Index row, Index /*column*/, Scalar entry) { return is_free[row] != 0 ? entry : Scalar(0); });
  map_entries(
      weighted, G, KOLA_LAMBDA(Index row, Index /*column*/, Scalar entry) { return diagonal[row] * entry; });
  transpose(adjoint, G);
  multiply(KG, K, K.values.data(), G);
  const Array<Scalar> energy_array = diagonal_of_product(adjoint, nullptr, KG);
  const Array<Scalar> size_array = diagonal_of_product(adjoint, nullptr, weighted);
  const Scalar* energies = energy_array.data();
  const Scalar* sizes = size_array.data();
  const FieldMarks marks = mark_rows_where(
      G.domain, KOLA_LAMBDA(Index column) {
        return magnitude(energies[column]) < 1000 * epsilon<Scalar> * magnitude(sizes[column]);
      });
  extract_submatrix(result, G, Subset::all(G.range), Subset::marked(G.domain, marks->data(), 1));
  return result;
}

}  // namespace

template <class Scalar>
auto GradientProjection<Scalar>::of(const Pencil<Scalar>& pencil) -> std::unique_ptr<GradientProjection> {
  const auto& spaces = pencil.stiffness->hints().auxiliary_spaces;
  if (!spaces) return nullptr;
  if (spaces->of_potentials)
    throw UsageError("modes take the discrete gradient of edge elements, but not the curl of face elements.");
  BlockMatrix<Scalar> gradient = gradients_in_kernel(pencil, spaces->derivative->rows());
  if (gradient.domain.size() == 0) return nullptr;
  return std::make_unique<GradientProjection>(*pencil.mass, std::move(gradient));
}

template <class Scalar>
GradientProjection<Scalar>::GradientProjection(Matrix<Scalar>& mass, BlockMatrix<Scalar> gradient)
    : mass_(mass), gradient_(std::make_shared<Matrix<Scalar>>(std::move(gradient))) {
  BlockMatrix<Scalar> adjoint(mass.context()), product(mass.context());
  transpose(adjoint, gradient_->rows());
  GalerkinProduct<Scalar>(mass.context()).compute(product, adjoint, mass.rows(), gradient_->rows());
  divergence_ = std::make_shared<Matrix<Scalar>>(std::move(adjoint));
  laplacian_ = std::make_shared<Matrix<Scalar>>(std::move(product));
  multigrid_ = as_preconditioner(PreconditionAMG<Scalar>(SparseMatrix<Scalar>(laplacian_)));
  multigrid_->prepare();
  for (Matrix<Scalar>* part : {gradient_.get(), divergence_.get(), laplacian_.get()}) part->prepare();
}

template <class Scalar>
void GradientProjection<Scalar>::apply(const Panel<Scalar>& x) {
  using Kernels = PanelKernels<Scalar>;
  const double tolerance = larger(1e-11, 30 * epsilon<Scalar>);
  const Panel<Scalar> image = x.like(), load(laplacian_->range(), x.width());
  mass_.apply_to_panel(image, x);
  divergence_->apply_to_panel(load, image);
  const std::vector<double> sizes = Kernels::norms(image), norms = Kernels::norms(load);
  PanelProgress progress(x.width());
  for (int c = 0; c < x.width(); ++c) progress.start(c, norms[c], tolerance * sizes[c]);
  gradient_->apply_to_panel(image, solve_panel<Scalar>({SolverKind::cg}, *laplacian_, *multigrid_, load, progress));
  Kernels::add(x, typename Kernels::Numbers(x.width(), -1), image);
}

KOLA_INSTANTIATE(GradientProjection);

}  // namespace kola::detail

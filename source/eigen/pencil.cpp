#include "eigen/pencil.hpp"

#include "base/instantiate.hpp"
#include "operator/submatrix.hpp"
#include "parallel/reductions.hpp"
#include "sparse/identity.hpp"
#include "sparse/sum.hpp"
#include "vector/work_vector.hpp"

namespace kola::detail {
namespace {

struct PencilCensus {
  Sums<double, 2> traces;       ///< Of K and M.
  Sums<GlobalIndex, 2> counts;  ///< The free rows, and those with mass.
  Largest stiffest;
  First negative_mass;

  KOKKOS_INLINE_FUNCTION void join(const PencilCensus& other) {
    traces.join(other.traces);
    counts.join(other.counts);
    stiffest.join(other.stiffest);
    negative_mass.join(other.negative_mass);
  }
};

/// A row is fixed if K holds only its diagonal or a huge penalty there, or if neither matrix holds anything.
template <class Scalar>
PencilCensus find_free_rows(double* is_free, Matrix<Scalar>& K, Matrix<Scalar>& M) {
  constexpr double least_penalty = 1e8;  // times the largest diagonal of a free row
  const RowKinds& all = K.inspection().row_kinds();
  const RowKinds::Lookup kinds = all.lookup();
  const double penalty = least_penalty * all.census.free_diagonal.most;
  const Scalar* stiffness = K.inspection().diagonal().data();
  const Scalar* mass = M.inspection().diagonal().data();
  const GlobalIndex first = K.range().first_owned();
  const auto add = KOLA_LAMBDA(Index row, PencilCensus & census) {
    const double k = magnitude(stiffness[row]), m = real_part(mass[row]);
    const bool is_fixed = kinds[row] == RowKind::dirichlet || (kinds[row] == RowKind::empty && m == 0) ||
                          (kinds[row] == RowKind::penalty && k > penalty);
    is_free[row] = is_fixed ? 0 : 1;
    if (is_fixed) return;
    census.traces.join({{k, m}});
    census.counts.join({{1, m > 0 ? 1 : 0}});
    census.stiffest.add(k);
    if (m < 0) census.negative_mass.add(first + row);
  };
  return reduce_over_ranks<PencilCensus>(K.context(), "kola::Modes::find_free_rows", K.range().locally_owned_size(),
                                         add);
}

/// A copy with zeros in the fixed rows and columns, but for that `diagonal`.
template <class Scalar>
std::shared_ptr<Matrix<Scalar>> uncoupled(const Matrix<Scalar>& matrix, const double* is_free, double diagonal) {
  auto replacements = WorkVector<Scalar>::on_all_ranks(matrix.range());
  Scalar* entries = replacements.data();
  for_each(
      matrix.context(), "kola::Modes::uncouple_rows", matrix.range().locally_owned_size(),
      KOLA_LAMBDA(Index row) { entries[row] = static_cast<RealOf<Scalar>>((1 - is_free[row]) * diagonal); });
  const Subset all = Subset::all(matrix.range());
  auto copy = Submatrix<Scalar>(matrix, all, all, {true, is_free, is_free}, entries).shared().storage();
  copy->hints() = matrix.hints();
  return copy;
}

template <class Scalar>
void require_hermitian(Matrix<Scalar>& matrix, const char* name) {
  const FirstEntry entry = matrix.inspection().asymmetric_entry();
  if (entry.found())
    throw InputError("modes need a ", is_complex<Scalar> ? "Hermitian " : "symmetric ", name,
                     " matrix, but its entry in row ", Position{entry.row}, ", column ", Position{entry.column},
                     " differs from its mirror image.");
}

/// Whether conjugate gradients, scaled by the diagonal, meet a direction of negative mass.
template <class Scalar>
bool shows_negative_mass(Matrix<Scalar>& M) {
  constexpr int most_steps = 40;
  const VectorKernels<Scalar> kernels(M.range());
  const auto vector = [&M] { return WorkVector<Scalar>::on_all_ranks(M.range()); };
  auto weights = vector(), r = vector(), z = vector(), p = vector(), q = vector();
  const Scalar* diagonal = M.inspection().diagonal().data();
  Scalar* w = weights.data();
  for_each(
      M.context(), "kola::Modes::invert_masses", M.range().locally_owned_size(),
      KOLA_LAMBDA(Index row) { w[row] = diagonal[row] != Scalar(0) ? Scalar(1) / diagonal[row] : Scalar(0); });
  kernels.fill_randomly(p.data(), 0);
  M.apply(r, p, {});
  double first_rho = 0, last_rho = HUGE_VAL;
  for (int step = 0; step < most_steps; ++step) {
    kernels.multiply(z.data(), w, r.data());
    const double rho = real_part(kernels.inner_product(r.data(), z.data()));
    if (step == 0) first_rho = rho;
    if (rho <= 100 * epsilon<Scalar> * first_rho) return false;
    kernels.combine(p.data(), 1, z.data(), rho / std::exchange(last_rho, rho), p.data());
    M.apply(q, p, {});
    const double curvature = real_part(kernels.inner_product(p.data(), q.data()));
    if (curvature <= 0) return curvature < -std::sqrt(epsilon<Scalar>) * rho;
    kernels.combine(r.data(), 1, r.data(), -rho / curvature, q.data());
  }
  return false;
}

}  // namespace

template <class Scalar>
Pencil<Scalar>::Pencil(const SparseMatrix<Scalar>& given_stiffness, const SparseMatrix<Scalar>* given_mass)
    : stiffness(given_stiffness.storage()) {
  const Partition range = square_partition(given_stiffness, "an eigenproblem");
  mass = given_mass != nullptr ? given_mass->storage() : std::make_shared<Matrix<Scalar>>(identity_on<Scalar>(range));
  if (mass->range() != range || mass->domain() != range || mass->context() != range.context())
    throw UsageError("the stiffness matrix has ", range.size(), " rows, but the mass matrix is ", mass->range().size(),
                     " by ", mass->domain().size(), ". It needs the same size, context and rows on each rank.");
  stiffness->require_finite();
  mass->require_finite();
  collectively(range.communicator(), [&] { is_free = Array<double>(range.context(), range.locally_owned_size()); });
  const PencilCensus census = find_free_rows(is_free.data(), *stiffness, *mass);
  if (census.negative_mass.found())
    throw InputError("the mass matrix is not positive semi-definite: its diagonal is negative in row ",
                     Position{census.negative_mass.index}, ".");
  rows_with_mass = census.counts[1];
  largest_stiffness = census.stiffest.value;
  if (census.traces[0] > 0 && census.traces[1] > 0) scale = census.traces[0] / census.traces[1];
  if (census.counts[0] < range.size()) {
    stiffness = uncoupled(*stiffness, is_free.data(),
                          census.traces[0] / static_cast<double>(larger<GlobalIndex>(census.counts[0], 1)));
    mass = uncoupled(*mass, is_free.data(), 0);
  }
  require_hermitian(*stiffness, "stiffness");
  require_hermitian(*mass, "mass");
  stiffness->prepare();
  mass->prepare();
  if (shows_negative_mass(*mass))
    throw InputError("the mass matrix is not positive semi-definite: a motion has negative mass.");
}

template <class Scalar>
SparseMatrix<Scalar> Pencil<Scalar>::shifted(double shift) const {
  BlockMatrix<Scalar> sum(stiffness->context());
  add(sum, 1, stiffness->rows(), -shift, mass->rows());
  const auto result = std::make_shared<Matrix<Scalar>>(std::move(sum));
  result->values_changed();
  result->hints() = stiffness->hints();
  return SparseMatrix<Scalar>(result);
}

KOLA_INSTANTIATE(Pencil);

}  // namespace kola::detail

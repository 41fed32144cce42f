// The auxiliary-space preconditioners of Hiptmair and Xu (SINUM 45, 2007), from Galerkin matrices as Kolev and
// Vassilevski have them (J. Comput. Math. 27, 2009; SISC 34, 2012). Between two smoothings they add the corrections
//
//   D (DᵀAD)⁻¹ Dᵀ   and   Π (ΠᵀAΠ)⁻¹ Πᵀ,
//
// where D is the discrete gradient or curl, and Π interpolates nodal vector fields. Multigrid stands for each inverse,
// but for that of the curl, which is an edge problem and gets this same method.
#include <kola/multigrid/amg.hpp>
#include <kola/multigrid/auxiliary.hpp>

#include "base/instantiate.hpp"
#include "multigrid/auxiliary/descriptor.hpp"
#include "multigrid/auxiliary/subspace_matrix.hpp"
#include "multigrid/smoothers/smoothing.hpp"
#include "multigrid/subspace_cycle.hpp"
#include "operator/auxiliary_spaces.hpp"
#include "precondition/matrix_preconditioner.hpp"

namespace kola {
namespace detail {
namespace {

/// Sets `real` to Re A ± Im A, with the sign that makes the two add up. For eddy currents, K + iωM, that is K + ωM, and
/// the eigenvalues of A over it lie between 1 and i.
template <class Scalar>
void add_real_and_imaginary_parts(BlockMatrix<Scalar>& real, Matrix<Scalar>& A) {
  const Scalar* diagonal = A.inspection().diagonal().data();
  const auto vote = KOLA_LAMBDA(Index i, Sums<double> & sum) {
    sum[0] += real_part(diagonal[i]) * imaginary_part(diagonal[i]) / squared_magnitude(diagonal[i]);
  };
  const bool have_one_sign =
      reduce_over_ranks<Sums<double>>(A.context(), "kola::Auxiliary::compare_signs", A.rows().graph.rows, vote)[0] >= 0;
  const double sign = have_one_sign ? 1 : -1;
  const Scalar* from = A.rows().values.data();
  Scalar* to = real.values.data();
  for_each(
      A.context(), "kola::Auxiliary::add_parts", real.graph.entries,
      KOLA_LAMBDA(Offset k) { to[k] = Scalar(real_part(from[k]) + sign * imaginary_part(from[k])); });
}

/// The spaces without the Dirichlet and empty rows, which no correction may touch.
template <class Scalar>
typename AuxiliarySpaces<Scalar>::Shared on_free_rows(const typename AuxiliarySpaces<Scalar>::Shared& spaces,
                                                      Matrix<Scalar>& A) {
  const RowKinds& rows = A.inspection().row_kinds();
  if (rows.count(RowKind::dirichlet) == 0) return spaces;
  const RowKinds::Lookup kinds = rows.lookup();
  const Array<double> factors = on_all_columns(
      A.rows(), KOLA_LAMBDA(Index row) { return is_eliminated(kinds[row]) ? 0.0 : 1.0; });
  return spaces->restricted_to(Subset::all(A.range()), &factors);
}

/// About how many independent vectors have next to no energy: the trace of the square of a polynomial that damps all
/// others, from one random probe (Hutchinson, Commun. Stat. Simul. Comput. 18, 1989).
template <class Scalar>
double estimate_kernel_size(const SparseMatrix<Scalar>& A) {
  Vector<Scalar> probe(A.range()), product(A.range()), damped(A.range());
  VectorKernels<Scalar>(A.range()).fill_randomly(probe.data(), 0);
  const PreconditionChebyshev<Scalar> polynomial(A, {20, 100});
  A.vmult(product, probe);
  polynomial.vmult(damped, product);
  damped.sadd(-1, 1, probe);
  return static_cast<double>(A.m()) * real_part(widen(damped * probe)) / probe.norm_sqr();
}

template <class Scalar>
class Auxiliary final : public MatrixPreconditioner<Scalar> {
 public:
  Auxiliary(const SparseMatrix<Scalar>& matrix, const AMGOptions& options)
      : MatrixPreconditioner<Scalar>(matrix, "auxiliary", "the auxiliary-space preconditioner"), options_(options) {
    this->refresh();
  }

  void check(Matrix<Scalar>& matrix) const override {
    if (!matrix.hints().auxiliary_spaces)
      throw SetupError("the auxiliary-space preconditioner needs the discrete gradient, and for faces the curl too. ",
                       "Give them, with the coordinates of the vertices.");
    if (matrix.inspection().diagonal_facts().first_zero.found())
      throw SetupError("the auxiliary-space preconditioner cannot smooth row ",
                       Position{matrix.inspection().diagonal_facts().first_zero.index},
                       " (the matrix has a zero, or no entry, on its diagonal there). Try preconditioner auto.");
  }

  void start_over() override { cycle_.reset(); }

  void update(Matrix<Scalar>& matrix) override {
    const std::uint64_t fixed_rows = matrix.inspection().row_kinds().census.eliminated[0];
    const bool has_same_rows = std::exchange(fixed_rows_, fixed_rows) == fixed_rows;
    if (std::exchange(given_, matrix.hints().auxiliary_spaces) != matrix.hints().auxiliary_spaces || !has_same_rows)
      start_over();
    const SparseMatrix<Scalar> A = definite_form_of(matrix);
    if (!cycle_) return set_up(A);
    for (Part& part : parts_) {
      const GlobalIndex coupled = part.matrix.census().above_rounding;
      part.matrix.update(*A.storage());
      require_no_negative_energy(part.matrix.census());
      if (part.matrix.census().above_rounding != coupled) return set_up(A);  // the old aggregates leave rows out
      part.inverse->refresh();
    }
    cycle_->smoother().refresh();
  }

  void prepare_parts() override { cycle_->prepare(); }
  void apply(Vector<Scalar>& dst, const Vector<Scalar>& src, const Dots<Scalar>& dots) override {
    cycle_->apply(dst, src, dots);
  }
  ApproximateInverse<Scalar>* core() override { return parts_.back().inverse.get(); }

  bool can_replay() const override {
    return cycle_->smoother().can_replay() &&
           std::all_of(parts_.begin(), parts_.end(), [](const Part& part) { return part.inverse->can_replay(); });
  }

  bool is_narrowed() const override {
    return std::any_of(parts_.begin(), parts_.end(), [](const Part& part) { return part.inverse->is_narrowed(); });
  }

  Work work() override {
    // Estimates, not fits, in passes over the matrix: of the smoothing with the transfers, and of the Galerkin
    // products.
    constexpr double passes_to_apply = 2 * degree + 2;
    constexpr double passes_to_set_up = 80;
    const auto entries = static_cast<double>(this->matrix().entries());
    Work work{passes_to_apply * entries, passes_to_set_up * entries, passes_to_set_up * entries};
    for (Part& part : parts_) {
      const Work inner = part.inverse->work();
      work = {work.apply + inner.apply, work.refresh + inner.refresh, work.rebuild + inner.rebuild};
    }
    return work;
  }

 private:
  static constexpr int degree = 2;

  struct Part {
    Part(Matrix<Scalar>& A, Matrix<Scalar>& P, double shift) : matrix(A, P, shift) {}

    SubspaceMatrix<Scalar> matrix;
    SharedInverse<Scalar> inverse;
  };

  void set_up(const SparseMatrix<Scalar>& A) {
    // Π has a kernel wherever a vertex's edges span too little, and multigrid in `float` must not see one.
    constexpr double shift_of_vector_fields = 1e-4;
    cycle_.reset();
    parts_.clear();
    spaces_ = on_free_rows<Scalar>(given_, this->matrix());
    cycle_.emplace(A, PreconditionChebyshev<Scalar>(A, {degree, smoothing_range(degree)}));
    if (spaces_->derivative) {
      Part& potentials = parts_.emplace_back(*A.storage(), *spaces_->derivative, 0);
      require_kernel(A, potentials.matrix.census());
      const SparseMatrix<Scalar> B = potentials.matrix.shared();
      B.storage()->hints().auxiliary_spaces = spaces_->of_potentials;
      potentials.inverse = spaces_->of_potentials ? std::make_shared<Auxiliary>(B, options_) : multigrid(B, 1);
      cycle_->add(SparseMatrix<Scalar>(spaces_->derivative), potentials.inverse);
    }
    Part& fields = parts_.emplace_back(*A.storage(), *spaces_->interpolation, shift_of_vector_fields);
    fields.inverse = multigrid(fields.matrix.shared(), spaces_->dimension);
    cycle_->add(SparseMatrix<Scalar>(spaces_->interpolation), fields.inverse);
    cycle_->prepare();
  }

  SharedInverse<Scalar> multigrid(const SparseMatrix<Scalar>& B, int components) const {
    AMGOptions options = options_;
    options.block_size = components;
    return as_preconditioner<Scalar>(PreconditionAMG<Scalar>(B, options));
  }

  SparseMatrix<Scalar> definite_form_of(Matrix<Scalar>& matrix) {
    if (!is_complex<Scalar>)
      return SparseMatrix<Scalar>(std::static_pointer_cast<Matrix<Scalar>>(matrix.shared_from_this()));
    if (!real_) real_ = std::make_shared<Matrix<Scalar>>(matrix.pattern());
    add_real_and_imaginary_parts(real_->rows(), matrix);
    real_->note_finite_values();
    return SparseMatrix<Scalar>(real_);
  }

  static void require_no_negative_energy(const EnergyCensus& census) {
    if (census.negative > 0)
      throw SetupError(
          "the auxiliary-space preconditioner needs a mass term that is not negative, as that of waves is. ",
          "Try preconditioner auto.");
  }

  /// Under a large mass term no vector has little energy, and so neither has a true gradient.
  void require_kernel(const SparseMatrix<Scalar>& A, const EnergyCensus& census) const {
    require_no_negative_energy(census);
    const auto small = static_cast<double>(census.small);
    const auto rows = static_cast<double>(A.m());
    if (small >= 0.01 * rows || estimate_kernel_size(A) <= larger(0.04 * rows, 20.0) + 4 * small) return;
    const char* name = spaces_->of_potentials ? "curl" : "gradient";
    throw InputError("the matrix nearly annihilates many vectors, but not the columns of the ", name,
                     ". Its rows must ", "be the matrix's unknowns, in the same order and with the same orientation.");
  }

  AMGOptions options_;
  typename AuxiliarySpaces<Scalar>::Shared given_, spaces_;
  std::uint64_t fixed_rows_ = 0;  ///< Their checksum.
  std::shared_ptr<Matrix<Scalar>> real_;
  std::deque<Part> parts_;
  std::optional<SubspaceCycle<Scalar>> cycle_;
};

}  // namespace
}  // namespace detail

template <class Scalar>
PreconditionAuxiliary<Scalar>::PreconditionAuxiliary(const SparseMatrix<Scalar>& A, const AMGOptions& options)
    : Preconditioner<Scalar>(std::make_shared<detail::Auxiliary<Scalar>>(A, options)) {}

template <class Scalar>
LinearOperator<Scalar> detail::AuxiliaryDescriptor::make(const SparseMatrix<Scalar>& A, const Options& options,
                                                         const MakeInner<Scalar>& /*inner*/) {
  return PreconditionAuxiliary<Scalar>(A, options.amg);
}

KOLA_INSTANTIATE(PreconditionAuxiliary);
KOLA_INSTANTIATE_FACTORY(detail::AuxiliaryDescriptor);

}  // namespace kola

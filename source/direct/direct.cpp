// An exact factorisation, as a preconditioner.
#include <kola/precondition/preconditioners.hpp>

#include "base/instantiate.hpp"
#include "direct/descriptor.hpp"
#include "direct/factorization.hpp"
#include "direct/forecast.hpp"
#include "precondition/matrix_preconditioner.hpp"
#include "precondition/options.hpp"

namespace kola {
namespace detail {
namespace {

template <class Scalar>
class Direct final : public MatrixPreconditioner<Scalar> {
 public:
  Direct(const SparseMatrix<Scalar>& matrix, const DirectOptions& options)
      : MatrixPreconditioner<Scalar>(matrix, "lu", "a direct solve") {
    if (matrix.m() > options.max_rows)
      throw SetupError("the direct solve takes ", options.max_rows, " rows at most, but the matrix has ", matrix.m(),
                       ". Try solver auto, or raise direct.max_rows.");
    this->refresh();
  }

  bool can_replay() const override { return false; }

  Work work() override {
    if (!factors_) return {};
    const DirectCost cost = cost_with(library_, this->matrix());
    return {cost.substitution(factors_->size()), cost.factorization(factors_->size())};
  }

  void start_over() override { factors_.reset(); }

  void update(Matrix<Scalar>& matrix) override {
    if (this->range().size() == 0) return;
    if (!factors_) use(direct_library(matrix));
    while (!factors_->factorize(matrix)) use(host_library(this->ranks()));
  }

  void apply(Vector<Scalar>& dst, const Vector<Scalar>& src, const Dots<Scalar>& dots) override {
    if (factors_) factors_->solve(dst.data(), src.data(), 1);
    VectorKernels<Scalar>(this->range()).take_dots(dst.data(), dots);
  }

  bool takes_panels() const override { return true; }

  void apply_to_panel(const Panel<Scalar>& dst, const Panel<Scalar>& src) override {
    if (factors_) factors_->solve(dst.data(), src.data(), src.width());
  }

  void add_notes(std::vector<std::string>& notes) override {
    if (factors_) factors_->add_notes(notes);
  }

 private:
  void use(DirectLibrary library) {
    library_ = library;
    factors_ = make_factorization(library, this->matrix());
  }

  DirectLibrary library_ = DirectLibrary::eigen;
  std::unique_ptr<Factorization<Scalar>> factors_;  ///< Null for a matrix without rows.
};

}  // namespace
}  // namespace detail

template <class Scalar>
PreconditionLU<Scalar>::PreconditionLU(const SparseMatrix<Scalar>& A, const DirectOptions& options)
    : Preconditioner<Scalar>(std::make_shared<detail::Direct<Scalar>>(A, detail::checked(options))) {}

template <class Scalar>
LinearOperator<Scalar> detail::LUDescriptor::make(const SparseMatrix<Scalar>& A, const Options& options,
                                                  const MakeInner<Scalar>& /*inner*/) {
  return PreconditionLU<Scalar>(A, options.direct);
}

KOLA_INSTANTIATE(PreconditionLU);
KOLA_INSTANTIATE_FACTORY(detail::LUDescriptor);

}  // namespace kola

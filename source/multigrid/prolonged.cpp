// Multigrid over a caller's prolongations. Each level is the two-grid method, with the next level as its subspace.
#include <kola/multigrid/prolonged.hpp>

#include "base/instantiate.hpp"
#include "multigrid/amg.hpp"
#include "multigrid/galerkin_matrix.hpp"
#include "multigrid/options.hpp"
#include "multigrid/smoothers/smoothing.hpp"
#include "multigrid/subspace_cycle.hpp"

namespace kola {
namespace detail {
namespace {

template <class Scalar>
void require_fit(const LinearOperator<Scalar>& prolongation, const Partition& fine, const Partition& coarse) {
  if (prolongation.range() != fine || prolongation.domain() != coarse)
    throw UsageError("a prolongation is ", prolongation.m(), " by ", prolongation.n(),
                     ", but must lead from a level of ", coarse.size(), " rows to one of ", fine.size(),
                     ", and share them among the ranks as those do.");
}

ChebyshevOptions smoother_options(const AMGOptions& options) {
  const int degree = checked(options).sweeps.value_or(3);
  return {degree, smoothing_range(degree)};
}

template <class Scalar>
class TwoGrid final : public ApproximateInverse<Scalar> {
 public:
  /// `galerkin` is the matrix of the `coarse` preconditioner, if Kola computes it.
  TwoGrid(const MatrixFreeLevel<Scalar>& level, const LinearOperator<Scalar>& coarse, const AMGOptions& options,
          std::unique_ptr<GalerkinMatrix<Scalar>> galerkin = nullptr)
      : ApproximateInverse<Scalar>(square_partition(level.matrix, "multigrid"), "mg"),
        level_(level),
        galerkin_(std::move(galerkin)),
        coarse_(as_preconditioner(coarse)),
        cycle_(level.matrix,
               PreconditionChebyshev<Scalar>(level.matrix, level.inverse_diagonal, smoother_options(options))) {
    cycle_.add(level.prolongation, coarse_);
    prepare();
  }

  void prepare() override {
    require_fit(level_.prolongation, this->range(), coarse_->range());
    cycle_.prepare();
  }

  void refresh() override {
    cycle_.smoother().refresh();
    if (galerkin_) galerkin_->update();
    coarse_->refresh();
  }

  void apply(Vector<Scalar>& x, const Vector<Scalar>& b, const Dots<Scalar>& dots) override {
    cycle_.apply(x, b, dots);
  }

  bool can_replay() const override { return false; }
  bool is_narrowed() const override { return coarse_->is_narrowed(); }
  ApproximateInverse<Scalar>* core() override { return coarse_.get(); }
  void add_notes(std::vector<std::string>& notes) override { coarse_->add_notes(notes); }

 private:
  MatrixFreeLevel<Scalar> level_;
  std::unique_ptr<GalerkinMatrix<Scalar>> galerkin_;
  SharedInverse<Scalar> coarse_;
  SubspaceCycle<Scalar> cycle_;
};

template <class Scalar>
std::shared_ptr<Operator<Scalar>> algebraic_levels(const SparseMatrix<Scalar>& A, const AMGOptions& options) {
  return PreconditionAMG<Scalar>(A, options).action().shared_from_this();
}

template <class Scalar>
std::shared_ptr<Operator<Scalar>> assembled_levels(const SparseMatrix<Scalar>& A,
                                                   const std::vector<SparseMatrix<Scalar>>& prolongations,
                                                   std::size_t depth, const AMGOptions& options) {
  if (depth == prolongations.size()) return algebraic_levels(A, options);
  const SparseMatrix<Scalar>& P = prolongations[depth];
  require_fit(P, square_partition(A, "multigrid"), P.domain());
  auto galerkin = std::make_unique<GalerkinMatrix<Scalar>>(A, P);
  const LinearOperator<Scalar> coarse(assembled_levels(galerkin->shared(), prolongations, depth + 1, options));
  return std::make_shared<TwoGrid<Scalar>>(MatrixFreeLevel<Scalar>{A, PreconditionJacobi<Scalar>(A), P}, coarse,
                                           options, std::move(galerkin));
}

template <class Scalar>
std::shared_ptr<Operator<Scalar>> matrix_free_levels(const std::vector<MatrixFreeLevel<Scalar>>& levels,
                                                     const SparseMatrix<Scalar>& last, const AMGOptions& options) {
  std::shared_ptr<Operator<Scalar>> cycle = algebraic_levels(last, options);
  for (auto level = levels.rbegin(); level != levels.rend(); ++level)
    cycle = std::make_shared<TwoGrid<Scalar>>(*level, LinearOperator<Scalar>(cycle), options);
  return cycle;
}

}  // namespace
}  // namespace detail

template <class Scalar>
PreconditionMG<Scalar>::PreconditionMG(const SparseMatrix<Scalar>& A,
                                       const std::vector<SparseMatrix<Scalar>>& prolongations,
                                       const AMGOptions& options)
    : Preconditioner<Scalar>(detail::assembled_levels(A, prolongations, 0, options)) {}

template <class Scalar>
PreconditionMG<Scalar>::PreconditionMG(const std::vector<MatrixFreeLevel<Scalar>>& levels,
                                       const SparseMatrix<Scalar>& coarse, const AMGOptions& options)
    : Preconditioner<Scalar>(detail::matrix_free_levels(levels, coarse, options)) {}

template <class Scalar>
const HierarchySummary& PreconditionMG<Scalar>::summary() const {
  return *detail::summary_of(*detail::as_preconditioner(*this));
}

KOLA_INSTANTIATE(PreconditionMG);

}  // namespace kola

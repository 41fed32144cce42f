// IC(k), ILU(k) and ILUT: what they demand of a matrix, and the shift that takes them past a failed pivot
// (Manteuffel, Math. Comp. 34, 1980). The arithmetic is in elimination.hpp.
#include <kola/precondition/preconditioners.hpp>

#include "base/deadline.hpp"
#include "base/instantiate.hpp"
#include "precondition/incomplete/descriptor.hpp"
#include "precondition/incomplete/factors.hpp"
#include "precondition/incomplete/red_black.hpp"
#include "precondition/incomplete/subdomain.hpp"
#include "precondition/matrix_preconditioner.hpp"
#include "precondition/narrowing.hpp"
#include "precondition/options.hpp"
#include "precondition/transpose_of.hpp"
#include "sparse/spmv/vendor.hpp"
#include "sparse/to_host.hpp"

namespace kola {
namespace detail {
namespace {

constexpr double first_shift = 1e-3;
constexpr double largest_shift = 1e3;

/// The span of a diagonal whose fourth root still leaves room in a `float`.
constexpr double widest_narrow_factors = 1e60;

template <class Scalar>
class IncompleteFactorization final : public MatrixPreconditioner<Scalar> {
 public:
  IncompleteFactorization(const SparseMatrix<Scalar>& matrix, const FactorizationOptions& options, bool hermitian,
                          const std::optional<ILUTOptions>& threshold = {})
      : MatrixPreconditioner<Scalar>(matrix,
                                     hermitian   ? "ic"
                                     : threshold ? "ilut"
                                                 : "ilu",
                                     hermitian ? "IC" : "ILU"),
        hermitian_(hermitian),
        threshold_(threshold),
        options_(checked(options, this->name())),
        transposed_(*this) {
    require_factorizations(options.backend);
    if (options.backend == Backend::cusparse && options.ordering == Ordering::multicolour)
      throw OptionError("cuSPARSE factorises in the natural order only. Set ", this->name(), ".ordering=natural.");
    if (options.backend == Backend::cusparse && (options.level > 0 || options.sweeps > 0))
      throw OptionError("cuSPARSE has neither fill nor sweeps. Set ", this->name(), ".backend=kola.");
    this->refresh();
  }

  bool can_replay() const override { return options_.backend == Backend::kola; }
  Operator<Scalar>& transposed() override { return transposed_; }
  bool is_narrowed() const override { return is_narrow_; }
  double shift() const { return shift_; }

  Work work() override {
    constexpr double passes_to_refresh = 12;    // to check, scale and lay out; elimination adds half a row an entry
    constexpr double search_over_refresh = 10;  // ILUT's search for its pattern on the host; an estimate
    const double growth = threshold_ ? 1 + threshold_->fill : 1 + options_.level;
    const double entries = growth * static_cast<double>(this->matrix().entries());
    const double row_length = entries / static_cast<double>(larger<GlobalIndex>(this->range().size(), 1));
    const double refresh = entries * (passes_to_refresh + row_length / 2);
    return {entries * larger(options_.sweeps, 1), refresh, threshold_ ? search_over_refresh * refresh : HUGE_VAL};
  }

  void update(Matrix<Scalar>& matrix) override {
    const bool narrow = options_.backend == Backend::kola && narrows(options_.precision, matrix, widest_narrow_factors);
    const Inspection<Scalar>& inspection = matrix.inspection();
    if (!subdomain_ && options_.overlap > 0 && this->ranks().size() > 1)
      subdomain_.emplace(matrix.rows(), options_.overlap);
    if (subdomain_) subdomain_->update(matrix.rows(), inspection.diagonal().data());
    collectively(this->ranks(), [&] {
      if (diagonal_block_) diagonal_block_->update();
      if (!diagonal_block_ && !subdomain_) diagonal_block_.emplace(matrix.rows());
      const BlockMatrix<Scalar>& block = subdomain_ ? subdomain_->matrix() : **diagonal_block_;
      if (!factors_ || narrow != is_narrow_) {
        red_black_.reset();
        factors_.reset();
        factors_ = make_factors(block, narrow);
        is_narrow_ = narrow;
      }
      factorize(block, subdomain_ ? subdomain_->diagonal() : inspection.diagonal().data(), inspection.diagonal_facts());
      if (diagonal_block_) diagonal_block_->copy().values = {};
      const FactorPattern* two_stages = this->ranks().size() == 1 ? factors_->red_black_pattern() : nullptr;
      if (two_stages == nullptr) return factors_->prepare(false);
      if (!red_black_) red_black_ = RedBlack<Scalar>::make(this->context(), *two_stages);
      factors_->copy_inverse_pivots(red_black_->inverse_pivots());
      red_black_->load(matrix);
    });
    shift_ = join_across(this->ranks(), Largest{shift_}).value;
  }

  void prepare_parts() override { factors_->prepare(/*transposed=*/false); }

  void prepare_transposed() {
    this->require_numbers();
    factors_->prepare(/*transposed=*/true);
  }

  Reduction<Scalar>* reduction_of(const System<Scalar>& matrix) override {
    if (!this->has_numbers_of(matrix) || !red_black_ || !matrix.can_replay()) return nullptr;
    if (this->matrix().inspection().diagonal_facts().first_zero.found()) return nullptr;
    red_black_->load(this->matrix());
    return red_black_.get();
  }

  void apply_to_normalized(Vector<Scalar>& dst, const Vector<Scalar>& src, const Dots<Scalar>& dots) override {
    solve(dst.data(), src.data(), dots, {});
  }

  void apply(Vector<Scalar>& dst, const Vector<Scalar>& src, const Dots<Scalar>& dots) override {
    solve(dst.data(), src.data(), dots, {/*transposed=*/false, /*any_magnitude=*/true});
  }

  bool takes_panels() const override {
    return !subdomain_ && options_.backend == Backend::kola && options_.sweeps == 0;
  }

  void apply_to_panel(const Panel<Scalar>& dst, const Panel<Scalar>& src) override {
    takes_panels() ? factors_->solve_panel(dst, src) : Operator<Scalar>::apply_to_panel(dst, src);
  }

  void apply_transposed(Vector<Scalar>& dst, const Vector<Scalar>& src, const Dots<Scalar>& dots) {
    solve(dst.data(), src.data(), dots, {/*transposed=*/true, /*any_magnitude=*/true});
  }

  void add_notes(std::vector<std::string>& notes) override {
    if (shift_ > options_.shift)
      notes.push_back(join(title(), " met a failed pivot, and shifted the diagonal by ", shift_, " of itself."));
  }

 private:
  std::string title() const { return threshold_ ? "ILUT" : join(hermitian_ ? "IC(" : "ILU(", options_.level, ")"); }

  void factorize(const BlockMatrix<Scalar>& block, const Scalar* diagonal, const DiagonalFacts& facts) {
    for (shift_ = options_.shift;; shift_ = std::max(2 * shift_, first_shift)) {
      SetupDeadline::require_time_left();
      const First failure = factors_->factorize(block, diagonal, facts, shift_);
      if (!failure.found()) return;
      if (shift_ < largest_shift) continue;

      throw SetupError("", title(), " met a failed pivot in row ",
                       Position{block.global_column(static_cast<Index>(failure.index))},
                       ", and no shift of the diagonal mends it. Try preconditioner ", hermitian_ ? "ilu." : "jacobi.");
    }
  }

  void solve(Scalar* z, const Scalar* r, const Dots<Scalar>& dots, Application how) {
    if (!subdomain_) return factors_->solve(z, r, dots, how);
    const auto on_subdomain = [&](Scalar* result, const Scalar* argument) {
      factors_->solve(result, argument, {}, how);
    };
    if (hermitian_) {
      subdomain_->apply_symmetric(z, r, std::cref(on_subdomain));
    } else {
      subdomain_->apply_restricted(z, r, how.transposed, std::cref(on_subdomain));
    }
    VectorKernels<Scalar>(this->range()).take_dots(z, dots);
  }

  /// Fill could mend a zero on the diagonal in one order but not in another, so none is allowed.
  void check(Matrix<Scalar>& matrix) const override {
    const DiagonalFacts& diagonal = matrix.inspection().diagonal_facts();
    if (diagonal.first_zero.found())
      throw SetupError("", title(), " met a zero pivot in row ", Position{diagonal.first_zero.index},
                       " (the matrix has a zero, or no entry, on its diagonal there). Try preconditioner auto",
                       hermitian_ ? "." : ", or matching=true.");
    if (!hermitian_) return;
    const FirstEntry entry = matrix.inspection().asymmetric_entry();
    if (entry.found())
      throw SetupError(
          "", title(), " needs a symmetric matrix, but the entry in row ", Position{entry.row}, ", column ",
          Position{entry.column},
          " differs from its mirror image. Try preconditioner ilu, or declare the triangle that is stored.");
    if (!diagonal.has_one_sign())
      throw SetupError("", title(), " needs a definite matrix, but the diagonal is positive in row ",
                       Position{diagonal.first_positive.index}, " and negative in row ",
                       Position{diagonal.first_negative.index}, ". Try preconditioner ilu.");
  }

  std::unique_ptr<Factors<Scalar>> make_factors(const BlockMatrix<Scalar>& block, bool narrow) const {
    if constexpr (has_cusparse_factors) {
      if (options_.backend == Backend::cusparse && block.graph.rows > 0)
        return make_cusparse_factors<Scalar>(block, hermitian_);
    }
    FactorRecipe recipe{hermitian_, options_.ordering, options_.level, options_.sweeps, {}};
    if (threshold_)
      recipe.chosen =
          fill_by_threshold(to_host(block), block.nodes().size, threshold_->drop_tolerance, threshold_->fill);
    if (narrow) return OwnFactors<Scalar, Narrow<Scalar>>::make(block, recipe);
    return OwnFactors<Scalar, Scalar>::make(block, recipe);
  }

  bool hermitian_;
  std::optional<ILUTOptions> threshold_;
  FactorizationOptions options_;
  TransposeOf<Scalar, IncompleteFactorization> transposed_;
  std::optional<Subdomain<Scalar>> subdomain_;  ///< What is factorised, or else the next.
  std::optional<DiagonalBlock<Scalar>> diagonal_block_;
  std::unique_ptr<Factors<Scalar>> factors_;
  std::unique_ptr<RedBlack<Scalar>> red_black_;
  bool is_narrow_ = false;

  double shift_ = 0;
};

FactorizationOptions without_threshold(const ILUTOptions& ilut) {
  FactorizationOptions options;
  options.ordering = Ordering::natural;
  options.precision = ilut.precision;
  options.overlap = ilut.overlap;
  options.sweeps = ilut.sweeps;
  return options;
}

}  // namespace
}  // namespace detail

using detail::IncompleteFactorization;

template <class Scalar>
PreconditionIC<Scalar>::PreconditionIC(const SparseMatrix<Scalar>& A, const FactorizationOptions& options)
    : Preconditioner<Scalar>(std::make_shared<IncompleteFactorization<Scalar>>(A, options, /*hermitian=*/true)) {}

template <class Scalar>
double PreconditionIC<Scalar>::shift() const {
  return static_cast<IncompleteFactorization<Scalar>&>(this->action()).shift();
}

template <class Scalar>
PreconditionILU<Scalar>::PreconditionILU(const SparseMatrix<Scalar>& A, const FactorizationOptions& options)
    : Preconditioner<Scalar>(std::make_shared<IncompleteFactorization<Scalar>>(A, options, /*hermitian=*/false)) {}

template <class Scalar>
double PreconditionILU<Scalar>::shift() const {
  return static_cast<IncompleteFactorization<Scalar>&>(this->action()).shift();
}

template <class Scalar>
PreconditionILUT<Scalar>::PreconditionILUT(const SparseMatrix<Scalar>& A, const ILUTOptions& options)
    : Preconditioner<Scalar>(std::make_shared<IncompleteFactorization<Scalar>>(A, detail::without_threshold(options),
                                                                               /*hermitian=*/false,
                                                                               detail::checked(options))) {}

template <class Scalar>
LinearOperator<Scalar> detail::ICDescriptor::make(const SparseMatrix<Scalar>& A, const Options& options,
                                                  const MakeInner<Scalar>& /*inner*/) {
  return PreconditionIC<Scalar>(A, options.ic);
}

template <class Scalar>
LinearOperator<Scalar> detail::ILUDescriptor::make(const SparseMatrix<Scalar>& A, const Options& options,
                                                   const MakeInner<Scalar>& /*inner*/) {
  return PreconditionILU<Scalar>(A, options.ilu);
}

template <class Scalar>
LinearOperator<Scalar> detail::ILUTDescriptor::make(const SparseMatrix<Scalar>& A, const Options& options,
                                                    const MakeInner<Scalar>& /*inner*/) {
  return PreconditionILUT<Scalar>(A, options.ilut);
}

KOLA_INSTANTIATE_FACTORY(detail::ICDescriptor);
KOLA_INSTANTIATE_FACTORY(detail::ILUDescriptor);
KOLA_INSTANTIATE_FACTORY(detail::ILUTDescriptor);
KOLA_INSTANTIATE(PreconditionILUT);
KOLA_INSTANTIATE(PreconditionIC);
KOLA_INSTANTIATE(PreconditionILU);

}  // namespace kola

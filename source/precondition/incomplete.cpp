// IC(0) and ILU(0): what they demand of a matrix, and the shift that takes them past a failed pivot
// (Manteuffel, Math. Comp. 34, 1980). The arithmetic is in elimination.hpp.
#include "precondition/incomplete.hpp"

#include <kola/precondition/preconditioners.hpp>

#include "algebra/vendor.hpp"
#include "base/instantiate.hpp"
#include "precondition/factors.hpp"
#include "precondition/options.hpp"

namespace kola {
namespace detail {
namespace {

constexpr double first_shift = 1e-3;
constexpr double largest_shift = 1e3;

template <class Scalar>
class IncompleteFactorization final : public Action<Scalar> {
 public:
  IncompleteFactorization(const SparseMatrix<Scalar>& matrix, const FactorizationOptions& options, bool hermitian)
      : Action<Scalar>(square_partition(matrix, hermitian ? "IC" : "ILU"), matrix.range()),
        matrix_(matrix),
        hermitian_(hermitian),
        options_(checked(options, name())),
        transposed_(*this) {
    require_backend(options.backend);
    if (options.backend == Backend::cusparse && options.ordering == Ordering::multicolour)
      throw OptionError("cuSPARSE factorises in the natural order only. Set ", name(), ".ordering=natural.");
    refresh();
  }

  std::string name() const override { return hermitian_ ? "ic" : "ilu"; }
  bool can_replay() const override { return options_.backend == Backend::kola; }
  Action<Scalar>& transposed() override { return transposed_; }
  double shift() const { return shift_; }

  void refresh() override {
    Matrix<Scalar>& matrix = matrix_.get();
    check(matrix);
    is_complete_ = false;
    const bool narrow = narrows(options_, matrix);
    if (!factors_ || narrow != is_narrow_) {
      factors_.reset();
      factors_ = make_factors(matrix.local().pattern(), narrow);
      is_narrow_ = narrow;
    }
    for (shift_ = options_.shift;; shift_ = std::max(2 * shift_, first_shift)) {
      const First failure = factors_->factorize(matrix.local(), matrix.inspection(), shift_);
      if (!failure.found()) break;
      if (shift_ >= largest_shift)
        throw SetupError(title(), " met a failed pivot in row ", Position{failure.index},
                         ", and no shift of the diagonal mends it. Try preconditioner ",
                         hermitian_ ? "ilu." : "jacobi.");
    }
    is_complete_ = true;
  }

  void prepare() override {
    if (!is_complete_) throw UsageError("the last refresh of this ", title(), " failed. Refresh it again before use.");
  }

  void apply(Vector<Scalar>& dst, const Vector<Scalar>& src, const Dots<Scalar>& dots) override {
    factors_->solve(dst.data(), src.data(), dots, {});
  }

  void apply_to_any(Vector<Scalar>& dst, const Vector<Scalar>& src) override {
    factors_->solve(dst.data(), src.data(), {}, {false, true});
  }

  void add_notes(std::vector<std::string>& notes) override {
    if (shift_ > options_.shift)
      notes.push_back(join(title(), " met a failed pivot, and shifted the diagonal by ", shift_, " of itself."));
  }

 private:
  class Transposed final : public Action<Scalar> {
   public:
    explicit Transposed(IncompleteFactorization& owner) : Action<Scalar>(owner.range(), owner.range()), owner_(owner) {}

    std::string name() const override { return owner_.name(); }

    void prepare() override {
      owner_.prepare();
      owner_.factors_->prepare_transposed();
    }

    void apply(Vector<Scalar>& dst, const Vector<Scalar>& src, const Dots<Scalar>& dots) override {
      owner_.factors_->solve(dst.data(), src.data(), dots, {true, true});
    }

   private:
    IncompleteFactorization& owner_;
  };

  const char* title() const { return hermitian_ ? "IC(0)" : "ILU(0)"; }

  /// Fill could mend a zero on the diagonal in one order but not in another, so none is allowed.
  void check(Matrix<Scalar>& matrix) const {
    const DiagonalFacts& diagonal = matrix.inspection().diagonal_facts();
    if (diagonal.first_zero.found())
      throw SetupError(title(), " met a zero pivot in row ", Position{diagonal.first_zero.index},
                       " (the matrix has a zero, or no entry, on its diagonal there). Try preconditioner auto.");
    if (!hermitian_) return;
    const First entry = matrix.inspection().asymmetric_entry();
    if (entry.found())
      throw SetupError(
          "IC(0) needs a symmetric matrix, but the entry in row ",
          Position{matrix.local().pattern().row_of(entry.index)}, ", column ",
          Position{download(this->context(), matrix.local().graph().columns + entry.index)},
          " differs from its mirror image. Try preconditioner ilu, or declare the triangle that is stored.");
    if (!diagonal.has_one_sign())
      throw SetupError("IC(0) needs a definite matrix, but the diagonal is positive in row ",
                       Position{diagonal.first_positive.index}, " and negative in row ",
                       Position{diagonal.first_negative.index}, ". Try preconditioner ilu.");
  }

  std::unique_ptr<Factors<Scalar>> make_factors(const Pattern& pattern, bool narrow) const {
    if constexpr (has_cusparse) {
      if (options_.backend == Backend::cusparse && pattern.rows() > 0)
        return make_cusparse_factors<Scalar>(pattern, hermitian_);
    }
    if (narrow) return OwnFactors<Scalar, Narrow<Scalar>>::make(pattern, options_.ordering, hermitian_);
    return OwnFactors<Scalar, Scalar>::make(pattern, options_.ordering, hermitian_);
  }

  BoundMatrix<Scalar> matrix_;
  bool hermitian_;
  FactorizationOptions options_;
  Transposed transposed_;
  std::unique_ptr<Factors<Scalar>> factors_;
  bool is_narrow_ = false;
  bool is_complete_ = false;
  double shift_ = 0;
};

}  // namespace
}  // namespace detail

using detail::IncompleteFactorization;

template <class Scalar>
PreconditionIC<Scalar>::PreconditionIC(const SparseMatrix<Scalar>& A, const FactorizationOptions& options)
    : Preconditioner<Scalar>(std::make_shared<IncompleteFactorization<Scalar>>(A, options, true)) {}

template <class Scalar>
double PreconditionIC<Scalar>::shift() const {
  return static_cast<IncompleteFactorization<Scalar>&>(this->action()).shift();
}

template <class Scalar>
PreconditionILU<Scalar>::PreconditionILU(const SparseMatrix<Scalar>& A, const FactorizationOptions& options)
    : Preconditioner<Scalar>(std::make_shared<IncompleteFactorization<Scalar>>(A, options, false)) {}

template <class Scalar>
double PreconditionILU<Scalar>::shift() const {
  return static_cast<IncompleteFactorization<Scalar>&>(this->action()).shift();
}

KOLA_INSTANTIATE(PreconditionIC);
KOLA_INSTANTIATE(PreconditionILU);

}  // namespace kola

// Multigrid as a preconditioner: what it demands of a matrix, its precision, and the way into and out of a cycle.
#include <kola/multigrid/amg.hpp>

#include "base/instantiate.hpp"
#include "multigrid/amg.hpp"
#include "multigrid/descriptor.hpp"
#include "multigrid/faint_direction.hpp"
#include "multigrid/hierarchy.hpp"
#include "multigrid/options.hpp"
#include "multigrid/unknowns/unknowns.hpp"
#include "operator/row_sums.hpp"
#include "precondition/matrix_preconditioner.hpp"
#include "precondition/narrowing.hpp"
#include "vector/fused_dots.hpp"
#include "vector/normalization.hpp"

namespace kola {
namespace detail {
namespace {

/// The hierarchy is only scaled as a whole, so half of this range must leave room in a `float`.
constexpr double widest_narrow_diagonal = 1e44;

/// Of a direction's true energy over that in a cycle. An exact cycle has 1, and a V-cycle's smoothest direction less.
constexpr double least_energy_ratio = 0.1;
constexpr double most_energy_ratio = 1.5;

/// z = factor × cycle(r), with r multiplied by `*normalization` on the way, if that is given.
template <class Scalar, class Value>
void run_cycle(const Partition& rows, const NodeLayout& layout, MultigridCycle<Value> cycle, double factor,
               const double* normalization, Scalar* z, const Scalar* r, const Dots<Scalar>& dots) {
  const StoreProduct<Value> enter = cycle.right_hand_side();
  const Index* rows_in_slots = layout.rows.data();
  const Index* slots = layout.slots.data();
  const auto count = layout.renumbers ? static_cast<Index>(layout.rows.size()) : rows.locally_owned_size();
  for_each(
      rows.context(), "kola::AMG::enter", count, KOLA_LAMBDA(Index slot) {
        const Index row = rows_in_slots != nullptr ? rows_in_slots[slot] : slot;
        const Scalar entry = row >= 0 ? r[row] : Scalar(0);
        enter(slot, normalization != nullptr ? Value(widen(entry) * *normalization) : Value(entry));
      });
  const Value* x = cycle.run();
  const auto result = KOLA_LAMBDA(Offset row)->Scalar {
    return Scalar(widen(x[slots != nullptr ? slots[row] : row]) *
                  (normalization != nullptr ? factor / *normalization : factor));
  };
  compute_rows(rows.context(), "kola::AMG::leave", rows.locally_owned_size(), each_row(result), z, dots);
}

template <class Scalar, class Value>
void run_cycle(const NodeLayout& layout, PanelCycle<Value> cycle, double factor, const Panel<Scalar>& z,
               const Panel<Scalar>& r) {
  const Panel<Value> b = cycle.panel_for(0, r.width());
  gather_rows(b, r, layout.rows.data());
  gather_rows(z, cycle.solve(b), layout.slots.data(), factor);
}

template <class Scalar>
class Multigrid final : public MatrixPreconditioner<Scalar> {
 public:
  Multigrid(const SparseMatrix<Scalar>& matrix, const AMGOptions& options)
      : MatrixPreconditioner<Scalar>(matrix, "amg", "multigrid"),
        options_(checked(options)),
        normalization_(made_collectively(this->ranks(), [&] { return Array<double>(this->context(), 1); })) {
    this->refresh();
  }

  /// A refresh that keeps this much, whatever the options say.
  void refresh_keeping(Reuse reuse) {
    check(this->matrix());  // so that a refusal leaves the next refresh as it was
    reuse_ = reuse;
    this->refresh();
  }

  void check(Matrix<Scalar>& matrix) const override {
    const DiagonalFacts& diagonal = matrix.inspection().diagonal_facts();
    if (diagonal.first_zero.found())
      throw SetupError("multigrid cannot smooth row ", Position{diagonal.first_zero.index},
                       " (the matrix has a zero, or no entry, on its diagonal there). Try preconditioner auto.");
  }

  void start_over() override { reuse_ = Reuse::nothing; }

  void update(Matrix<Scalar>& matrix) override {
    const DiagonalFacts& diagonal = matrix.inspection().diagonal_facts();
    Reuse reuse = std::exchange(reuse_, options_.reuse);
    if (!(std::exchange(hints_, matrix.hints()) == matrix.hints())) reuse = Reuse::nothing;
    if (unknowns_.layout.drops_zeros && zeros_ != checksum_of_zeros(matrix.rows())) reuse = Reuse::nothing;
    factor_ = normalizer(std::sqrt(diagonal.sizes.least) * std::sqrt(diagonal.sizes.most));
    if (reuse == Reuse::nothing) {
      unknowns_ = Unknowns<Scalar>::of(matrix, options_);
      if (unknowns_.layout.drops_zeros) zeros_ = checksum_of_zeros(matrix.rows());
    }

    // Sparse factors cannot tell the directions that rounding to `float` has lost.
    const bool may_narrow = narrows(options_.precision, matrix, widest_narrow_diagonal) &&
                            (options_.precision == Precision::single || !may_factorize());
    if (reuse == Reuse::nothing) full_.reset();
    if (may_narrow && !full_) set_up(narrow_, matrix, reuse);
    if (!may_narrow || (narrow_ && loses_to_rounding(matrix))) narrow_.reset();
    if (!narrow_) set_up(full_, matrix, reuse);
  }

  void apply_to_normalized(Vector<Scalar>& dst, const Vector<Scalar>& src, const Dots<Scalar>& dots) override {
    solve(dst.data(), src.data(), dots, nullptr);
  }

  void apply(Vector<Scalar>& dst, const Vector<Scalar>& src, const Dots<Scalar>& dots) override {
    solve(dst.data(), src.data(), dots,
          find_normalization(this->context(), src.data(), src.locally_owned_size(), true, normalization_.data()));
  }

  void apply_to_panel(const Panel<Scalar>& dst, const Panel<Scalar>& src) override {
    if (!takes_panels()) return Operator<Scalar>::apply_to_panel(dst, src);
    if (narrow_) return run_cycle(unknowns_.layout, narrow_->panel_cycle(), factor_, dst, src);
    run_cycle(unknowns_.layout, full_->panel_cycle(), factor_, dst, src);
  }

  bool takes_panels() const override {
    return (narrow_ ? narrow_->summary() : full_->summary()).smoother != Smoother::gauss_seidel;
  }

  bool can_replay() const override { return this->ranks().size() == 1 && !may_factorize(); }
  bool is_narrowed() const override { return narrow_.has_value(); }

  void add_notes(std::vector<std::string>& notes) override {
    if (!unknowns_.note.empty()) notes.push_back(unknowns_.note);
  }

  Work work() override {
    Work work = narrow_ ? narrow_->work() : full_->work();
    if (options_.reuse == Reuse::nothing) work.refresh = std::exchange(work.rebuild, HUGE_VAL);
    return work;
  }

  Operator<Scalar>& transposed() override {
    if (is_complex<Scalar> || this->matrix().inspection().asymmetric_entry().found())
      throw UsageError("multigrid has a Tvmult only for a real symmetric matrix. Set one up for the transpose.");
    return *this;
  }

  const HierarchySummary& summary() {
    this->require_numbers();
    return narrow_ ? narrow_->summary() : full_->summary();
  }

 private:
  void solve(Scalar* z, const Scalar* r, const Dots<Scalar>& dots, const double* normalization) {
    if (narrow_)
      return run_cycle(this->range(), unknowns_.layout, narrow_->cycle(), factor_, normalization, z, r, dots);
    run_cycle(this->range(), unknowns_.layout, full_->cycle(), factor_, normalization, z, r, dots);
  }

  bool may_factorize() const { return options_.coarse_size > most_dense_rows; }

  template <class Value>
  void set_up(std::optional<Hierarchy<Value>>& hierarchy, Matrix<Scalar>& matrix, Reuse reuse) {
    const auto copy = [&](BlockMatrix<Value>& finest) {
      Conversion<Scalar, Value>::to_blocks(finest, matrix.rows(), unknowns_.layout, factor_);
    };
    if (hierarchy && reuse != Reuse::nothing && hierarchy->refresh(copy, reuse == Reuse::interpolation)) return;
    AMGOptions options = options_;
    // Damping is no convection.
    if (is_complex<Scalar> && !options.upwinding && matrix.inspection().equals_its_transpose())
      options.upwinding = false;
    hierarchy.emplace(this->context(), copy, LevelHints<Value>{unknowns_.modes.get(), unknowns_.element_size}, options);
  }

  /// A direction that vanishes in `float` may be a true null vector, or one that the solution needs. Rows that all sum
  /// to zero vouch for the former. The latter can stay in `float` if the user's matrix bears out its energy.
  bool loses_to_rounding(Matrix<Scalar>& matrix) {
    if (options_.precision != Precision::automatic || narrow_->null_vectors() == 0) return false;
    if (narrow_->null_vectors() > unknowns_.layout.size) return true;
    if (survey_row_sums(matrix.rows()).vanishing == this->range().size()) return false;
    if (!narrow_->admit_faint_direction()) return true;
    const double ratio = energy_ratio_of_faintest<Scalar>(
        matrix, [this](Vector<Scalar>& z, const Vector<Scalar>& r) { apply(z, r, {}); });
    return !(ratio > least_energy_ratio && ratio < most_energy_ratio);
  }

  AMGOptions options_;
  Array<double> normalization_;
  Hints<Scalar> hints_;
  Unknowns<Scalar> unknowns_;
  std::uint64_t zeros_ = 0;  ///< Their checksum, if they are dropped.
  double factor_ = 1;        ///< A power of two, by which the hierarchy's matrices are the user's.
  std::optional<Hierarchy<Narrow<Scalar>>> narrow_;
  std::optional<Hierarchy<Scalar>> full_;
  Reuse reuse_ = Reuse::nothing;  ///< For the next update.
};

}  // namespace

template <class Scalar>
const HierarchySummary* summary_of(ApproximateInverse<Scalar>& preconditioner) {
  auto* multigrid = dynamic_cast<Multigrid<Scalar>*>(&preconditioner);
  if (multigrid != nullptr) return &multigrid->summary();
  return preconditioner.core() != nullptr ? summary_of(*preconditioner.core()) : nullptr;
}

#define KOLA_MAKE(Scalar) template const HierarchySummary* summary_of(ApproximateInverse<Scalar>&);
KOLA_FOR_EACH_SCALAR(KOLA_MAKE)
#undef KOLA_MAKE

}  // namespace detail

template <class Scalar>
PreconditionAMG<Scalar>::PreconditionAMG(const SparseMatrix<Scalar>& A, const AMGOptions& options)
    : Preconditioner<Scalar>(std::make_shared<detail::Multigrid<Scalar>>(A, options)) {}

template <class Scalar>
void PreconditionAMG<Scalar>::refresh(Reuse reuse) {
  static_cast<detail::Multigrid<Scalar>&>(this->action()).refresh_keeping(reuse);
}

template <class Scalar>
const HierarchySummary& PreconditionAMG<Scalar>::summary() const {
  return *detail::summary_of(*detail::as_preconditioner(*this));
}

template <class Scalar>
LinearOperator<Scalar> detail::AMGDescriptor::make(const SparseMatrix<Scalar>& A, const Options& options,
                                                   const MakeInner<Scalar>& /*inner*/) {
  return PreconditionAMG<Scalar>(A, options.amg);
}

KOLA_INSTANTIATE(PreconditionAMG);
KOLA_INSTANTIATE_FACTORY(detail::AMGDescriptor);

}  // namespace kola

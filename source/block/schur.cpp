// The block preconditioners of Silvester and Wathen (SINUM 31, 1994) for [A B; C D]. The inverse of the Schur
// complement is that of Cahouet and Chabard (Int. J. Numer. Methods Fluids 8, 1988), found from the matrix alone:
//
//   S⁻¹ ≈ (1 − τ) mass⁻¹ + τ laplacian⁻¹,
//
// where τ is the share of A's diagonal that a smooth vector still feels: of order h² for diffusion, and 1 for a mass
// term.
#include <kola/block/schur.hpp>
#include <kola/multigrid/amg.hpp>

#include "algebra/fused_dots.hpp"
#include "algebra/work_vector.hpp"
#include "base/instantiate.hpp"
#include "block/complement.hpp"
#include "block/options.hpp"
#include "parallel/reductions.hpp"

namespace kola {
namespace detail {
namespace {

/// What the caller knows of the Schur complement. Both are positive.
template <class Scalar>
struct SchurHints {
  std::optional<BoundMatrix<Scalar>> mass;
  std::optional<LinearOperator<Scalar>> inverse;
};

template <class Scalar>
LinearOperator<Scalar> factorize(const SparseMatrix<Scalar>& mass, Precision precision) {
  const FactorizationOptions options{Ordering::automatic, precision};
  if (mass.is_symmetric()) return PreconditionIC<Scalar>(mass, options);
  return PreconditionILU<Scalar>(mass, options);
}

template <class Scalar>
class Schur final : public Action<Scalar> {
 public:
  Schur(const SparseMatrix<Scalar>& matrix, SchurHints<Scalar> hints, const SchurOptions& options,
        const AMGOptions& amg)
      : Action<Scalar>(square_partition(matrix, "the Schur preconditioner"), matrix.range()),
        matrix_(matrix),
        is_diagonal_(options.form == BlockForm::diagonal ||
                     (options.form == BlockForm::automatic && matrix.is_symmetric())),
        fields_(matrix_.get()),
        of_a_(within("the first field", [&] { return PreconditionAMG<Scalar>(fields_.a.matrix(), amg); })),
        models_(fields_),
        has_own_mass_(!hints.mass && !hints.inverse),
        f_(WorkVector<Scalar>::on_all_ranks(fields_.first.partition)),
        u_(WorkVector<Scalar>::on_all_ranks(f_.partition())),
        g_(WorkVector<Scalar>::on_all_ranks(fields_.second.partition)),
        p_(WorkVector<Scalar>::on_all_ranks(g_.partition())),
        q_(WorkVector<Scalar>::on_all_ranks(g_.partition())),
        mean_(made_collectively(this->ranks(), [&] { return Array<Wide<Scalar>>(this->context(), 1); })),
        of_mass_(within("the second field", [&] { return invert_mass(hints, amg.precision); })) {
    AMGOptions scalar_amg;
    scalar_amg.precision = amg.precision;
    if (!hints.inverse)
      of_laplacian_ =
          within("the second field", [&] { return PreconditionAMG<Scalar>(models_.laplacian(), scalar_amg); });
    find_weights();
  }

  std::string name() const override { return "schur"; }
  bool can_replay() const override { return of_a_.action().can_replay() && of_mass_.action().can_replay(); }
  bool is_narrowed() const override { return of_a_.action().is_narrowed() || of_mass_.action().is_narrowed(); }
  Action<Scalar>* core() override { return &of_a_.action(); }

  Work work() override {
    const auto entries = static_cast<double>(matrix_.get().entries());
    const Work of_a = of_a_.action().work();
    return {of_a.apply + entries / 2, of_a.refresh + 15 * entries, of_a.rebuild + 60 * entries};
  }

  void refresh() override {
    is_complete_ = false;
    fields_.update(matrix_.get());
    within("the first field", [&] { of_a_.action().refresh(); });
    models_.update(fields_);
    within("the second field", [&] {
      of_mass_.action().refresh();
      if (of_laplacian_) of_laplacian_->action().refresh();
    });
    find_weights();
  }

  void prepare() override {
    if (!is_complete_)
      throw UsageError("the last refresh of this Schur preconditioner failed. Refresh it again before use.");
    of_mass_.action().prepare();
    if (!is_diagonal_) fields_.b.matrix().action().prepare();
  }

  // The fields may differ in scale by any factor, so the inner operators must expect any magnitude.
  void apply(Vector<Scalar>& dst, const Vector<Scalar>& src, const Dots<Scalar>& dots) override {
    split(src.data());
    remove_constant(g_);
    of_mass_.action().apply_to_any(p_, g_);
    if (of_laplacian_) of_laplacian_->action().apply_to_any(q_, g_);
    VectorKernels<Scalar>(p_.partition())
        .combine(p_.data(), mass_weight_, p_.data(), laplacian_weight_, of_laplacian_ ? q_.data() : p_.data());
    remove_constant(p_);
    if (!is_diagonal_) fields_.b.matrix().action().apply_and_add(f_, f_, -1, p_);
    of_a_.action().apply_to_any(u_, f_);
    merge(dst.data(), dots);
  }

  void add_notes(std::vector<std::string>& notes) override {
    notes.push_back(
        join("The second field has ", g_.size(), " of the rows.",
             ignores_constants_ ? " Its constants are a null space, so its part of b must sum to zero." : ""));
  }

  // CUDA lets only public members define kernels.
  void split(const Scalar* r) {
    const Index* in_first = fields_.first.places.data();
    const Index* in_second = fields_.second.places.data();
    Scalar* f = f_.data();
    Scalar* g = g_.data();
    for_each(
        this->context(), "kola::Schur::split", this->range().locally_owned_size(),
        KOLA_LAMBDA(Index row) { (in_first[row] >= 0 ? f[in_first[row]] : g[in_second[row]]) = r[row]; });
  }

  void merge(Scalar* z, const Dots<Scalar>& dots) {
    const Index* in_first = fields_.first.places.data();
    const Index* in_second = fields_.second.places.data();
    const Scalar* u = u_.data();
    const Scalar* p = p_.data();
    const auto result = KOLA_LAMBDA(Offset row)->Scalar {
      return in_first[row] >= 0 ? u[in_first[row]] : p[in_second[row]];
    };
    compute_rows(this->context(), "kola::Schur::merge", this->range().locally_owned_size(), each_row(result), z, dots);
  }

  void remove_constant(Vector<Scalar>& vector) {
    if (!ignores_constants_) return;
    using Sum = Sums<Wide<Scalar>>;
    Scalar* v = vector.data();
    Wide<Scalar>* mean = mean_.data();
    const auto size = static_cast<double>(vector.size());
    reduce_over_ranks<Sum>(
        this->context(), "kola::Schur::find_mean", vector.locally_owned_size(),
        KOLA_LAMBDA(Offset i, Sum & sum) { sum[0] += widen(v[i]); },
        KOLA_LAMBDA(const Sum& sum) { *mean = sum[0] / size; });
    for_each(
        this->context(), "kola::Schur::remove_mean", vector.locally_owned_size(),
        KOLA_LAMBDA(Offset i) { v[i] -= Scalar(*mean); });
  }

  /// τ, as the Rayleigh quotient of one cycle's answer to a smooth load. Rows that stand alone, or that a penalty
  /// dominates, get next to none of that load.
  double smooth_share() {
    Matrix<Scalar>& a = *fields_.a.matrix().storage();
    const WholeRows<Scalar> rows = a.part().whole_rows();
    const Scalar* diagonal = a.inspection().diagonal().data();
    Scalar* f = f_.data();
    for_each(
        this->context(), "kola::Schur::smooth_load", rows.local.rows, KOLA_LAMBDA(Index row) {
          double others = 0;
          rows.for_each_entry(row, rows.local.rows, [&](const Scalar& value, Index column) {
            if (column != row) others += magnitude(value);
          });
          f[row] = static_cast<RealOf<Scalar>>(smaller(others, magnitude(diagonal[row])));
        });
    of_a_.vmult(u_, f_);
    fields_.a.matrix().vmult(f_, u_);
    const VectorKernels<Scalar> kernels(f_.partition());
    const double energy = magnitude(kernels.inner_product(u_.data(), f));
    kernels.multiply(f, diagonal, u_.data());
    const double share = energy / magnitude(kernels.inner_product(u_.data(), f));
    return is_finite(share) ? share : 1;
  }

 private:
  /// Says which block an error is about, since it numbers rows within that.
  template <class SetUp>
  static auto within(const char* block, const SetUp& set_up) {
    try {
      return set_up();
    } catch (const SetupError& error) {
      throw SetupError(prefixed(join("in the Schur preconditioner, counting the rows of ", block, " alone: "), error));
    }
  }

  LinearOperator<Scalar> invert_mass(const SchurHints<Scalar>& hints, Precision precision) const {
    if (has_own_mass_) return factorize(models_.mass(), precision);
    const LinearOperator<Scalar> given = hints.inverse ? *hints.inverse : hints.mass->shared();
    if (given.range() != g_.partition() || given.domain() != g_.partition() || given.context() != this->context())
      throw UsageError("the second field has ", g_.size(), " rows, but the operator for it is ", given.m(), " by ",
                       given.n(), ". It needs the matrix's context, and on each rank that rank's rows of the field.");
    return hints.inverse ? given : factorize(hints.mass->shared(), precision);
  }

  void find_weights() {
    const int sign_of_a = fields_.a.matrix().storage()->inspection().diagonal_facts().is_mostly_positive() ? 1 : -1;
    const int flip = is_diagonal_ ? sign_of_a * models_.sign() : 1;
    const double share = of_laplacian_ ? smooth_share() : 0;
    mass_weight_ = flip * (has_own_mass_ ? larger(1 - share, 0.0) : models_.sign());
    laplacian_weight_ = flip * share;
    ignores_constants_ = fields_.ignores_constants();
    is_complete_ = true;
  }

  BoundMatrix<Scalar> matrix_;
  bool is_diagonal_;
  Fields<Scalar> fields_;
  LinearOperator<Scalar> of_a_;
  ComplementModels<Scalar> models_;
  bool has_own_mass_;
  WorkVector<Scalar> f_, u_, g_, p_, q_;  ///< Loads and answers, of the first field and of the second.
  Array<Wide<Scalar>> mean_;
  LinearOperator<Scalar> of_mass_;
  std::optional<LinearOperator<Scalar>> of_laplacian_;
  double mass_weight_ = 0;
  double laplacian_weight_ = 0;
  bool ignores_constants_ = false;
  bool is_complete_ = false;
};

template <class Scalar>
std::shared_ptr<Action<Scalar>> make_schur(const SparseMatrix<Scalar>& A, SchurHints<Scalar> hints,
                                           const SchurOptions& options, const AMGOptions& amg) {
  return std::make_shared<Schur<Scalar>>(A, std::move(hints), checked(options), amg);
}

}  // namespace
}  // namespace detail

template <class Scalar>
PreconditionSchur<Scalar>::PreconditionSchur(const SparseMatrix<Scalar>& A, const SchurOptions& options,
                                             const AMGOptions& amg)
    : PreconditionSchur(detail::make_schur(A, {}, options, amg)) {}

template <class Scalar>
PreconditionSchur<Scalar> PreconditionSchur<Scalar>::with_mass_matrix(const SparseMatrix<Scalar>& A,
                                                                      const SparseMatrix<Scalar>& mass,
                                                                      const SchurOptions& options,
                                                                      const AMGOptions& amg) {
  return PreconditionSchur(detail::make_schur(A, {detail::BoundMatrix<Scalar>(mass), {}}, options, amg));
}

template <class Scalar>
PreconditionSchur<Scalar> PreconditionSchur<Scalar>::with_inverse(const SparseMatrix<Scalar>& A,
                                                                  const LinearOperator<Scalar>& inverse,
                                                                  const SchurOptions& options, const AMGOptions& amg) {
  return PreconditionSchur(detail::make_schur(A, {{}, inverse}, options, amg));
}

KOLA_INSTANTIATE(PreconditionSchur);

}  // namespace kola

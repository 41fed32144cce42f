// The block preconditioners of Silvester and Wathen (SINUM 31, 1994) for [A B; C D].
#include <kola/block/schur.hpp>
#include <kola/multigrid/amg.hpp>

#include "base/instantiate.hpp"
#include "block/complement_inverse.hpp"
#include "block/options.hpp"
#include "parallel/reductions.hpp"
#include "vector/fused_dots.hpp"
#include "vector/work_vector.hpp"

namespace kola {
namespace detail {
namespace {

template <class Scalar>
class Schur final : public Action<Scalar> {
 public:
  Schur(const SparseMatrix<Scalar>& matrix, const SchurHints<Scalar>& hints, const SchurOptions& options,
        const AMGOptions& amg)
      : Action<Scalar>(square_partition(matrix, "the Schur preconditioner"), matrix.range()),
        matrix_(matrix),
        is_diagonal_(options.form == BlockForm::diagonal ||
                     (options.form == BlockForm::automatic && matrix.is_symmetric())),
        fields_(matrix_.get()),
        of_a_(within_field("first", [&] { return PreconditionAMG<Scalar>(fields_.a.matrix(), amg); })),
        of_complement_(fields_, of_a_, hints, amg.precision, /*takes_sign_of_a=*/is_diagonal_),
        f_(WorkVector<Scalar>::on_all_ranks(fields_.first.partition)),
        u_(WorkVector<Scalar>::on_all_ranks(f_.partition())),
        g_(WorkVector<Scalar>::on_all_ranks(fields_.second.partition)),
        p_(WorkVector<Scalar>::on_all_ranks(g_.partition())),
        mean_(made_collectively(this->ranks(), [&] { return Array<Wide<Scalar>>(this->context(), 1); })),
        ignores_constants_(fields_.ignores_constants()) {}

  std::string name() const override { return "schur"; }
  bool can_replay() const override { return of_a_.action().can_replay() && of_complement_.can_replay(); }
  bool is_narrowed() const override { return of_a_.action().is_narrowed() || of_complement_.is_narrowed(); }
  Action<Scalar>* core() override { return &of_a_.action(); }

  Work work() override {
    const auto entries = static_cast<double>(matrix_.get().entries());
    const Work of_a = of_a_.action().work();
    return {of_a.apply + entries / 2, of_a.refresh + 15 * entries, of_a.rebuild + 60 * entries};
  }

  void refresh() override {
    is_complete_ = false;
    fields_.update(matrix_.get());
    within_field("first", [&] { of_a_.action().refresh(); });
    of_complement_.refresh();
    ignores_constants_ = fields_.ignores_constants();
    is_complete_ = true;
  }

  void prepare() override {
    if (!is_complete_)
      throw UsageError("the last refresh of this Schur preconditioner failed. Refresh it again before use.");
    of_complement_.prepare();
    if (!is_diagonal_) fields_.b.matrix().action().prepare();
  }

  // The fields may differ in scale by any factor, so the inner operators must expect any magnitude.
  void apply(Vector<Scalar>& dst, const Vector<Scalar>& src, const Dots<Scalar>& dots) override {
    split(src.data());
    remove_constant(g_);
    of_complement_.apply(p_, g_);  // p = S⁻¹g
    remove_constant(p_);
    if (!is_diagonal_) fields_.b.matrix().action().apply_and_add(f_, f_, -1, p_);  // f -= Bp
    of_a_.action().apply_to_any(u_, f_);                                           // u = A⁻¹f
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

 private:
  BoundMatrix<Scalar> matrix_;
  bool is_diagonal_;
  Fields<Scalar> fields_;
  LinearOperator<Scalar> of_a_;
  ComplementInverse<Scalar> of_complement_;
  WorkVector<Scalar> f_, u_, g_, p_;  ///< The load and the answer, of the first field and of the second.
  Array<Wide<Scalar>> mean_;
  bool ignores_constants_;
  bool is_complete_ = true;
};

template <class Scalar>
std::shared_ptr<Action<Scalar>> make_schur(const SparseMatrix<Scalar>& A, const SchurHints<Scalar>& hints,
                                           const SchurOptions& options, const AMGOptions& amg) {
  return std::make_shared<Schur<Scalar>>(A, hints, checked(options), amg);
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

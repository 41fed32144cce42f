// The block preconditioners of Silvester and Wathen (SINUM 31, 1994) for [A B; C D]: diag(A, ±S) or [A B; 0 S], with
// S = D − C A⁻¹B.
#include <kola/block/schur.hpp>
#include <kola/multigrid/amg.hpp>

#include "base/instantiate.hpp"
#include "block/complement_inverse.hpp"
#include "block/descriptor.hpp"
#include "block/options.hpp"
#include "parallel/reductions.hpp"
#include "precondition/matrix_preconditioner.hpp"
#include "vector/fused_dots.hpp"
#include "vector/work_vector.hpp"

namespace kola {
namespace detail {
namespace {

template <class Scalar>
class Schur final : public MatrixPreconditioner<Scalar> {
 public:
  Schur(const SparseMatrix<Scalar>& matrix, const SchurParts<Scalar>& parts, const SchurOptions& options)
      : MatrixPreconditioner<Scalar>(matrix, "schur", "the Schur preconditioner"),
        is_diagonal_(options.form == BlockForm::diagonal ||
                     (options.form == BlockForm::automatic && matrix.is_symmetric())),
        fields_(this->matrix()),
        of_a_(within_field("first", [&] { return as_preconditioner(parts.of_first_field(fields_.a.shared())); })),
        of_complement_(fields_, *of_a_, parts, /*takes_sign_of_a=*/is_diagonal_),
        f_(WorkVector<Scalar>::on_all_ranks(fields_.first.partition)),
        u_(WorkVector<Scalar>::on_all_ranks(f_.partition())),
        g_(WorkVector<Scalar>::on_all_ranks(fields_.second.partition)),
        p_(WorkVector<Scalar>::on_all_ranks(g_.partition())),
        mean_(made_collectively(this->ranks(), [&] { return Array<Wide<Scalar>>(this->context(), 1); })) {
    this->refresh();
  }

  bool can_replay() const override { return of_a_->can_replay() && of_complement_.can_replay(); }
  bool is_narrowed() const override { return of_a_->is_narrowed() || of_complement_.is_narrowed(); }
  ApproximateInverse<Scalar>* core() override { return of_a_.get(); }

  Work work() override {
    // Estimates, not fits, of what the blocks and the second field add, in passes over the matrix.
    constexpr double passes_to_refresh = 15;
    constexpr double passes_to_rebuild = 60;
    constexpr double launches = 4 * iteration_latency;
    const auto entries = static_cast<double>(this->matrix().entries());
    const Work of_a = of_a_->work();
    return {of_a.apply + entries / 2 + launches, of_a.refresh + passes_to_refresh * entries,
            of_a.rebuild + passes_to_rebuild * entries};
  }

  void update(Matrix<Scalar>& matrix) override {
    if (!std::exchange(is_new_, false)) {
      fields_.update(matrix);
      within_field("first", [&] { of_a_->refresh(); });
      of_complement_.refresh();
    }
    ignores_constants_ = fields_.ignores_constants();
  }

  void prepare_parts() override {
    of_a_->prepare();
    of_complement_.prepare();
    if (!is_diagonal_) fields_.b->prepare();
  }

  // The fields may differ in scale by any factor, so their parts of a normalised vector need not be normalised.
  void apply(Vector<Scalar>& dst, const Vector<Scalar>& src, const Dots<Scalar>& dots) override {
    split(src.data());
    remove_constant(g_);
    of_complement_.apply(p_, g_);  // p = S⁻¹g
    remove_constant(p_);
    if (!is_diagonal_) fields_.b->apply_and_add(f_, f_, -1, p_);  // f -= Bp
    of_a_->apply(u_, f_, {});                                     // u = A⁻¹f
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
  bool is_diagonal_;
  Fields<Scalar> fields_;
  SharedInverse<Scalar> of_a_;
  ComplementInverse<Scalar> of_complement_;
  WorkVector<Scalar> f_, u_, g_, p_;  ///< The load and the answer, of the first field and of the second.
  Array<Wide<Scalar>> mean_;
  bool ignores_constants_ = false;
  bool is_new_ = true;  ///< Whether its parts have only just been set up.
};

/// Multigrid for the first field and the Laplacian, and an incomplete factorisation for the mass matrix.
template <class Scalar>
SchurParts<Scalar> default_parts(const AMGOptions& amg) {
  AMGOptions for_laplacian;
  for_laplacian.precision = amg.precision;
  const auto multigrid = [](const AMGOptions& options) {
    return [options](const SparseMatrix<Scalar>& A) { return PreconditionAMG<Scalar>(A, options); };
  };
  const auto factorize = [precision = amg.precision](const SparseMatrix<Scalar>& mass) -> LinearOperator<Scalar> {
    const FactorizationOptions options{Ordering::automatic, precision};
    if (mass.is_symmetric()) return PreconditionIC<Scalar>(mass, options);
    return PreconditionILU<Scalar>(mass, options);
  };
  return {multigrid(amg), factorize, multigrid(for_laplacian)};
}

template <class Scalar>
std::shared_ptr<Operator<Scalar>> make_schur(const SparseMatrix<Scalar>& A, const SchurParts<Scalar>& parts,
                                             const SchurOptions& options) {
  return std::make_shared<Schur<Scalar>>(A, parts, checked(options));
}

}  // namespace
}  // namespace detail

template <class Scalar>
PreconditionSchur<Scalar>::PreconditionSchur(const SparseMatrix<Scalar>& A, const SchurOptions& options,
                                             const AMGOptions& amg)
    : PreconditionSchur(detail::make_schur(A, detail::default_parts<Scalar>(amg), options)) {}

template <class Scalar>
PreconditionSchur<Scalar> PreconditionSchur<Scalar>::with_mass_matrix(const SparseMatrix<Scalar>& A,
                                                                      const SparseMatrix<Scalar>& mass,
                                                                      const SchurOptions& options,
                                                                      const AMGOptions& amg) {
  auto parts = detail::default_parts<Scalar>(amg);
  parts.mass.emplace(mass);
  return PreconditionSchur(detail::make_schur(A, parts, options));
}

template <class Scalar>
PreconditionSchur<Scalar> PreconditionSchur<Scalar>::with_inverse(const SparseMatrix<Scalar>& A,
                                                                  const LinearOperator<Scalar>& inverse,
                                                                  const SchurOptions& options, const AMGOptions& amg) {
  auto parts = detail::default_parts<Scalar>(amg);
  parts.inverse = inverse;
  return PreconditionSchur(detail::make_schur(A, parts, options));
}

template <class Scalar>
LinearOperator<Scalar> detail::SchurDescriptor::make(const SparseMatrix<Scalar>& A, const Options& options,
                                                     const MakeInner<Scalar>& inner) {
  SchurParts<Scalar> parts = default_parts<Scalar>(options.amg);
  const auto replace = [&](auto& part, PreconditionerKind kind) {
    if (kind != PreconditionerKind::automatic)
      part = [&inner, kind](const SparseMatrix<Scalar>& block) { return inner(kind, block); };
  };
  replace(parts.of_first_field, options.inner.schur_first);
  replace(parts.of_mass, options.inner.schur_mass);
  replace(parts.of_laplacian, options.inner.schur_laplacian);
  return LinearOperator<Scalar>(make_schur(A, parts, options.schur));
}

KOLA_INSTANTIATE(PreconditionSchur);
KOLA_INSTANTIATE_FACTORY(detail::SchurDescriptor);

}  // namespace kola

// The block preconditioners of Silvester and Wathen (SINUM 31, 1994) for [A B; C D]: diag(A, ±S) or [A B; 0 S], with
// S = D − C A⁻¹B.
#include <kola/block/schur.hpp>
#include <kola/multigrid/amg.hpp>

#include "base/instantiate.hpp"
#include "block/descriptor.hpp"
#include "block/field_vectors.hpp"
#include "block/flux.hpp"
#include "block/schur.hpp"
#include "parallel/reductions.hpp"
#include "precondition/matrix_preconditioner.hpp"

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
        fields_(this->matrix(), parts.second_field ? parts.second_field : mark_second_field(this->matrix())),
        of_a_(invert_first_field(parts)),
        of_complement_(fields_, *of_a_, parts, options.complement, /*takes_sign_of_a=*/is_diagonal_),
        v_(fields_),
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
    return {of_a.apply + entries / 2 + launches + of_complement_.convection_work(),
            of_a.refresh + passes_to_refresh * entries, of_a.rebuild + passes_to_rebuild * entries};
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
    v_.split(src);
    remove_constant(v_.g);
    of_complement_.apply(v_.p, v_.g);  // p = S⁻¹g
    remove_constant(v_.p);
    if (!is_diagonal_) fields_.b->apply_and_add(v_.f, v_.f, -1, v_.p);  // f -= Bp
    of_a_->apply(v_.u, v_.f, {});                                       // u = A⁻¹f
    v_.merge(dst, dots);
  }

  void add_notes(std::vector<std::string>& notes) override {
    notes.push_back(
        join("The second field has ", v_.g.size(), " of the rows.",
             ignores_constants_ ? " Its constants are a null space, so its part of b must sum to zero." : ""));
  }

  // CUDA lets only public members define kernels.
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
  SharedInverse<Scalar> invert_first_field(const SchurParts<Scalar>& parts) {
    if (parts.hints) fields_.a->hints() = parts.hints->restricted_to(fields_.first, {}, fields_.a->rows());
    return within_field("first", [&] { return as_preconditioner(parts.of_first_field(fields_.a.shared())); });
  }

  bool is_diagonal_;
  Fields<Scalar> fields_;
  SharedInverse<Scalar> of_a_;
  ComplementInverse<Scalar> of_complement_;
  FieldVectors<Scalar> v_;
  Array<Wide<Scalar>> mean_;
  bool ignores_constants_ = false;
  bool is_new_ = true;  ///< Whether its parts have only just been set up.
};

/// Multigrid throughout. A mass matrix has no strong connections, so it is only smoothed.
template <class Scalar>
SchurParts<Scalar> default_parts(AMGOptions amg) {
  AMGOptions for_second_field;
  for_second_field.precision = amg.precision;
  const auto of_first_field = [amg](const SparseMatrix<Scalar>& A) {
    AMGOptions options = amg;
    if (holds_only_fluxes(*A.storage())) options.max_levels = 1;
    // A flow that starts at rest has convection by its next refresh.
    if (!options.upwinding && !(is_complex<Scalar> && A.storage()->inspection().equals_its_transpose()))
      options.upwinding = true;
    return PreconditionAMG<Scalar>(A, options);
  };
  const auto of_second_field = [for_second_field](const SparseMatrix<Scalar>& A) {
    return PreconditionAMG<Scalar>(A, for_second_field);
  };
  return {of_first_field, of_second_field, of_second_field};
}

}  // namespace

template <class Scalar>
SchurParts<Scalar> parts_named_by(const Options& options, const MakeInner<Scalar>& inner) {
  SchurParts<Scalar> parts = default_parts<Scalar>(options.amg);
  const auto replace = [&](auto& part, PreconditionerKind kind) {
    if (kind != PreconditionerKind::automatic)
      part = [&inner, kind](const SparseMatrix<Scalar>& block) { return inner(kind, block); };
  };
  replace(parts.of_first_field, options.inner.schur_first);
  replace(parts.of_mass, options.inner.schur_mass);
  replace(parts.of_laplacian, options.inner.schur_laplacian);
  return parts;
}

template <class Scalar>
std::shared_ptr<Operator<Scalar>> make_schur(const SparseMatrix<Scalar>& A, const SchurParts<Scalar>& parts,
                                             const SchurOptions& options) {
  return std::make_shared<Schur<Scalar>>(A, parts, checked(options));
}

#define KOLA_MAKE(Scalar)                                                                                       \
  template SchurParts<Scalar> parts_named_by(const Options&, const MakeInner<Scalar>&);                         \
  template std::shared_ptr<Operator<Scalar>> make_schur(const SparseMatrix<Scalar>&, const SchurParts<Scalar>&, \
                                                        const SchurOptions&);
KOLA_FOR_EACH_SCALAR(KOLA_MAKE)
#undef KOLA_MAKE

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
  square_partition(A, "the Schur preconditioner");
  const bool may_nest =
      options.schur.form == BlockForm::triangular && options.schur.complement == SchurComplement::automatic;
  const FieldMarks beside_fluxes = may_nest ? mark_all_but_fluxes(*A.storage()) : nullptr;
  if (!beside_fluxes) return LinearOperator<Scalar>(make_schur(A, parts_named_by(options, inner), options.schur));

  // A flux's block is near its diagonal, so eliminating it leaves a sparse saddle point of the other fields.
  SchurParts<Scalar> parts;
  parts.of_first_field = [&](const SparseMatrix<Scalar>& fluxes) {
    return inner(PreconditionerKind::automatic, fluxes);
  };
  parts.of_laplacian = [&](const SparseMatrix<Scalar>& rest) { return inner(PreconditionerKind::schur, rest); };
  parts.second_field = beside_fluxes;
  parts.hints = A.storage()->hints();
  return LinearOperator<Scalar>(make_schur(A, parts, {BlockForm::triangular, SchurComplement::laplacian}));
}

KOLA_INSTANTIATE(PreconditionSchur);
KOLA_INSTANTIATE_FACTORY(detail::SchurDescriptor);

}  // namespace kola

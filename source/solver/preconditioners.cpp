// From options to a preconditioner, and to the parts of a composite one.
#include "solver/preconditioners.hpp"

#include <kola/solver/solver.hpp>

#include "base/instantiate.hpp"
#include "solver/descriptors.hpp"
#include "solver/traits.hpp"
#include "solver/transformed.hpp"

namespace kola::detail {
namespace {

/// The first of the plans that can be set up.
template <class Scalar>
LinearOperator<Scalar> make_part(const SparseMatrix<Scalar>& A, const Options& options) {
  if (options.solver != SolverKind::automatic && options.solver != SolverKind::direct)
    return Solver<Scalar>(A, options);
  const std::vector<Plan> plans = plans_for(options, traits_of(*A.storage(), options));
  for (auto plan = plans.begin();; ++plan) {
    try {
      return make_preconditioner(A, plan->apply_to(options));
    } catch (const SetupError&) {
      if (plan + 1 == plans.end()) throw;
    }
  }
}

template <class Scalar>
LinearOperator<Scalar> make_of_kind(PreconditionerKind kind, const SparseMatrix<Scalar>& A, Options options) {
  if (kind == PreconditionerKind::automatic) {
    options.solver = SolverKind::automatic;
    options.preconditioner = kind;
    options.equilibrate = options.matching = options.reorder = std::nullopt;
    return make_part(A, options);
  }
  const auto of_kind = [&options](PreconditionerKind part, const SparseMatrix<Scalar>& block) {
    return make_of_kind(part, block, options);
  };
  const MakeInner<Scalar> inner{of_kind, make_part<Scalar>};
  std::optional<LinearOperator<Scalar>> made;
  for_each_descriptor([&](PreconditionerKind own, auto descriptor) {
    if (own == kind) made = decltype(descriptor)::make(A, options, inner);
  });
  return made.value();
}

}  // namespace

template <class Scalar>
LinearOperator<Scalar> make_preconditioner(const SparseMatrix<Scalar>& A, const Options& options) {
  if (options.solver == SolverKind::direct) return make_of_kind(PreconditionerKind::lu, A, options);
  const bool needs_own_rows = needs_hermitian(options.solver) || properties_of(options.preconditioner).needs_fields;
  const Transformations wanted{options.equilibrate == true, options.matching == true, options.reorder == true,
                               needs_own_rows};
  return Transformed<Scalar>::preconditioner(A, wanted, [&](const SparseMatrix<Scalar>& transformed) {
    return make_of_kind(options.preconditioner, transformed, options);
  });
}

#define KOLA_MAKE(Scalar) \
  template LinearOperator<Scalar> make_preconditioner(const SparseMatrix<Scalar>&, const Options&);
KOLA_FOR_EACH_SCALAR(KOLA_MAKE)
#undef KOLA_MAKE

}  // namespace kola::detail

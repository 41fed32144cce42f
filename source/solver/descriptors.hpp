// The table of preconditioners. It includes no Kokkos header.
#pragma once

#include "block/descriptor.hpp"
#include "direct/descriptor.hpp"
#include "multigrid/auxiliary/descriptor.hpp"
#include "multigrid/descriptor.hpp"
#include "precondition/chebyshev/descriptor.hpp"
#include "precondition/incomplete/descriptor.hpp"
#include "precondition/jacobi/descriptor.hpp"

namespace kola::detail {

struct IdentityDescriptor {
  static Properties properties() {
    Properties own("none");
    own.symmetry = Symmetry::always;
    return own;
  }

  template <class Scalar>
  static LinearOperator<Scalar> make(const SparseMatrix<Scalar>& A, const Options& /*options*/,
                                     const MakeInner<Scalar>& /*inner*/) {
    return LinearOperator<Scalar>::identity(A.range());
  }
};

/// Calls visit(kind, descriptor) for each preconditioner.
template <class Visit>
void for_each_descriptor(const Visit& visit) {
  visit(PreconditionerKind::none, IdentityDescriptor());
  visit(PreconditionerKind::jacobi, JacobiDescriptor());
  visit(PreconditionerKind::chebyshev, ChebyshevDescriptor());
  visit(PreconditionerKind::ic, ICDescriptor());
  visit(PreconditionerKind::ilu, ILUDescriptor());
  visit(PreconditionerKind::auxiliary, AuxiliaryDescriptor());
  visit(PreconditionerKind::ilut, ILUTDescriptor());
  visit(PreconditionerKind::amg, AMGDescriptor());
  visit(PreconditionerKind::schur, SchurDescriptor());
  visit(PreconditionerKind::lu, LUDescriptor());
  visit(PreconditionerKind::constraints, ConstraintsDescriptor());
  visit(PreconditionerKind::split, SplitDescriptor());
}

const std::vector<std::pair<PreconditionerKind, Properties>>& all_properties();

/// @throws OptionError for a kind that has no descriptor.
const Properties& properties_of(PreconditionerKind kind);

/// That of the preconditioner with the inner ones that the options name.
Symmetry symmetry_of(PreconditionerKind kind, const InnerPreconditioners& inner);

/// @throws OptionError if a preconditioner would contain itself.
void check_nesting(const InnerPreconditioners& inner);

}  // namespace kola::detail

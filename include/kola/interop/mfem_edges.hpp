// The discrete derivatives and interpolations of MFEM's Nédélec and Raviart-Thomas spaces, of any order.
#pragma once

#include <kola/interop/mfem_input.hpp>
#include <memory>

namespace kola::detail::from_mfem {

/// Another space on the mesh of `like`, shared among the ranks if that is.
inline std::unique_ptr<mfem::FiniteElementSpace> space_like(const mfem::FiniteElementSpace& like,
                                                            const mfem::FiniteElementCollection& elements,
                                                            int components = 1) {
#ifdef MFEM_USE_MPI
  if (const auto* shared = dynamic_cast<const mfem::ParFiniteElementSpace*>(&like))
    return std::make_unique<mfem::ParFiniteElementSpace>(shared->GetParMesh(), &elements, components,
                                                         mfem::Ordering::byVDIM);
#endif
  return std::make_unique<mfem::FiniteElementSpace>(like.GetMesh(), &elements, components, mfem::Ordering::byVDIM);
}

/// Between true unknowns. `Interpolator` is one of MFEM's.
template <class Interpolator>
Rows interpolation(const mfem::FiniteElementSpace& from, const mfem::FiniteElementSpace& to) {
  auto* domain = const_cast<mfem::FiniteElementSpace*>(&from);
  auto* range = const_cast<mfem::FiniteElementSpace*>(&to);
  const auto assemble = [](auto& form) {
    form.AddDomainInterpolator(new Interpolator);
    form.Assemble();
    form.Finalize();
  };
#ifdef MFEM_USE_MPI
  if (auto* shared = dynamic_cast<mfem::ParFiniteElementSpace*>(range)) {
    mfem::ParDiscreteLinearOperator form(static_cast<mfem::ParFiniteElementSpace*>(domain), shared);
    assemble(form);
    return Rows(*std::unique_ptr<mfem::HypreParMatrix>(form.ParallelAssemble()));
  }
#endif
  mfem::DiscreteLinearOperator form(domain, range);
  assemble(form);
  std::unique_ptr<mfem::SparseMatrix> matrix(form.LoseMat());
  if (const mfem::SparseMatrix* restriction = to.GetConformingRestriction())
    matrix.reset(mfem::Mult(*restriction, *matrix));
  if (const mfem::SparseMatrix* prolongation = from.GetConformingProlongation())
    matrix.reset(mfem::Mult(*matrix, *prolongation));
  return Rows(*matrix);
}

inline bool has_edges(const mfem::FiniteElementSpace& space) {
  const int dimension = space.GetMesh()->Dimension();
  return dynamic_cast<const mfem::ND_FECollection*>(space.FEColl()) != nullptr && dimension > 1 &&
         dimension == space.GetMesh()->SpaceDimension();
}

inline bool has_faces(const mfem::FiniteElementSpace& space) {
  return dynamic_cast<const mfem::RT_FECollection*>(space.FEColl()) != nullptr && space.GetMesh()->Dimension() == 3;
}

}  // namespace kola::detail::from_mfem

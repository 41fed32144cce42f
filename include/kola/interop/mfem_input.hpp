// MFEM's matrices and finite-element spaces, as the arrays that kola::c takes.
#pragma once

#include <cstdint>
#include <mfem.hpp>
#include <vector>

namespace kola::detail::from_mfem {

/// This rank's rows, with global columns.
struct Rows {
  explicit Rows(const mfem::SparseMatrix& A) : width(A.Width()) {
    MFEM_VERIFY(A.Finalized(), "Kola needs a finalised matrix. Call Finalize first.");
    offsets.assign(A.HostReadI(), A.HostReadI() + A.Height() + 1);
    columns.assign(A.HostReadJ(), A.HostReadJ() + offsets.back());
    values.assign(A.HostReadData(), A.HostReadData() + offsets.back());
  }

#ifdef MFEM_USE_MPI
  explicit Rows(const mfem::HypreParMatrix& A) : width(A.Width()), offsets{0} {
    A.HostRead();
    const hypre_ParCSRMatrix* blocks = A;
    const auto add = [&](const hypre_CSRMatrix* block, int row, const auto& global_column) {
      for (HYPRE_Int k = block->i[row]; k < block->i[row + 1]; ++k) {
        columns.push_back(global_column(block->j[k]));
        values.push_back(block->data[k]);
      }
    };
    for (int row = 0; row < A.Height(); ++row) {
      add(blocks->diag, row, [&](HYPRE_Int column) { return blocks->first_col_diag + column; });
      if (blocks->offd->num_cols > 0)
        add(blocks->offd, row, [&](HYPRE_Int column) { return blocks->col_map_offd[column]; });
      offsets.push_back(static_cast<std::int64_t>(columns.size()));
    }
    A.HypreRead();
  }
#endif

  Rows() = default;

  int width = 0;  ///< This rank's share of the columns.
  std::vector<std::int64_t> offsets;
  std::vector<std::int64_t> columns;
  std::vector<mfem::real_t> values;
};

/// Whether each unknown of the space is a component's value at a point, or a coefficient that belongs to one.
inline bool has_points(const mfem::FiniteElementSpace& space) {
  const int continuity = space.FEColl()->GetContType();
  return space.GetNURBSext() == nullptr &&
         space.FEColl()->GetRangeType(space.GetMesh()->Dimension()) == mfem::FiniteElement::SCALAR &&
         (continuity == mfem::FiniteElementCollection::CONTINUOUS ||
          continuity == mfem::FiniteElementCollection::DISCONTINUOUS);
}

/// The component of each true unknown.
inline std::vector<std::int32_t> components_of(const mfem::FiniteElementSpace& space) {
  std::vector<std::int32_t> components(space.GetTrueVSize());
  const int nodes = space.GetTrueVSize() / space.GetVDim();
  for (int row = 0; row < space.GetTrueVSize(); ++row)
    components[row] = space.GetOrdering() == mfem::Ordering::byNODES ? row / nodes : row % space.GetVDim();
  return components;
}

/// The point of each true unknown, one after another.
inline std::vector<double> points_of(const mfem::FiniteElementSpace& space) {
  const int dimension = space.GetMesh()->SpaceDimension();
  mfem::DenseMatrix all(space.GetVSize(), dimension);
  mfem::DenseMatrix of_element;
  mfem::Array<int> unknowns;
  for (int element = 0; element < space.GetNE(); ++element) {
    space.GetElementVDofs(element, unknowns);
    space.GetElementTransformation(element)->Transform(space.GetFE(element)->GetNodes(), of_element);
    for (int k = 0; k < unknowns.Size(); ++k)
      for (int axis = 0; axis < dimension; ++axis)
        all(mfem::FiniteElementSpace::DecodeDof(unknowns[k]), axis) = of_element(axis, k % of_element.Width());
  }
  // Each row of the restriction picks one unknown.
  const mfem::SparseMatrix* restriction = space.GetRestrictionMatrix();
  std::vector<double> points;
  for (int row = 0; row < space.GetTrueVSize(); ++row) {
    const int unknown = restriction != nullptr ? restriction->HostReadJ()[restriction->HostReadI()[row]] : row;
    for (int axis = 0; axis < dimension; ++axis) points.push_back(all(unknown, axis));
  }
  return points;
}

}  // namespace kola::detail::from_mfem

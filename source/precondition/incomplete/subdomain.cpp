// Additive Schwarz, M⁻¹ = Σₚ Rₚᵀ Aₚ⁻¹ Rₚ, where Rₚ picks the rows of rank p and its overlap (Saad, Iterative Methods
// for Sparse Linear Systems, section 14.3).
#include "precondition/incomplete/subdomain.hpp"

#include <algorithm>

#include "base/instantiate.hpp"
#include "sparse/ghost_rows.hpp"
#include "sparse/local_block.hpp"
#include "vector/vector_kernels.hpp"

namespace kola::detail {
namespace {

/// The matrix, with the columns of all these rows as its ghosts.
template <class Scalar>
BlockMatrix<Scalar> with_columns_of(const BlockMatrix<Scalar>& matrix, const Partition& rows) {
  BlockMatrix<Scalar> wider(matrix.context());
  wider.shape_like(matrix);
  wider.ghosts = rows.ghost_indices();
  wider.graph = matrix.graph;
  wider.values = matrix.values.share();
  return wider;
}

/// The matrix's rows, with so many layers of neighbours as ghosts.
template <class Scalar>
Partition grow_overlap(const BlockMatrix<Scalar>& matrix, int layers) {
  Partition rows = matrix.range.with_ghosts(matrix.ghosts);
  for (int layer = 1; layer < layers; ++layer)
    rows = rows.with_ghosts(fetch_rows(with_columns_of(matrix, rows), rows.ghosts()->route).ghosts);
  return rows;
}

template <class Scalar>
void find_weights(const Partition& rows, Exchange<Scalar>& halo, Scalar* weights) {
  const Index owned = rows.locally_owned_size();
  fill<Scalar>(rows.context(), weights, owned + rows.n_ghosts(), 1);
  halo.add_back(weights + owned, weights);
  for_each(
      rows.context(), "kola::Subdomain::weigh", owned,
      KOLA_LAMBDA(Offset i) { weights[i] = static_cast<RealOf<Scalar>>(1 / std::sqrt(real_part(weights[i]))); });
}

}  // namespace

template <class Scalar>
Subdomain<Scalar>::Subdomain(const BlockMatrix<Scalar>& matrix, int layers)
    : rows_(grow_overlap(matrix, layers)), matrix_(matrix.context()), halo_(rows_.ghosts()->route) {
  matrix_.shape_like(with_columns_of(matrix, rows_));
  collectively(matrix.ranks(), [&] {
    for (Array<Scalar>* array : {&diagonal_, &weights_, &argument_, &result_})
      *array = Array<Scalar>(matrix.context(), matrix_.all_columns());
  });
  find_weights(rows_, halo_, weights_.data());
}

template <class Scalar>
void Subdomain<Scalar>::update(const BlockMatrix<Scalar>& matrix, const Scalar* own_diagonal) {
  const BlockMatrix<Scalar> all = with_ghost_rows(with_columns_of(matrix, rows_), rows_.ghosts()->route);
  collectively(matrix.ranks(), [&] { cut_block(matrix_, all.rows(), {all.graph.rows, nullptr, 0, all.graph.rows}); });
  extend(diagonal_.data(), own_diagonal);
}

template <class Scalar>
void Subdomain<Scalar>::extend(Scalar* extended, const Scalar* own) {
  halo_.forward(own, extended + rows_.locally_owned_size(), [&] { VectorKernels<Scalar>(rows_).copy(extended, own); });
}

template <class Scalar>
void Subdomain<Scalar>::apply_symmetric(Scalar* z, const Scalar* r, const Solve& solve) {
  const VectorKernels<Scalar> kernels(rows_);
  const Index owned = rows_.locally_owned_size();
  kernels.multiply(argument_.data(), weights_.data(), r);
  halo_.forward(argument_.data(), argument_.data() + owned);
  solve(result_.data(), argument_.data());
  halo_.add_back(result_.data() + owned, result_.data());
  kernels.multiply(z, weights_.data(), result_.data());
}

template <class Scalar>
void Subdomain<Scalar>::apply_restricted(Scalar* z, const Scalar* r, bool transposed, const Solve& solve) {
  const VectorKernels<Scalar> kernels(rows_);
  const Index owned = rows_.locally_owned_size();
  if (transposed) {
    kernels.copy(argument_.data(), r);
    fill<Scalar>(rows_.context(), argument_.data() + owned, rows_.n_ghosts(), 0);
  } else {
    extend(argument_.data(), r);
  }
  solve(result_.data(), argument_.data());
  kernels.copy(z, result_.data());
  if (transposed) halo_.add_back(result_.data() + owned, z);
}

KOLA_INSTANTIATE(Subdomain);

}  // namespace kola::detail

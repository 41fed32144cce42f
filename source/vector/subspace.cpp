#include "vector/subspace.hpp"

#include "base/instantiate.hpp"
#include "vector/vector_kernels.hpp"

namespace kola::detail {

template <class Scalar>
Subspace<Scalar>::Subspace(const Partition& partition, const std::vector<Vector<Scalar>>& vectors)
    : partition_(partition),
      basis_(made_collectively(partition.communicator(),
                               [&] { return Basis<Scalar>(partition, static_cast<int>(vectors.size())); })),
      coefficients_(made_collectively(partition.communicator(),
                                      [&] { return Array<Wide<Scalar>>(partition.context(), vectors.size()); })) {
  const VectorKernels<Scalar> kernels(partition);
  for (const Vector<Scalar>& vector : vectors) {
    require_partition(vector, partition, "a null vector");
    const InOrder order(partition.context(), vector.context());
    kernels.require_finite(vector.data(), "a null vector");
    Scalar* next = basis_[dimension_];
    kernels.scale(next, normalizer(kernels.largest(vector.data())), vector.data());
    const double whole = kernels.norm(next);
    remove_from(next);
    remove_from(next);
    const double rest = kernels.norm(next);
    if (rest <= 100 * epsilon<Scalar> * whole) continue;
    kernels.scale(next, 1 / rest, next);
    ++dimension_;
  }
}

template <class Scalar>
void Subspace<Scalar>::remove_from(Scalar* v) const {
  if (dimension_ == 0) return;
  basis_.project(v, dimension_, coefficients_.data());
  const auto part = basis_.combine(coefficients_.data(), dimension_);
  for_each(
      partition_.context(), "kola::Nullspace::remove", partition_.locally_owned_size(),
      KOLA_LAMBDA(Offset i) { v[i] -= part[i]; });
}

template <class Scalar>
std::shared_ptr<const Subspace<Scalar>> Subspace<Scalar>::conjugated() const {
  std::vector<Vector<Scalar>> vectors;
  for (int j = 0; j < dimension_; ++j)
    VectorKernels<Scalar>(partition_).copy_conjugate(vectors.emplace_back(partition_).data(), basis_[j]);
  return std::make_shared<const Subspace>(partition_, vectors);
}

KOLA_INSTANTIATE(Subspace);

}  // namespace kola::detail

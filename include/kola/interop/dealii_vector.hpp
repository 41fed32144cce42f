// Lets deal.II's SolverCG, SolverGMRES and SolverBicgstab work on Kola's vectors, with Kola's matrices and
// preconditioners. Link kola::kola, built with the Kokkos that deal.II uses.
#pragma once

#include <deal.II/base/config.h>

#ifdef DEAL_II_FEATURE_KOKKOS_BUNDLED_CONFIGURED
#error "This deal.II holds a Kokkos of its own, and two in one program crash. Use kola/interop/dealii.hpp and kola::c."
#endif

#include <deal.II/base/mpi.h>
#include <deal.II/lac/vector.h>
#include <deal.II/lac/vector_memory.h>

#include <kola/algebra/sparse_matrix.hpp>
#include <kola/base/error.hpp>
#include <kola/interop/dealii_rows.hpp>
#include <memory>
#include <vector>

namespace dealii {

/// Each solver keeps its own spare vectors. deal.II's pool is static, and would free them after Kokkos::finalize.
template <class Scalar>
class GrowingVectorMemory<kola::Vector<Scalar>> : public VectorMemory<kola::Vector<Scalar>> {
 public:
  kola::Vector<Scalar>* alloc() override {
    if (spare_.empty()) return all_.emplace_back(std::make_unique<kola::Vector<Scalar>>()).get();
    kola::Vector<Scalar>* vector = spare_.back();
    spare_.pop_back();
    return vector;
  }

  void free(const kola::Vector<Scalar>* const vector) override {
    spare_.push_back(const_cast<kola::Vector<Scalar>*>(vector));
  }

  static void release_unused_memory() {}

 private:
  std::vector<std::unique_ptr<kola::Vector<Scalar>>> all_;
  std::vector<kola::Vector<Scalar>*> spare_;
};

}  // namespace dealii

namespace kola::deal_ii::detail::mpi {

// Without MPI, deal.II declares stand-ins for these names: globally, or since 9.7 in its own namespace.
using namespace dealii;
using Handle = MPI_Comm;

inline Handle handle_of([[maybe_unused]] const Communicator& ranks) {
  Handle handle = MPI_COMM_SELF;
#ifdef DEAL_II_WITH_MPI
  ranks.copy_handle(&handle);
#endif
  return handle;
}

}  // namespace kola::deal_ii::detail::mpi

/// For Vector::get_mpi_communicator, which deal.II's concept of a vector demands.
template <class Deferred>
struct kola::detail::MpiHandle {
  static deal_ii::detail::mpi::Handle of(const Communicator& ranks) { return deal_ii::detail::mpi::handle_of(ranks); }
};

namespace kola::deal_ii {

template <class Number>
SparseMatrix<Number> to_device(const dealii::SparseMatrix<Number>& A, const Context& context = {}) {
  const detail::CompressedRows<Number> rows(A);
  return SparseMatrix<Number>(A.m(), A.n(), rows.offsets, rows.columns, rows.values, context);
}

/// Gives `A`, which to_device made, the values of a matrix with the same pattern.
/// @throws UsageError if the sizes differ; InputError if the numbers of entries do, or a value is not finite.
template <class Number>
void update_values(SparseMatrix<Number>& A, const dealii::SparseMatrix<Number>& source) {
  if (A.m() != static_cast<GlobalIndex>(source.m()) || A.n() != static_cast<GlobalIndex>(source.n()))
    throw UsageError("the matrix is ", A.m(), " by ", A.n(), ", but deal.II's is ", source.m(), " by ", source.n(),
                     ". For a new pattern, call to_device again.");
  A.update_values(detail::CompressedRows<Number>(source).values);
}

template <class Number>
Vector<Number> to_device(const dealii::Vector<Number>& x, const Context& context = {}) {
  return Vector<Number>(InputValues<Number>(x.data(), x.size()), context);
}

template <class Number>
dealii::Vector<Number> to_host(const Vector<Number>& x) {
  dealii::Vector<Number> copy(x.locally_owned_size());
  x.copy_to(copy.data(), copy.size());
  return copy;
}

}  // namespace kola::deal_ii

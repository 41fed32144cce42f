// A problem in hypre's own storage, and scoped owners for hypre's handles.
#pragma once

#include <HYPRE.h>
#include <HYPRE_parcsr_ls.h>

#include <kola/gallery/gallery.hpp>
#include <memory>
#include <type_traits>
#include <vector>

namespace kola::benchmark {

template <class Handle>
using HypreOwner = std::unique_ptr<std::remove_pointer_t<Handle>, HYPRE_Int (*)(Handle)>;

/// Runs hypre while it lives.
struct HypreLibrary {
  HypreLibrary();
  HypreLibrary(const HypreLibrary&) = delete;
  HypreLibrary& operator=(const HypreLibrary&) = delete;
  ~HypreLibrary();
};

/// A, b and x over MPI_COMM_WORLD, of which each rank gives its part. Only one may live at a time.
class HypreSystem {
 public:
  /// Collective. @throws SetupError if hypre refuses the arrays.
  explicit HypreSystem(const gallery::Problem& part);

  HYPRE_ParCSRMatrix matrix() const;
  HYPRE_ParVector rhs() const;
  HYPRE_ParVector solution() const;

  /// Writes this rank's entries of x to host memory.
  void copy_solution(double* to) const;

 private:
  HypreLibrary library_;
  std::vector<HYPRE_BigInt> rows_;
  HypreOwner<HYPRE_IJMatrix> matrix_;
  HypreOwner<HYPRE_IJVector> rhs_;
  HypreOwner<HYPRE_IJVector> solution_;
};

}  // namespace kola::benchmark

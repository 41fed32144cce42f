#include <KokkosSparse_CrsMatrix.hpp>
#include <KokkosSparse_spmv.hpp>

#include "benchmark.hpp"

namespace kola::benchmark {

Multiplier kokkos_kernels_multiplier() {
  using Matrix = KokkosSparse::CrsMatrix<double, Index, Kokkos::Device<ExecutionSpace, MemorySpace>, void, Offset>;
  return {"Kokkos Kernels",
          [](const System& system, const Vector<double>& x, Vector<double>& y) -> std::function<void()> {
            const Matrix matrix("matrix", system.rows, system.rows, system.values.size(), system.values, system.offsets,
                                system.columns);
            return [matrix, &x, &y] { KokkosSparse::spmv("N", 1.0, matrix, x.view(), 0.0, y.view()); };
          }};
}

}  // namespace kola::benchmark

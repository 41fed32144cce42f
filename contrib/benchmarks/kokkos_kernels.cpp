#include <KokkosSparse_spmv.hpp>
#include <kola/interop/kokkos_kernels.hpp>

#include "benchmark.hpp"

namespace kola::benchmark {

double time_kokkos_kernels_product(const System& system, const Vector<double>& x, Vector<double>& y) {
  const CrsMatrix<double> matrix("matrix", system.rows, system.rows, system.values.size(), system.values,
                                 system.offsets, system.columns);
  return typical_seconds(system.team, [&] { KokkosSparse::spmv("N", 1.0, matrix, x.view(), 0.0, y.view()); });
}

}  // namespace kola::benchmark

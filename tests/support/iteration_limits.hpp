// Limits on iteration counts, close enough to the measured ones that a weaker method fails.
#pragma once

#include <Kokkos_Core.hpp>
#include <algorithm>
#include <kola/base/config.hpp>

namespace kola::test {

/// The most iterations seen with the algorithms of one CPU thread, and with those of KOLA_GPU_PATHS.
struct Measured {
  int on_cpu;
  int on_gpu;
};

/// A fifth more than was measured, and at least one more. CPU threads mix the two sets of algorithms.
inline int limit_for(Measured measured) {
  int count = KOLA_GPU_PATHS != 0 ? measured.on_gpu : measured.on_cpu;
  if (KOLA_GPU_PATHS == 0 && Kokkos::DefaultExecutionSpace().concurrency() > 1)
    count = std::max(measured.on_cpu, measured.on_gpu);
  return count + std::max(count / 5, 1);
}

}  // namespace kola::test

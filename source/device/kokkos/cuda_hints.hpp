// Two hints that make up for costs in Kokkos's CUDA back end. They change no result, and do nothing elsewhere.
#pragma once

#include "device/macros.hpp"

#if KOLA_WITH_CUDA
#include "cuda/check.hpp"
#endif

namespace kola::detail::plain {

/// Each barrier and reduction over vector lanes finds its lane mask by two divisions, on a branch that nvcc does not
/// hoist them from. Once the same quotient is computed ahead of them all, nvcc reuses it.
KOLA_DEVICE void hoist_lane_mask() {
#ifdef __CUDA_ARCH__
  asm volatile("" ::"r"(threadIdx.y % (Kokkos::Impl::CudaTraits::WarpSize / blockDim.x)));
#endif
}

/// At a team kernel's first launch, Kokkos 3 gives nearly all of the L1 cache to its scratch memory, which starves the
/// gathers of a sparse product. This leaves the split to the driver again, as Kokkos 4 does.
template <class Policy, class Kernel>
void restore_cache_split(const Policy& /*policy*/, const Kernel& /*kernel*/) {
#if KOLA_WITH_CUDA && KOKKOS_VERSION < 40000
  using Launch =
      Kokkos::Impl::CudaParallelLaunch<Kokkos::Impl::ParallelFor<Kernel, Policy>, typename Policy::launch_bounds>;
  if constexpr (!std::is_integral_v<typename Policy::member_type>) {
    [[maybe_unused]] static const bool restored =
        succeeded(cudaFuncSetCacheConfig(Launch::get_kernel_func(), cudaFuncCachePreferNone));
  }
#endif
}

}  // namespace kola::detail::plain

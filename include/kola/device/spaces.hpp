// The Kokkos spaces of this build.
#pragma once

#include <Kokkos_Core.hpp>
#include <kola/base/config.hpp>
#include <type_traits>

namespace kola {

using ExecutionSpace = Kokkos::DefaultExecutionSpace;
using MemorySpace = ExecutionSpace::memory_space;

// Host memory that kernels can write.
#if KOLA_WITH_CUDA
using PinnedSpace = Kokkos::CudaHostPinnedSpace;
#elif KOLA_ON_GPU
using PinnedSpace = Kokkos::SharedHostPinnedSpace;
#else
using PinnedSpace = Kokkos::HostSpace;
#endif

/// A contiguous array where kernels run.
template <class T>
using View = Kokkos::View<T*, MemorySpace>;

namespace detail {

/// Whether a View type has rank 1 and stride 1, which is all that Kola reads in place.
template <class AnyView>
inline constexpr bool is_plain_view = std::is_same_v<typename AnyView::data_type, typename AnyView::value_type*> &&
                                      !std::is_same_v<typename AnyView::array_layout, Kokkos::LayoutStride>;

}  // namespace detail

}  // namespace kola

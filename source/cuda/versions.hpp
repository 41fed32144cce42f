// What differs between versions of CUDA's runtime, and of Kokkos's use of it.
#pragma once

#include <cuda_runtime.h>

#include <kola/device/spaces.hpp>

namespace kola::detail {

/// Whether Views come from cudaMalloc, and not from cudaMallocAsync, as by default in Kokkos 4.2 to 4.4, or from
/// managed memory. CUDA IPC, by which MPI reaches a machine's other GPUs, takes nothing else.
#if defined(KOKKOS_ENABLE_IMPL_CUDA_MALLOC_ASYNC) || defined(KOKKOS_ENABLE_IMPL_CUDA_UNIFIED_MEMORY)
inline constexpr bool views_allow_ipc = false;
#else
inline constexpr bool views_allow_ipc = std::is_same_v<MemorySpace, Kokkos::CudaSpace>;
#endif

inline cudaError_t add_dependency(cudaGraph_t graph, cudaGraphNode_t from, cudaGraphNode_t to) {
#if CUDART_VERSION >= 13000
  return cudaGraphAddDependencies(graph, &from, &to, nullptr, 1);
#else
  return cudaGraphAddDependencies(graph, &from, &to, 1);
#endif
}

/// Lets kernel `to` be scheduled while kernel `from` still runs. Graphs can express that since CUDA 12.3.
inline cudaError_t add_programmatic_dependency(cudaGraph_t graph, cudaGraphNode_t from, cudaGraphNode_t to) {
#if CUDART_VERSION >= 12030
  cudaGraphEdgeData edge{};
  edge.from_port = cudaGraphKernelNodePortProgrammatic;
  edge.type = cudaGraphDependencyTypeProgrammatic;
#endif
#if CUDART_VERSION >= 13000
  return cudaGraphAddDependencies(graph, &from, &to, &edge, 1);
#elif CUDART_VERSION >= 12030
  return cudaGraphAddDependencies_v2(graph, &from, &to, &edge, 1);
#else
  return add_dependency(graph, from, to);
#endif
}

}  // namespace kola::detail

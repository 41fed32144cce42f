// What differs between versions of CUDA's runtime.
#pragma once

#include <cuda_runtime.h>

namespace kola::detail {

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

#pragma once

#include "cuda/check.hpp"

namespace kola::detail {

using OwnedGraph = Owned<cudaGraph_t, cudaGraphDestroy>;
using OwnedExecutable = Owned<cudaGraphExec_t, cudaGraphExecDestroy>;

/// While it lives, the kernels and copies that this thread gives a context become a chain of graph nodes, and do not
/// run. It adds the nodes itself. A stream capture would be spoilt by any thread that synchronises the device, as
/// Kokkos does for each new View, and would make that thread's call fail too.
///
/// Any other work interrupts it: the chain so far is queued, and all that follows goes to the stream as usual.
class Recorder {
 public:
  explicit Recorder(const Context& context);
  Recorder(const Recorder&) = delete;
  Recorder& operator=(const Recorder&) = delete;
  ~Recorder();

  /// The recorder that takes this thread's work on `context`, or null.
  static Recorder* of(const Context& context);

  /// Interrupts this thread's recorder, if it has one.
  static void interrupt();

  /// False if the node was not added. A kernel that `may_overlap` must wait for the last one itself.
  bool add_kernel(const cudaKernelNodeParams& kernel, bool may_overlap);
  bool add_copy(void* to, const void* from, std::size_t bytes);

  /// The chain, or null after an interruption or if none could be started.
  cudaGraph_t graph() const { return graph_.get(); }

 private:
  void append(cudaGraphNode_t node, bool may_overlap);

  const Context& context_;
  OwnedGraph graph_;
  cudaGraphNode_t last_ = nullptr;
  bool last_may_overlap_ = false;
};

}  // namespace kola::detail

#include "cuda/recorder.hpp"

#include "cuda/versions.hpp"

namespace kola::detail {
namespace {

thread_local Recorder* active_recorder = nullptr;

}  // namespace

Recorder::Recorder(const Context& context) : context_(context) {
  interrupt();
  cudaGraph_t graph = nullptr;
  if (!succeeded(cudaGraphCreate(&graph, 0))) return;
  graph_.reset(graph);
  active_recorder = this;
}

Recorder::~Recorder() { active_recorder = nullptr; }

Recorder* Recorder::of(const Context& context) {
  return active_recorder != nullptr && active_recorder->context_ == context ? active_recorder : nullptr;
}

void Recorder::interrupt() {
  if (active_recorder == nullptr) return;
  Recorder& recorder = *std::exchange(active_recorder, nullptr);
  const OwnedGraph so_far = std::move(recorder.graph_);
  if (recorder.last_ == nullptr) return;
  cudaGraphExec_t executable = nullptr;
  check(cudaGraphInstantiate(&executable, so_far.get()), "building a graph");
  const OwnedExecutable owner(executable);  // CUDA frees it once it has run
  check(cudaGraphLaunch(executable, stream_of(recorder.context_)), "launching a graph");
}

bool Recorder::add_kernel(const cudaKernelNodeParams& kernel, bool may_overlap) {
  cudaGraphNode_t node = nullptr;
  if (!succeeded(cudaGraphAddKernelNode(&node, graph(), nullptr, 0, &kernel))) return false;
  append(node, may_overlap);
  return true;
}

bool Recorder::add_copy(void* to, const void* from, std::size_t bytes) {
  cudaGraphNode_t node = nullptr;
  if (!succeeded(cudaGraphAddMemcpyNode1D(&node, graph(), nullptr, 0, to, from, bytes, cudaMemcpyDefault)))
    return false;
  append(node, /*may_overlap=*/false);
  return true;
}

void Recorder::append(cudaGraphNode_t node, bool may_overlap) {
  // A driver that is older than the toolkit may refuse the overlap.
  const bool overlaps =
      may_overlap && last_may_overlap_ && succeeded(add_programmatic_dependency(graph(), last_, node));
  if (!overlaps && last_ != nullptr) check(add_dependency(graph(), last_, node), "recording a graph");
  last_ = node;
  last_may_overlap_ = may_overlap;
}

}  // namespace kola::detail

#include "cuda/check.hpp"
#include "device/runtime.hpp"

namespace kola::detail {
namespace {

using OwnedGraph = Owned<cudaGraph_t, cudaGraphDestroy>;

/// Records on a stream of its own, since the context's may be the null stream, which cannot be captured.
OwnedGraph record(const Context& context, cudaStream_t stream, const std::function<void()>& launches) {
  cudaGraph_t graph = nullptr;
  const auto stop = [&] {
    context.state().recording_stream = nullptr;
    return cudaStreamEndCapture(stream, &graph);
  };
  check(cudaStreamBeginCapture(stream, cudaStreamCaptureModeRelaxed), "starting to record a graph");
  context.state().recording_stream = stream;
  try {
    launches();
  } catch (...) {
    if (stop() == cudaSuccess) OwnedGraph{graph}.reset();
    throw;
  }
  check(stop(), "recording a graph");
  return OwnedGraph(graph);
}

}  // namespace

struct Replay::Recording {
  OwnedStream stream;
  Owned<cudaGraphExec_t, cudaGraphExecDestroy> executable;
  bool allowed = false;
  int runs = 0;

  /// Patching the last graph's arguments is cheaper than building another, but needs the same shape.
  void load(cudaGraph_t graph) {
    cudaGraphExecUpdateResultInfo outcome{};
    if (executable && cudaGraphExecUpdate(executable.get(), graph, &outcome) == cudaSuccess) return;
    cudaGetLastError();
    cudaGraphExec_t built = nullptr;
    check(cudaGraphInstantiate(&built, graph), "building a graph");
    executable.reset(built);
  }
};

Replay::Replay() : recording_(std::make_unique<Recording>()) {}
Replay::~Replay() = default;

void Replay::reset(bool allowed) {
  // A Kokkos tool must hear of every kernel, and fences around each.
  recording_->allowed = allowed && !Kokkos::Profiling::profileLibraryLoaded();
  recording_->runs = 0;
}

void Replay::run(const Context& context, const std::function<void()>& launches) {
  Recording& recording = *recording_;
  if (!recording.allowed) return launches();
  if (recording.runs == 0) {
    recording.runs = 1;
    return launches();
  }
  if (recording.runs == 1) {
    if (!recording.stream) recording.stream = make_stream();
    recording.load(record(context, recording.stream.get(), launches).get());
    recording.runs = 2;
  }
  check(cudaGraphLaunch(recording.executable.get(), stream_of(context)), "replaying a graph");
}

}  // namespace kola::detail

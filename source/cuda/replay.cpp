#include "cuda/recorder.hpp"
#include "device/runtime.hpp"

namespace kola::detail {

struct Replay::Recording {
  OwnedExecutable executable;
  bool allowed = false;
  int runs = 0;

  /// Patching the last graph's arguments is cheaper than building another, but needs the same shape.
  bool load(cudaGraph_t graph) {
    cudaGraphExecUpdateResultInfo outcome{};
    if (executable && succeeded(cudaGraphExecUpdate(executable.get(), graph, &outcome))) return true;
    cudaGraphExec_t built = nullptr;
    if (!succeeded(cudaGraphInstantiate(&built, graph))) return false;
    executable.reset(built);
    return true;
  }

  /// False if no graph came of it, and then the launches have been queued.
  bool record(const Context& context, const std::function<void()>& launches) {
    {
      const Recorder recorder(context);
      launches();
      if (recorder.graph() == nullptr) return false;
      if (load(recorder.graph())) return true;
    }
    launches();
    return false;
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
  const DeviceScope device;
  if (recording.runs == 1) {
    recording.allowed = recording.record(context, launches);
    if (!recording.allowed) return;
    recording.runs = 2;
  }
  check(cudaGraphLaunch(recording.executable.get(), stream_of(context)), "replaying a graph");
}

}  // namespace kola::detail

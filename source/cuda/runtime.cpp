// Events, copies and launches in native CUDA.
#include "device/runtime.hpp"

#include <kola/base/error.hpp>
#include <kola/device/event.hpp>

#include "cuda/launch.hpp"
#include "cuda/recorder.hpp"

namespace kola {

struct Event::Handle {
  detail::OwnedEvent event;
};

Event::Event() = default;
Event::Event(Event&&) noexcept = default;
Event& Event::operator=(Event&&) noexcept = default;
Event::~Event() = default;

void Event::record(const Context& context) {
  const detail::DeviceScope device;
  if (!handle_) handle_ = std::make_unique<Handle>(Handle{detail::make_event()});
  detail::check(cudaEventRecord(handle_->event.get(), detail::stream_of(context)), "recording an event");
}

void Event::make_wait(const Context& context) const {
  if (!handle_) return;
  const detail::DeviceScope device;
  detail::check(cudaStreamWaitEvent(detail::stream_of(context), handle_->event.get()), "ordering two streams");
}

bool Event::is_reached() const {
  if (!handle_) return true;
  const detail::DeviceScope device;
  const cudaError_t status = cudaEventQuery(handle_->event.get());
  if (status == cudaErrorNotReady) return false;
  detail::check(status, "querying an event");
  return true;
}

void Event::synchronize() const {
  if (!handle_) return;
  const detail::DeviceScope device;
  detail::check(cudaEventSynchronize(handle_->event.get()), "waiting for an event");
}

namespace detail {
namespace {

int device_attribute(cudaDeviceAttr attribute) {
  int value = 0;
  check(cudaDeviceGetAttribute(&value, attribute, ExecutionSpace().cuda_device()), "querying the device");
  return value;
}

__global__ void probe_kernel() {}

/// Whether the kernels were compiled with the wait in may_start().
bool kernels_can_overlap() {
  cudaFuncAttributes attributes{};
  check(cudaFuncGetAttributes(&attributes, probe_kernel), "loading Kola's kernels");
  return attributes.ptxVersion >= 90;
}

}  // namespace

void clear_bytes(const ExecutionSpace& space, void* memory, std::size_t bytes) {
  const DeviceScope device;
  check(cudaMemsetAsync(memory, 0, bytes, stream_of(space)), "clearing memory");
}

void copy_bytes(const Context& context, void* to, const void* from, std::size_t bytes) {
  if (bytes == 0) return;
  const DeviceScope device;
  Recorder* recorder = Recorder::of(context);
  if (recorder != nullptr && recorder->add_copy(to, from, bytes)) return;
  check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, stream_of(context)), "copying memory");
}

void prefer_cache(const void* kernel, bool uses_scratch) {
  const DeviceScope device;
  const int percent_shared = uses_scratch ? 70 : 7;  // the latter for the kilobyte that each resident block reserves
  check(cudaFuncSetAttribute(kernel, cudaFuncAttributePreferredSharedMemoryCarveout, percent_shared),
        "configuring a kernel");
}

int resident_blocks(const void* kernel, int threads) {
  const DeviceScope device;
  int per_multiprocessor = 0;
  check(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&per_multiprocessor, kernel, threads, 0), "sizing a launch");
  return per_multiprocessor * device_attribute(cudaDevAttrMultiProcessorCount);
}

void launch_kernel(const Context& context, const char* label, const void* kernel, const LaunchShape& shape,
                   void** arguments) {
  if (shape.blocks == 0) return;
  const DeviceScope device;
  static const bool can_overlap = kernels_can_overlap();
  const dim3 blocks(static_cast<unsigned>(shape.blocks));
  const dim3 threads(shape.threads);
  if (Recorder* recorder = Recorder::of(context)) {
    cudaKernelNodeParams node{};
    node.func = const_cast<void*>(kernel);
    node.gridDim = blocks;
    node.blockDim = threads;
    node.sharedMemBytes = static_cast<unsigned>(shape.shared_bytes);
    node.kernelParams = arguments;
    if (recorder->add_kernel(node, can_overlap)) return;
  }

  cudaLaunchAttribute overlap{};
  overlap.id = cudaLaunchAttributeProgrammaticStreamSerialization;
  overlap.val.programmaticStreamSerializationAllowed = 1;
  const cudaLaunchConfig_t configuration{
      blocks, threads, shape.shared_bytes, stream_of(context), &overlap, can_overlap ? 1U : 0U};

  const bool observed = Kokkos::Profiling::profileLibraryLoaded();
  std::uint64_t id = 0;
  if (observed)
    Kokkos::Profiling::beginParallelFor(label, Kokkos::Profiling::Experimental::device_id(context.execution_space()),
                                        &id);
  const cudaError_t status = cudaLaunchKernelExC(&configuration, kernel, arguments);
  if (observed) Kokkos::Profiling::endParallelFor(id);
  if (status != cudaSuccess) check(status, join("launching ", label).c_str());
}

}  // namespace detail
}  // namespace kola

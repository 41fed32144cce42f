// Streams, copies, events and launches on CUDA.
#include "device/runtime.hpp"

#include <kola/base/error.hpp>
#include <kola/base/short_vectors.hpp>
#include <kola/device/event.hpp>

#include "cuda/launch.hpp"
#include "cuda/recorder.hpp"
#include "cuda/versions.hpp"

namespace kola {

static_assert(sizeof(Float2) == sizeof(float2) && alignof(Float2) == alignof(float2));
static_assert(sizeof(Float3) == sizeof(float3) && alignof(Float3) == alignof(float3));
static_assert(sizeof(Float4) == sizeof(float4) && alignof(Float4) == alignof(float4));

int Context::device_count() {
  int count = 0;
  detail::check(cudaGetDeviceCount(&count), "counting the GPUs");
  return count;
}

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

void check(cudaError_t status, const char* action) {
  if (status == cudaSuccess) return;
  cudaGetLastError();  // reported here, so not again by the next unrelated call
  if (status == cudaErrorMemoryAllocation) throw OutOfMemory("out of device memory while ", action, ".");
  throw DeviceError("CUDA failed while ", action, ": ", cudaGetErrorString(status), ".");
}

cudaStream_t stream_of(const ExecutionSpace& space) {
  Recorder::interrupt();
  return space.cuda_stream();
}

OwnedEvent make_event() {
  cudaEvent_t event = nullptr;
  check(cudaEventCreateWithFlags(&event, cudaEventDisableTiming), "creating an event");
  return OwnedEvent(event);
}

ExecutionSpace new_stream(std::shared_ptr<void>& owner) {
  const DeviceScope device;
  cudaStream_t stream = nullptr;
  check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), "creating a stream");
  owner = Owned<cudaStream_t, cudaStreamDestroy>(stream);
  return space_on(stream);
}

void wait_for(const ExecutionSpace& space) {
  const DeviceScope device;
  check(cudaStreamSynchronize(stream_of(space)), "running kernels");
}

bool is_on_device(const void* memory) {
  const DeviceScope device;
  cudaPointerAttributes attributes{};
  check(cudaPointerGetAttributes(&attributes, memory), "locating an array");
  return attributes.type == cudaMemoryTypeDevice && attributes.device == ExecutionSpace().cuda_device();
}

std::shared_ptr<void> allocate_for_mpi(const Context& context, std::size_t bytes) {
  if (views_allow_ipc || bytes == 0) return borrow(context, bytes);
  void* memory = nullptr;
  const MemoryCharge counted = charge(context, bytes, 1, /*on_device=*/true,
                                      [&] { check(cudaMalloc(&memory, bytes), "allocating for messages"); });
  return {memory, [counted](void* place) {
            const DeviceScope device;
            cudaFree(place);
          }};
}

void forget_failed_allocation() { cudaGetLastError(); }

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

// Streams, errors and kinds of memory on CUDA. Kokkos has no interface for these, so plain Kokkos uses them too.
#include <kola/base/error.hpp>
#include <kola/base/short_vectors.hpp>

#include "cuda/recorder.hpp"
#include "cuda/versions.hpp"
#include "device/array.hpp"

namespace kola {

static_assert(sizeof(Float2) == sizeof(float2) && alignof(Float2) == alignof(float2));
static_assert(sizeof(Float3) == sizeof(float3) && alignof(Float3) == alignof(float3));
static_assert(sizeof(Float4) == sizeof(float4) && alignof(Float4) == alignof(float4));

int Context::device_count() {
  int count = 0;
  detail::check(cudaGetDeviceCount(&count), "counting the GPUs");
  return count;
}

namespace detail {

void check(cudaError_t status, const char* action) {
  if (status == cudaSuccess) return;
  cudaGetLastError();  // reported here, so not again by the next unrelated call
  if (status == cudaErrorMemoryAllocation) throw OutOfMemory("out of device memory while ", action, ".");
  throw DeviceError("CUDA failed while ", action, ": ", cudaGetErrorString(status), ".");
}

cudaStream_t stream_of(const ExecutionSpace& space) {
  if constexpr (has_graphs) Recorder::interrupt();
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

}  // namespace detail
}  // namespace kola

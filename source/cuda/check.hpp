// What the files that call CUDA share. Each call that depends on the current GPU is made within a DeviceScope.
#pragma once

#include <cuda_runtime.h>

#include <kola/device/device_scope.hpp>
#include <memory>
#include <type_traits>

#include "device/context_state.hpp"

namespace kola::detail {

/// @throws OutOfMemory or DeviceError, naming `action`, unless `status` is success.
void check(cudaError_t status, const char* action);

/// For a call whose failure has a fallback, and so must not show in the caller's next cudaGetLastError.
inline bool succeeded(cudaError_t status) {
  if (status != cudaSuccess) cudaGetLastError();
  return status == cudaSuccess;
}

/// The stream, for work that goes straight to it. Asking interrupts a Recorder, whose work must come first.
cudaStream_t stream_of(const ExecutionSpace& space);
inline cudaStream_t stream_of(const Context& context) { return stream_of(context.execution_space()); }

/// A destructor cannot report a failure, and the next checked call sees any that matters.
template <auto destroy>
struct Destroy {
  template <class Handle>
  void operator()(Handle handle) const noexcept {
    const DeviceScope device;
    destroy(handle);
  }
};

/// Owns a vendor's handle.
template <class Handle, auto destroy>
using Owned = std::unique_ptr<std::remove_pointer_t<Handle>, Destroy<destroy>>;

using OwnedEvent = Owned<cudaEvent_t, cudaEventDestroy>;

/// An event on the current GPU, without timing.
OwnedEvent make_event();

}  // namespace kola::detail

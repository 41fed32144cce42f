#pragma once

#include <cuda_runtime.h>

#include <memory>
#include <type_traits>

#include "device/context_state.hpp"

namespace kola::detail {

/// @throws OutOfMemory or DeviceError, naming `action`, unless `status` is success.
void check(cudaError_t status, const char* action);

/// The stream that takes the context's launches now.
inline cudaStream_t stream_of(const Context& context) {
  const ContextState& state = context.state();
  return state.recording_stream != nullptr ? static_cast<cudaStream_t>(state.recording_stream)
                                           : state.space.cuda_stream();
}

/// A destructor cannot report a failure, and the next checked call sees any that matters.
template <auto destroy>
struct Destroy {
  template <class Handle>
  void operator()(Handle handle) const noexcept {
    destroy(handle);
  }
};

/// Owns a vendor's handle.
template <class Handle, auto destroy>
using Owned = std::unique_ptr<std::remove_pointer_t<Handle>, Destroy<destroy>>;

using OwnedStream = Owned<cudaStream_t, cudaStreamDestroy>;

/// A stream on Kokkos's device that does not synchronise with the null stream.
OwnedStream make_stream();

}  // namespace kola::detail

// Kola works on the GPU that Kokkos chose, whichever one the calling thread is on, and leaves the caller's settings
// as they were. It switches by the driver's contexts, since cudaSetDevice cannot go back to none: it would start a
// context on GPU 0 for a thread that never used one.
#include <cuda.h>
#include <dlfcn.h>

#include <algorithm>
#include <kola/base/error.hpp>
#include <map>
#include <vector>

#include "cuda/check.hpp"
#include "device/runtime.hpp"

namespace kola::detail {
namespace {

/// The driver is found at run time, so that a program can start without one and say so.
void* driver_library() {
  static void* const library = dlopen("libcuda.so.1", RTLD_LAZY);
  return library;
}

template <class Function>
Function* driver_function(const char* name) {
  return reinterpret_cast<Function*>(dlsym(driver_library(), name));
}

/// Null if the thread has none.
CUcontext current_context() {
  static const auto get = driver_function<decltype(cuCtxGetCurrent)>("cuCtxGetCurrent");
  CUcontext context = nullptr;
  return get(&context) == CUDA_SUCCESS ? context : nullptr;
}

void make_current(CUcontext context) {
  static const auto set = driver_function<decltype(cuCtxSetCurrent)>("cuCtxSetCurrent");
  set(context);
}

/// Puts back the thread's stack of contexts at its end, unless that was empty. From 4.3 on, Kokkos pushes one for each
/// instance that it makes, and never pops it.
class SavedContextStack {
 public:
  SavedContextStack() : from_top_(pop_all()) { push_saved(); }
  SavedContextStack(const SavedContextStack&) = delete;
  SavedContextStack& operator=(const SavedContextStack&) = delete;

  ~SavedContextStack() {
    if (from_top_.empty()) return;
    pop_all();
    push_saved();
  }

 private:
  static std::vector<CUcontext> pop_all() {
    static const auto pop = driver_function<decltype(cuCtxPopCurrent)>("cuCtxPopCurrent_v2");
    std::vector<CUcontext> contexts;
    for (CUcontext top = nullptr; current_context() != nullptr && pop(&top) == CUDA_SUCCESS;) contexts.push_back(top);
    return contexts;
  }

  void push_saved() const {
    static const auto push = driver_function<decltype(cuCtxPushCurrent)>("cuCtxPushCurrent_v2");
    std::for_each(from_top_.rbegin(), from_top_.rend(), push);
  }

  std::vector<CUcontext> from_top_;
};

CUcontext primary_context(int device) {
  const CUcontext outer = current_context();
  cudaSetDevice(device);
  const CUcontext primary = current_context();
  make_current(outer);
  return primary;
}

int kokkos_device() { return ExecutionSpace().cuda_device(); }

/// Kokkos 3 sets its GPU to favour shared memory whenever it makes an instance, which slows the caller's kernels.
cudaFuncCache cache_preference() {
  cudaFuncCache preference = cudaFuncCachePreferNone;
  check(cudaDeviceGetCacheConfig(&preference), "reading the GPU's settings");
  return preference;
}

void restore_cache_preference(cudaFuncCache preference) {
  if (cache_preference() != preference) check(cudaDeviceSetCacheConfig(preference), "restoring the GPU's settings");
}

/// Of the GPUs that this process has started to use. Asking the others would start them. Changes the current one.
std::map<int, cudaFuncCache> cache_preferences() {
  const auto state_of = driver_function<decltype(cuDevicePrimaryCtxGetState)>("cuDevicePrimaryCtxGetState");
  std::map<int, cudaFuncCache> preferences;
  unsigned flags = 0;
  for (int device = 0, is_active = 0; state_of(device, &flags, &is_active) == CUDA_SUCCESS; ++device)
    if (is_active != 0 && succeeded(cudaSetDevice(device))) preferences[device] = cache_preference();
  return preferences;
}

/// An event can be recorded only on a stream of its own context. CUDA's query for a stream's GPU came with 12.8.
void require_own_stream(cudaStream_t stream) {
  const DeviceScope device;
  const OwnedEvent probe = make_event();
  const cudaError_t status = cudaEventRecord(probe.get(), stream);
  if (status != cudaErrorInvalidResourceHandle) return check(status, "trying a stream");
  cudaGetLastError();
  throw UsageError("the stream belongs to another GPU or CUDA context, but Kola runs on GPU ", kokkos_device(),
                   ". Create the stream after cudaSetDevice(", kokkos_device(), "), or start on the stream's GPU.");
}

}  // namespace

// A failure to switch shows in the next checked call.
DeviceScope::DeviceScope() noexcept {
  static const CUcontext own = primary_context(kokkos_device());
  const CUcontext outer = current_context();
  if (outer == own) return;
  outer_ = outer;
  make_current(own);
}

DeviceScope::~DeviceScope() {
  if (outer_) make_current(static_cast<CUcontext>(*outer_));
}

void keep_device_settings(const std::function<void()>& initialize_kokkos) {
  if (driver_library() == nullptr) return initialize_kokkos();
  const SavedContextStack contexts;
  const std::map<int, cudaFuncCache> before = cache_preferences();
  initialize_kokkos();
  const DeviceScope device;
  const auto found = before.find(kokkos_device());
  restore_cache_preference(found != before.end() ? found->second : cudaFuncCachePreferNone);
}

void require_own_device(const ExecutionSpace& space) { require_own_stream(stream_of(space)); }

ExecutionSpace space_on(void* stream) {
  if (stream == nullptr) return {};
  require_own_stream(static_cast<cudaStream_t>(stream));
  const DeviceScope device;
  const SavedContextStack contexts;
  const cudaFuncCache before = cache_preference();
  const ExecutionSpace space(static_cast<cudaStream_t>(stream));
  restore_cache_preference(before);
  return space;
}

}  // namespace kola::detail

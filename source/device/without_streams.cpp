// Devices and streams on every back end but CUDA, where Kola knows only what Kokkos tells it.
#include <kola/base/error.hpp>

#include "device/array.hpp"

namespace kola {

int Context::device_count() {
#if KOLA_ON_GPU && KOKKOS_VERSION >= 40300
  return Kokkos::num_devices();
#else
  return 1;
#endif
}

namespace detail {

DeviceScope::DeviceScope() noexcept = default;
DeviceScope::~DeviceScope() = default;
void keep_device_settings(const std::function<void()>& initialize_kokkos) { initialize_kokkos(); }
void require_own_device(const ExecutionSpace& /*space*/) {}

ExecutionSpace space_on(void* stream) {
  if (stream != nullptr) throw UsageError("the ", Context::backend(), " back end has no streams. Pass a null one.");
  return {};
}

ExecutionSpace new_stream(std::shared_ptr<void>& /*owner*/) { return {}; }
void wait_for(const ExecutionSpace& space) { space.fence(); }

// Kokkos cannot tell where an address lies, so on a GPU every caller's array is copied.
bool is_on_device(const void* /*memory*/) { return !on_gpu; }

void forget_failed_allocation() {}
std::shared_ptr<void> allocate_for_mpi(const Context& context, std::size_t bytes) { return borrow(context, bytes); }

}  // namespace detail
}  // namespace kola

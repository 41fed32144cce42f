#pragma once

#include <optional>

namespace kola::detail {

/// Makes Kokkos's GPU this thread's current one, and at its end puts back whatever the thread had: another GPU, a
/// CUDA context of the caller's own, or none. Kokkos must be running. Without CUDA it does nothing.
class DeviceScope {
 public:
  DeviceScope() noexcept;
  DeviceScope(const DeviceScope&) = delete;
  DeviceScope& operator=(const DeviceScope&) = delete;
  ~DeviceScope();  // NOLINT(performance-trivially-destructible): only without CUDA

 private:
  std::optional<void*> outer_;  // the thread's CUDA context, if it had to change
};

}  // namespace kola::detail

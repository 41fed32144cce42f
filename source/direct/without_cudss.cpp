#include "direct/device_solver.hpp"

namespace kola::detail {

bool has_cudss() { return false; }

std::unique_ptr<DeviceSolver> make_cudss(const Context& /*context*/, const DeviceEntries& /*entries*/) {
  return nullptr;
}

}  // namespace kola::detail

#include "interop/c/boundary.hpp"

#include <array>
#include <cstdio>
#include <new>

namespace kola::c {
namespace {

/// Of fixed size, so that it can also tell that memory ran out.
thread_local std::array<char, 4096> last_error{};

template <class Class>
bool is_a(const std::exception& error) {
  return dynamic_cast<const Class*>(&error) != nullptr;
}

kola_status code_of(const std::exception& error) {
  if (is_a<NotConverged>(error)) return KOLA_NOT_CONVERGED;
  if (is_a<CallbackError>(error)) return KOLA_CALLBACK_ERROR;
  if (is_a<InputError>(error)) return KOLA_INPUT_ERROR;
  if (is_a<UsageError>(error)) return KOLA_USAGE_ERROR;
  if (is_a<OptionError>(error)) return KOLA_OPTION_ERROR;
  if (is_a<SetupError>(error)) return KOLA_SETUP_ERROR;
  if (is_a<OutOfMemory>(error) || is_a<std::bad_alloc>(error)) return KOLA_OUT_OF_MEMORY;
  return is_a<DeviceError>(error) ? KOLA_DEVICE_ERROR : KOLA_OTHER_ERROR;
}

}  // namespace

kola_status record_failure(const char* function, const Call& call) noexcept {
  const auto keep = [function](const char* text) {
    std::snprintf(last_error.data(), last_error.size(), "%s: %s", function, text);
  };
  try {
    throw;
  } catch (const Error& error) {
    keep(call.one_based ? error.one_based() : error.what());
    return code_of(error);
  } catch (const std::exception& error) {
    keep(error.what());
    return code_of(error);
  } catch (...) {
    keep("an exception of unknown type was thrown.");
    return KOLA_OTHER_ERROR;
  }
}

}  // namespace kola::c

const char* kola_last_error() { return kola::c::last_error.data(); }

#include "interop/c/lifetime.hpp"

#include <kola/device/context.hpp>
#include <map>
#include <mutex>
#include <optional>

#include "device/start_kokkos.hpp"

namespace kola::c {
namespace {

struct Registration {
  void* object;
  std::string_view kind;
};

struct Library {
  std::mutex mutex;
  int users = 0;  ///< Calls of kola_initialize that no kola_finalize has undone.
  bool has_run = false;
  bool owns_kokkos = false;
  std::uintptr_t last_handle = 0;
  std::map<const void*, Registration> handles;
};

/// Never destroyed, so that the destructors of a program's own statics may still call Kola.
Library& library() {
  static auto* const state = new Library;
  return *state;
}

bool kokkos_has_ended() {
#if KOKKOS_VERSION >= 30700
  return Kokkos::is_finalized();
#else
  return library().has_run && !Kokkos::is_initialized();
#endif
}

void require_initialized() {
  if (library().users > 0) return;
  if (library().has_run) throw UsageError("Kola has been finalised. Call kola_finalize after all other calls.");
  throw UsageError("Kola is not initialised. Call kola_initialize first.");
}

std::optional<int> checked_device(int device) {
  const int count = Context::device_count();
  if (device < KOLA_DEFAULT_DEVICE || device >= count)
    throw UsageError("there is no device ", device, ". This process sees ", count, ", counted from 0.");
  if (device == KOLA_DEFAULT_DEVICE) return std::nullopt;
  return device;
}

/// As in "matrix (2), solver (1)".
std::string list_handles() {
  std::map<std::string_view, int> counts;
  for (const auto& [handle, registration] : library().handles) ++counts[registration.kind];
  std::string list;
  for (const auto& [kind, count] : counts) list += detail::join(list.empty() ? "" : ", ", kind, " (", count, ")");
  return list;
}

void initialize(int device) {
  const std::lock_guard lock(library().mutex);
  if (kokkos_has_ended())
    throw UsageError("Kokkos has been finalised, and cannot start again. Initialise Kola once for the whole run.");
  if (!Kokkos::is_initialized()) {
    detail::start_kokkos(checked_device(device));
    library().owns_kokkos = true;
  }
  library().has_run = true;
  ++library().users;
}

void finalize() {
  const std::lock_guard lock(library().mutex);
  require_initialized();
  if (library().users == 1 && !library().handles.empty())
    throw UsageError("these handles still live: ", list_handles(), ". Destroy them first.");
  if (--library().users > 0 || !library().owns_kokkos || !Kokkos::is_initialized()) return;
  const detail::DeviceScope device;  // Kokkos 4 changes the current GPU as it ends
  Kokkos::finalize();
}

}  // namespace

void require_running() {
  const std::lock_guard lock(library().mutex);
  require_initialized();
  if (!Kokkos::is_initialized())
    throw UsageError("the program has finalised Kokkos. Destroy Kola's handles and call kola_finalize before that.");
}

void* register_handle(void* object, std::string_view kind) {
  const std::lock_guard lock(library().mutex);
  library().last_handle += alignof(std::max_align_t);
  auto* handle = reinterpret_cast<void*>(library().last_handle);  // NOLINT(performance-no-int-to-ptr): never followed
  library().handles.emplace(handle, Registration{object, kind});
  return handle;
}

void unregister_handle(const void* handle) {
  const std::lock_guard lock(library().mutex);
  library().handles.erase(handle);
}

void* object_of(const void* handle, std::string_view kind) {
  require_running();
  if (handle == nullptr) throw UsageError("the ", kind, " is null. Was it created, and not yet destroyed?");
  const std::lock_guard lock(library().mutex);
  const auto found = library().handles.find(handle);
  if (found == library().handles.end()) throw UsageError("the ", kind, " was destroyed, or never created.");
  const Registration& registration = found->second;
  if (registration.kind != kind) throw UsageError("a ", registration.kind, " was given in place of the ", kind, ".");
  return registration.object;
}

}  // namespace kola::c

using namespace kola::c;

kola_status kola_initialize(int device) {
  return guarded(__func__, [&](Call&) { initialize(device); });
}

kola_status kola_finalize() {
  return guarded(__func__, [](Call&) { finalize(); });
}

const char* kola_version() { return KOLA_VERSION; }
const char* kola_backend() { return kola::Context::backend(); }

kola_status kola_device_count(int* count) {
  return guarded(__func__, [&](Call&) { *not_null(count, "count") = kola::Context::device_count(); });
}

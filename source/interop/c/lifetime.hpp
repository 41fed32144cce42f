// Whether Kola is running, and which handles live. A handle's class names itself in `kind`.
#pragma once

#include <memory>
#include <string_view>
#include <utility>

#include "interop/c/boundary.hpp"

namespace kola::c {

/// @throws UsageError before kola_initialize, or after the end of Kola or of Kokkos.
void require_running();

/// Returns a handle to `object`. It is a serial number, since a later object could reuse an address.
void* register_handle(void* object, std::string_view kind);
void unregister_handle(const void* handle);

/// @throws UsageError unless Kola is running and `handle` is a live one of that kind.
void* object_of(const void* handle, std::string_view kind);

/// What a caller's handle stands for. The handle itself must never be dereferenced.
template <class Handle>
Handle& look_up(Handle* handle) {
  return *static_cast<Handle*>(object_of(handle, Handle::kind));
}

/// Sets `*result` to a handle to what `make()` returns, or to null if that throws.
template <class Handle, class Make>
void create(Handle** result, const Make& make) {
  *not_null(result, "handle") = nullptr;
  require_running();
  auto object = std::make_unique<Handle>(make());
  *result = static_cast<Handle*>(register_handle(object.get(), Handle::kind));
  static_cast<void>(object.release());
}

template <class Handle>
void destroy(Handle** handle) {
  if (*not_null(handle, "handle") == nullptr) return;
  const std::unique_ptr<Handle> owner(&look_up(*handle));
  unregister_handle(std::exchange(*handle, nullptr));
}

}  // namespace kola::c

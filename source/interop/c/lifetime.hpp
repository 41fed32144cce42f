// Whether Kola is running, and which handles live. A handle's class names itself in `kind`.
#pragma once

#include <memory>
#include <string_view>

#include "interop/c/boundary.hpp"

namespace kola::c {

/// @throws UsageError before kola_initialize, or after the end of Kola or of Kokkos.
void require_running();

void enrol(const void* handle, std::string_view kind);
void strike_off(const void* handle);

/// @throws UsageError unless Kola is running and `handle` is a live one of that kind.
void require_live(const void* handle, std::string_view kind);

template <class Handle>
Handle& live(Handle* handle) {
  require_live(handle, Handle::kind);
  return *handle;
}

/// Sets `*result` to a handle that holds what `make()` returns, or to null if that throws.
template <class Handle, class Make>
void create(Handle** result, const Make& make) {
  *not_null(result, "handle") = nullptr;
  require_running();
  auto handle = std::make_unique<Handle>(make());
  enrol(handle.get(), Handle::kind);
  *result = handle.release();
}

template <class Handle>
void destroy(Handle** handle) {
  if (*not_null(handle, "handle") == nullptr) return;
  const std::unique_ptr<Handle> owner(&live(*handle));
  strike_off(owner.get());
  *handle = nullptr;
}

}  // namespace kola::c

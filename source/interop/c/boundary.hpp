// Where exceptions become status codes.
#pragma once

#include <kola/interop/c.h>

#include <kola/base/error.hpp>

namespace kola::c {

/// How the errors of a call count rows, which is known once it has looked up its matrix.
struct Call {
  bool one_based = false;
};

/// The report of a solve that did not converge.
class NotConverged : public Error {
 public:
  using Error::Error;
};

class CallbackError : public Error {
 public:
  using Error::Error;
};

/// For what a caller's function returned. @throws CallbackError
inline void check_callback(int status, const char* role) {
  if (status != 0) throw CallbackError("the caller's ", role, " function returned ", status, ".");
}

/// For a handler: keeps the text of the current exception for kola_last_error(), and returns its code.
kola_status record_failure(const char* function, const Call& call) noexcept;

/// Runs `body(call)` as the C function of that name.
template <class Body>
kola_status guarded(const char* function, const Body& body) noexcept {
  Call call;
  try {
    body(call);
    return KOLA_SUCCESS;
  } catch (...) {
    return record_failure(function, call);
  }
}

template <class T>
T* not_null(T* pointer, const char* name) {
  if (pointer == nullptr) throw UsageError("the pointer to the ", name, " is null.");
  return pointer;
}

}  // namespace kola::c

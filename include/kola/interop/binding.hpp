// What the solvers for deal.II, MFEM and PETSc need of kola::c alike.
#pragma once

#include <kola/interop/c.h>

#include <complex>
#include <sstream>
#include <string>
#include <utility>

namespace kola::detail::binding {

/// Kokkos cannot start twice, so Kola runs from the first solver until the program ends.
inline kola_status start_once(int device) {
  static const struct Library {
    kola_status status;
    ~Library() { kola_finalize(); }
  } library{kola_initialize(device)};
  return library.status;
}

/// Owns a handle.
template <class Handle, kola_status (*destroy)(Handle**)>
class Owner {
 public:
  Owner() = default;
  Owner(Owner&& other) noexcept : handle_(std::exchange(other.handle_, nullptr)) {}
  ~Owner() { destroy(&handle_); }

  Owner& operator=(Owner&& other) noexcept {
    std::swap(handle_, other.handle_);
    return *this;
  }

  operator Handle*() const { return handle_; }

  /// Destroys the handle, and gives the place for the next.
  Handle** reset() {
    destroy(&handle_);
    return &handle_;
  }

 private:
  Handle* handle_ = nullptr;
};

using Context = Owner<kola_context, kola_context_destroy>;
using Matrix = Owner<kola_matrix, kola_matrix_destroy>;
using Solver = Owner<kola_solver, kola_solver_destroy>;

inline kola_array array(const double* data, std::size_t size) { return kola_doubles(data, size); }
inline kola_array array(const float* data, std::size_t size) { return kola_floats(data, size); }
inline kola_array array(const std::complex<double>* data, std::size_t size) { return kola_complexes(data, size); }
inline kola_array array(const std::int32_t* data, std::size_t size) { return kola_int32s(data, size); }
inline kola_array array(const std::int64_t* data, std::size_t size) { return kola_int64s(data, size); }

template <class Items>
kola_array array(const Items& items) {
  return array(items.data(), items.size());
}

/// As the value of an option, to the last digit.
inline std::string text_of(double number) {
  std::ostringstream text;
  text.imbue(std::locale::classic());
  text.precision(17);
  text << number;
  return text.str();
}

}  // namespace kola::detail::binding

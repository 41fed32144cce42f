// Loads MUMPS when it is first needed. Its sequential form defines MPI's functions, and its parallel form needs
// MPI_Init, so neither can be linked into a library that serves programs with and without MPI.
#pragma once

#include <kola/base/communicator.hpp>

namespace kola::detail {

struct MumpsLibrary {
  void* real = nullptr;     ///< `dmumps_c`
  void* complex = nullptr;  ///< `zmumps_c`
  bool is_sequential = true;

  /// The form that suits these ranks, or null.
  static const MumpsLibrary* find(const Communicator& ranks);

  /// Their Fortran handle.
  int handle_of(const Communicator& ranks) const;

  /// Whether it may still be called. The parallel form ends with MPI_Finalize.
  bool is_usable() const;
};

/// The address space that the threads of a tuned BLAS reserve. OpenBLAS hangs if it cannot.
double blas_address_space();

}  // namespace kola::detail

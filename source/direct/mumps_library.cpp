#include "direct/mumps_library.hpp"

#include <dlfcn.h>

#include <algorithm>
#include <kola/base/config.hpp>
#include <optional>
#include <thread>

#include "base/host_memory.hpp"
#include "base/messages.hpp"
#include "mumps_paths.hpp"

#if KOLA_WITH_MPI
#include <mpi.h>
#endif

namespace kola::detail {
namespace {

/// Its symbols stay private, and it stays loaded.
void* load_function(const char* path, const char* name) {
  void* library = *path != '\0' ? dlopen(path, RTLD_NOW | RTLD_LOCAL) : nullptr;
  return library != nullptr ? dlsym(library, name) : nullptr;
}

std::optional<MumpsLibrary> load(const char* real, const char* complex, bool is_sequential) {
  if (address_space_left() < blas_address_space()) return std::nullopt;
  const MumpsLibrary library{load_function(real, "dmumps_c"), load_function(complex, "zmumps_c"), is_sequential};
  return library.real != nullptr && library.complex != nullptr ? std::optional(library) : std::nullopt;
}

bool is_mpi_running() {
  int started = 0;
  int ended = 0;
#if KOLA_WITH_MPI
  MPI_Initialized(&started);
  MPI_Finalized(&ended);
#endif
  return started != 0 && ended == 0;
}

/// A program that links MPI's Fortran functions would have them stand in for the stubs of the sequential form.
bool would_replace_stubs() { return dlsym(RTLD_DEFAULT, "mpi_comm_rank_") != nullptr; }

}  // namespace

const MumpsLibrary* MumpsLibrary::find(const Communicator& ranks) {
  if (ranks.size() == 1) {
    static const auto sequential =
        would_replace_stubs() ? std::nullopt : load(sequential_dmumps, sequential_zmumps, true);
    if (sequential) return &*sequential;
  } else if (!has_own_mpi(ranks)) {
    return nullptr;
  }
  if (!is_mpi_running()) return nullptr;
  static const auto parallel = load(parallel_dmumps, parallel_zmumps, false);
  return parallel ? &*parallel : nullptr;
}

int MumpsLibrary::handle_of([[maybe_unused]] const Communicator& ranks) const {
#if KOLA_WITH_MPI
  if (!is_sequential) {
    MPI_Comm handle = MPI_COMM_SELF;
    ranks.copy_handle(&handle);
    return MPI_Comm_c2f(handle);
  }
#endif
  constexpr int use_comm_world = -987654;
  return use_comm_world;
}

bool MumpsLibrary::is_usable() const { return is_sequential || is_mpi_running(); }

double blas_address_space() {
  constexpr double for_code = 100e6;
  constexpr double for_a_thread = 150e6;
  return for_code + for_a_thread * std::clamp(std::thread::hardware_concurrency(), 1U, 64U);
}

}  // namespace kola::detail

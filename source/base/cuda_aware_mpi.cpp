// Whether the MPI library takes device pointers. A wrong yes crashes and a wrong no costs a copy, so doubt means no.
#include <dlfcn.h>
#include <mpi.h>

#if defined(OPEN_MPI) && OPEN_MPI
#include <mpi-ext.h>
#endif

#include <cstdlib>
#include <kola/base/error.hpp>
#include <string_view>

#include "base/messages.hpp"

namespace kola::detail {
namespace {

#if defined(MPIX_CUDA_AWARE_SUPPORT) && MPIX_CUDA_AWARE_SUPPORT  // Open MPI, built for CUDA

bool is_library_loaded(const char* name) {
  void* library = dlopen(name, RTLD_LAZY | RTLD_NOLOAD);
  if (library != nullptr) dlclose(library);
  return library != nullptr;
}

/// Before version 5 the query only says how the library was built. The run-time parameter is read from its variable,
/// since starting MPI_T to ask for it would open every component and overwrite the thread level.
bool open_mpi_uses_cuda() {
  if (OMPI_MAJOR_VERSION >= 5) return MPIX_Query_cuda_support() != 0;
  const auto* enabled = static_cast<const bool*>(dlsym(RTLD_DEFAULT, "opal_cuda_support"));
  return enabled != nullptr && *enabled;
}

/// Open MPI hands pointers to UCX as they are, and does not know whether that has its CUDA module.
bool reports_cuda_support() {
  return open_mpi_uses_cuda() && (!is_library_loaded("libuct.so.0") || is_library_loaded("libuct_cuda.so.0"));
}

#elif defined(MPIX_GPU_SUPPORT_CUDA)  // MPICH and its descendants

/// Not MPIX_Query_cuda_support, which in MPICH 3.4 fails an assertion whenever this call succeeds.
bool reports_cuda_support() {
  int supported = 0;
  return MPIX_GPU_query_support(MPIX_GPU_SUPPORT_CUDA, &supported) == MPI_SUCCESS && supported != 0;
}

#else

bool reports_cuda_support() { return false; }

#endif

}  // namespace

bool mpi_reads_device_memory() {
  const char* setting = std::getenv("KOLA_CUDA_AWARE_MPI");
  if (setting == nullptr) {
    static const bool reported = KOLA_WITH_CUDA != 0 && reports_cuda_support();
    return reported;
  }
  const std::string_view text = setting;
  if (text != "0" && text != "1") throw OptionError("KOLA_CUDA_AWARE_MPI is '", text, "', but must be 0 or 1.");
  return text == "1";
}

}  // namespace kola::detail

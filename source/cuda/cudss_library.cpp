#include "cuda/cudss_library.hpp"

#include <dlfcn.h>

#include <optional>

#include "cudss_path.hpp"

namespace kola::detail {
namespace {

/// The one on the library path comes before the one that CMake found. It stays loaded.
std::optional<CudssLibrary> load_cudss() {
  void* file = dlopen("libcudss.so.1", RTLD_LAZY | RTLD_LOCAL);
  if (file == nullptr) file = dlopen(cudss_path, RTLD_LAZY | RTLD_LOCAL);
  if (file == nullptr) return std::nullopt;
  bool is_whole = true;
  const auto load = [&](auto& function, const char* name) {
    function = reinterpret_cast<std::remove_reference_t<decltype(function)>>(dlsym(file, name));
    is_whole = is_whole && function != nullptr;
  };
  CudssLibrary library{};
  load(library.create, "cudssCreate");
  load(library.destroy, "cudssDestroy");
  load(library.set_stream, "cudssSetStream");
  load(library.config_create, "cudssConfigCreate");
  load(library.config_destroy, "cudssConfigDestroy");
  load(library.config_set, "cudssConfigSet");
  load(library.data_create, "cudssDataCreate");
  load(library.data_destroy, "cudssDataDestroy");
  load(library.data_set, "cudssDataSet");
  load(library.data_get, "cudssDataGet");
  load(library.matrix_create_csr, "cudssMatrixCreateCsr");
  load(library.matrix_create_dn, "cudssMatrixCreateDn");
  load(library.matrix_set_values, "cudssMatrixSetValues");
  load(library.matrix_destroy, "cudssMatrixDestroy");
  load(library.execute, "cudssExecute");
  return is_whole ? std::optional(library) : std::nullopt;
}

}  // namespace

const CudssLibrary* CudssLibrary::find() {
  static const std::optional<CudssLibrary> library = load_cudss();
  return library ? &*library : nullptr;
}

}  // namespace kola::detail

// Loads cuDSS when it is first needed, so that one binary runs with or without it.
#pragma once

#include <cudss.h>

namespace kola::detail {

struct CudssLibrary {
  /// Null if it cannot be loaded.
  static const CudssLibrary* find();

  decltype(&cudssCreate) create;
  decltype(&cudssDestroy) destroy;
  decltype(&cudssSetStream) set_stream;
  decltype(&cudssConfigCreate) config_create;
  decltype(&cudssConfigDestroy) config_destroy;
  decltype(&cudssConfigSet) config_set;
  decltype(&cudssDataCreate) data_create;
  decltype(&cudssDataDestroy) data_destroy;
  decltype(&cudssDataSet) data_set;
  decltype(&cudssDataGet) data_get;
  decltype(&cudssMatrixCreateCsr) matrix_create_csr;
  decltype(&cudssMatrixCreateDn) matrix_create_dn;
  decltype(&cudssMatrixSetValues) matrix_set_values;
  decltype(&cudssMatrixDestroy) matrix_destroy;
  decltype(&cudssExecute) execute;
};

}  // namespace kola::detail

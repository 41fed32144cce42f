// cuSPARSE as a selectable back end. source/cuda/ implements the products and factorisations.
#pragma once

#include <kola/base/config.hpp>
#include <kola/base/error.hpp>

#include "sparse/spmv/own_product.hpp"

namespace kola::detail {

inline constexpr bool has_cusparse = KOLA_WITH_CUSPARSE != 0;
inline constexpr bool has_cusparse_factors = KOLA_WITH_CUSPARSE_FACTORS != 0;

/// @throws OptionError if this build lacks the back end.
inline void require_backend(Backend backend) {
  if (backend == Backend::cusparse && !has_cusparse)
    throw OptionError("the cusparse back end needs a CUDA build with 32-bit offsets. Use the kola back end.");
}

/// As require_backend, for IC and ILU.
inline void require_factorizations(Backend backend) {
  require_backend(backend);
  if (backend == Backend::cusparse && !has_cusparse_factors)
    throw OptionError("this CUDA's cusparse has no incomplete factorisations. Use the kola back end.");
}

/// Defined only if has_cusparse.
template <class Scalar>
std::unique_ptr<Product<Scalar>> make_cusparse_product(const Pattern& pattern);

}  // namespace kola::detail

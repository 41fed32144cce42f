// cuSPARSE as a selectable back end. source/cuda/ implements the products and factorisations.
#pragma once

#include <kola/base/config.hpp>
#include <kola/base/error.hpp>

#include <kola/algebra/matrix_options.hpp>
#include "sparse/block_pattern.hpp"

namespace kola::detail {

inline constexpr bool has_cusparse = KOLA_WITH_CUSPARSE != 0;
inline constexpr bool has_cusparse_factors = KOLA_WITH_CUSPARSE_FACTORS != 0;

/// @throws OptionError if this build lacks the back end.
inline void require_backend(Backend backend) {
  if (backend == Backend::cusparse && !has_cusparse)
    throw OptionError(
        "the cusparse back end needs a CUDA build with cuSPARSE and 32-bit offsets. Use the kola back end.");
}

/// As require_backend, for IC and ILU.
inline void require_factorizations(Backend backend) {
  require_backend(backend);
  if (backend == Backend::cusparse && !has_cusparse_factors)
    throw OptionError("this CUDA's cusparse has no incomplete factorisations. Use the kola back end.");
}

/// A vendor's way to multiply by a matrix of scalars that has no ghosts. Its pattern must outlive it.
template <class Scalar>
class VendorProduct {
 public:
  virtual ~VendorProduct() = default;

  /// Takes the values, which must stay in place, and be loaded again after a change.
  virtual void load(const Scalar* values) = 0;

  /// y = addend + sign × A x, where a null addend is zero.
  virtual void multiply(Scalar* y, const Scalar* addend, RealOf<Scalar> sign, const Scalar* x) = 0;
};

template <class Scalar>
using MakeVendorProduct = std::unique_ptr<VendorProduct<Scalar>> (*)(const BlockPattern&);

/// Defined only if has_cusparse.
template <class Scalar>
std::unique_ptr<VendorProduct<Scalar>> make_cusparse_product(const BlockPattern& pattern);

}  // namespace kola::detail

// From a scalar type that is a number at run time to the templates of this build.
#pragma once

#include <kola/interop/c.h>

#include <kola/base/error.hpp>
#include <variant>

#include "base/instantiate.hpp"

namespace kola::c {

/// A `Class` of any one scalar.
template <template <class> class Class>
using AnyScalar = std::variant<Class<double> KOLA_IF_FLOAT(, Class<float>) KOLA_IF_COMPLEX(, Class<Complex>)>;

template <class Scalar>
constexpr kola_type type_of() {
  if (is_complex<Scalar>) return KOLA_COMPLEX;
  return std::is_same_v<Scalar, float> ? KOLA_FLOAT : KOLA_DOUBLE;
}

/// As in "double" or "64-bit integer". Null if there is no such type.
const char* name_of(kola_type type);

/// Returns `make(Scalar())`. @throws UsageError unless `type` is a scalar of this build.
template <template <class> class Class, class Make>
AnyScalar<Class> with_scalar(kola_type type, const Make& make) {
  if (type == KOLA_DOUBLE) return make(double());
  KOLA_IF_FLOAT(if (type == KOLA_FLOAT) return make(float());)
  KOLA_IF_COMPLEX(if (type == KOLA_COMPLEX) return make(Complex());)
  if (type != KOLA_FLOAT && type != KOLA_COMPLEX) throw UsageError("the scalar must be double, float or complex.");
  throw UsageError("this Kola was built without ", name_of(type), ". Configure it with -DKOLA_WITH_",
                   type == KOLA_FLOAT ? "FLOAT" : "COMPLEX", "=ON.");
}

}  // namespace kola::c

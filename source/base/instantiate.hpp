// Explicit instantiation for the scalars that this build was configured with.
#pragma once

#include <kola/base/config.hpp>
#include <kola/base/scalar.hpp>

#if KOLA_WITH_FLOAT
#define KOLA_IF_FLOAT(...) __VA_ARGS__
#else
#define KOLA_IF_FLOAT(...)
#endif
#if KOLA_WITH_COMPLEX
#define KOLA_IF_COMPLEX(...) __VA_ARGS__
#else
#define KOLA_IF_COMPLEX(...)
#endif

/// Expands `macro(Scalar)` for each scalar of this build.
#define KOLA_FOR_EACH_SCALAR(macro) macro(double) KOLA_IF_FLOAT(macro(float)) KOLA_IF_COMPLEX(macro(::kola::Complex))

/// Expands `macro(Value)` for each type that a preconditioner can store.
#define KOLA_FOR_EACH_STORED(macro) \
  macro(double) macro(float) KOLA_IF_COMPLEX(macro(::kola::Complex) macro(Kokkos::complex<float>))

/// Instantiates a class template for each scalar of this build.
#define KOLA_INSTANTIATE(Class)               \
  KOLA_IF_FLOAT(template class Class<float>;) \
  KOLA_IF_COMPLEX(template class Class<::kola::Complex>;) template class Class<double>

/// Instantiates a class template for each type that a preconditioner can store.
#define KOLA_INSTANTIATE_STORED(Class)                                                                  \
  KOLA_IF_COMPLEX(template class Class<::kola::Complex>; template class Class<Kokkos::complex<float>>;) \
  template class Class<float>;                                                                          \
  template class Class<double>

#define KOLA_FACTORY_FOR(Descriptor, Scalar)                \
  template ::kola::LinearOperator<Scalar> Descriptor::make( \
      const ::kola::SparseMatrix<Scalar>&, const ::kola::Options&, const ::kola::detail::MakeInner<Scalar>&)

/// Instantiates the `make` of a preconditioner's descriptor for each scalar of this build.
#define KOLA_INSTANTIATE_FACTORY(Descriptor)          \
  KOLA_IF_FLOAT(KOLA_FACTORY_FOR(Descriptor, float);) \
  KOLA_IF_COMPLEX(KOLA_FACTORY_FOR(Descriptor, ::kola::Complex);) KOLA_FACTORY_FOR(Descriptor, double)

/// Instantiates `Class<Scalar, Stored>` for each scalar and each type that it can be stored as.
#define KOLA_INSTANTIATE_MIXED(Class)                                             \
  KOLA_IF_FLOAT(template class Class<float, float>;)                              \
  KOLA_IF_COMPLEX(template class Class<::kola::Complex, ::kola::Complex>;         \
                  template class Class<::kola::Complex, Kokkos::complex<float>>;) \
  template class Class<double, float>;                                            \
  template class Class<double, double>

// How kernel code is marked for the compiler at hand:
//
//   KOLA_LAMBDA                  starts a lambda that is a kernel's body
//   KOLA_DEVICE                  marks a function that only kernels call, as one that uses a Team must be
//   KOLA_UNROLL, KOLA_NO_UNROLL  precede a loop
//   KOLA_NO_VECTORS              stands in a loop over a sparse row, which is too short to gain from a CPU's SIMD
//   KOLA_PREFETCH(place)         has a CPU fetch a cache line, where a GPU would run other threads meanwhile
#pragma once

#include <kola/device/spaces.hpp>

#if KOLA_WITH_CUDA
// Not KOKKOS_LAMBDA: nvcc copies a host-and-device lambda through the heap, by function pointers that it sets for
// each file apart. One that two files instantiate from a header can call a null pointer.
#define KOLA_LAMBDA [=] __device__
#define KOLA_DEVICE __device__ __forceinline__
#else
#define KOLA_LAMBDA KOKKOS_LAMBDA
#define KOLA_DEVICE KOKKOS_INLINE_FUNCTION
#endif

#if !KOLA_ON_GPU
#define KOLA_UNROLL _Pragma("GCC unroll 8")
#define KOLA_NO_UNROLL
#define KOLA_NO_VECTORS __asm__("")
#define KOLA_PREFETCH(place) __builtin_prefetch(place)
#elif defined(__CUDA_ARCH__) || defined(__HIP_DEVICE_COMPILE__) || defined(__SYCL_DEVICE_ONLY__)
#define KOLA_UNROLL _Pragma("unroll")
#define KOLA_NO_UNROLL _Pragma("unroll 1")
#define KOLA_NO_VECTORS
#define KOLA_PREFETCH(place)
#else
#define KOLA_UNROLL
#define KOLA_NO_UNROLL
#define KOLA_NO_VECTORS
#define KOLA_PREFETCH(place)
#endif

// Shared by kernels and by kola::host, so it does without Kokkos's macros.
#pragma once

#include <cstdint>

#if defined(__CUDACC__) || defined(__HIPCC__)
#define KOLA_HOST_DEVICE __host__ __device__
#else
#define KOLA_HOST_DEVICE
#endif

namespace kola::detail {

/// SplitMix64's finaliser, which stands in for random numbers.
KOLA_HOST_DEVICE inline std::uint64_t scramble(std::uint64_t key) {
  key = (key + 1) * 0x9E3779B97F4A7C15ULL;
  key = (key ^ (key >> 30)) * 0xBF58476D1CE4E5B9ULL;
  key = (key ^ (key >> 27)) * 0x94D049BB133111EBULL;
  return key ^ (key >> 31);
}

/// A number from 0 up to 1 that looks random. Unlike a generator's draws, it depends on no order of calls.
KOLA_HOST_DEVICE inline double uniform(std::uint64_t key) { return static_cast<double>(scramble(key) >> 11) * 0x1p-53; }

}  // namespace kola::detail

#pragma once

#include <cstdint>

namespace kola::gallery {

/// SplitMix64 of `key`, scaled to [0, 1). Unlike a generator's draws, it depends on no order of calls.
inline double uniform(std::uint64_t key) {
  key = (key + 1) * 0x9E3779B97F4A7C15ULL;
  key = (key ^ (key >> 30)) * 0xBF58476D1CE4E5B9ULL;
  key = (key ^ (key >> 27)) * 0x94D049BB133111EBULL;
  return static_cast<double>((key ^ (key >> 31)) >> 11) * 0x1p-53;
}

}  // namespace kola::gallery

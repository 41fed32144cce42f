#pragma once

#include <cstdint>

#include "base/scramble.hpp"

namespace kola::gallery {

/// SplitMix64 of `key`, scaled to [0, 1). Unlike a generator's draws, it depends on no order of calls.
inline double uniform(std::uint64_t key) { return static_cast<double>(detail::scramble(key) >> 11) * 0x1p-53; }

}  // namespace kola::gallery

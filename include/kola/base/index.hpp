#pragma once

#include <cstdint>
#include <kola/base/config.hpp>
#include <type_traits>

namespace kola {

/// A row or column number within one rank.
using Index = std::int32_t;

/// A row or column number across all ranks.
using GlobalIndex = std::int64_t;

/// A position among one rank's matrix entries. The CMake option KOLA_WIDE_OFFSETS widens it.
using Offset = std::conditional_t<KOLA_WIDE_OFFSETS != 0, std::int64_t, std::int32_t>;

}  // namespace kola

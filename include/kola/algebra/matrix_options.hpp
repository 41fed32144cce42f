#pragma once

namespace kola {

namespace detail {

/// The most unknowns at a node that Kola detects or takes.
inline constexpr int largest_block = 8;

/// The most vectors of a near-nullspace.
inline constexpr int most_modes = 12;
inline constexpr int most_fields = 256;

}  // namespace detail

/// The part of a matrix that the input holds. The other triangle is the conjugate transpose.
enum class Triangle { general, upper, lower };

/// Whose kernels do the work. cuSPARSE needs a CUDA build, and its results may vary in the last bits.
enum class Backend { kola, cusparse };

}  // namespace kola

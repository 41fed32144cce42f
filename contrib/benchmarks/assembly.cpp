// Reassembly on the mesh of `elasticity`, with its clamped face, from arbitrary element matrices.
#include <cstdio>

#include "benchmark.hpp"

namespace kola::benchmark {
namespace {

/// The corners of side³ cubes.
std::vector<Index> cube_corners(int side) {
  std::vector<Index> corners;
  const int points = side + 1;
  for (int cube = 0; cube < side * side * side; ++cube) {
    const int first = cube % side + points * (cube / side % side + points * (cube / side / side));
    for (int c = 0; c < 8; ++c) corners.push_back(first + c % 2 + points * (c / 2 % 2 + points * (c / 4)));
  }
  return corners;
}

}  // namespace

void time_assembly(int side) {
  const Communicator alone;
  const View<Index> corners = upload("corners", cube_corners(side));
  const Partition unknowns(GlobalIndex{3} * (side + 1) * (side + 1) * (side + 1));
  std::vector<double> numbers(corners.size() / 8 * 24 * 24);  // a 24 × 24 matrix for each cube
  for (std::size_t i = 0; i < numbers.size(); ++i) numbers[i] = 1 + static_cast<double>(i % 1021) / 1021;
  const View<double> matrices = upload("element matrices", numbers);

  const double pattern_seconds = median_seconds(alone, 1, [&] { Assembler<double>(unknowns, corners, 8, 3); });
  Assembler<double> assembler(unknowns, corners, 8, 3);
  const double seconds = typical_seconds(alone, [&] { assembler.assemble(matrices); });
  const double bytes = 8.0 * static_cast<double>(numbers.size() + assembler.matrix().n_nonzero_elements());

  const View<double> copy("copy", matrices.size());
  const double copy_seconds = typical_seconds(alone, [&] { Kokkos::deep_copy(ExecutionSpace(), copy, matrices); });
  const double copy_bandwidth = 16.0 * static_cast<double>(matrices.size()) / copy_seconds;
  std::printf("  assembly %7.2f ms %7.0f GB/s, %.0f%% of a copy's; the pattern once in %.1f ms\n", 1e3 * seconds,
              bytes / seconds / 1e9, 100 * bytes / seconds / copy_bandwidth, 1e3 * pattern_seconds);
}

}  // namespace kola::benchmark

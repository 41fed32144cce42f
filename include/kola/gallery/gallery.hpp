// Model problems of any size, the same to the bit however they are split. Nothing here needs Kokkos.
#pragma once

#include <kola/base/index.hpp>
#include <string>
#include <string_view>
#include <vector>

namespace kola::gallery {

/// One of `ranks` contiguous shares of a problem's nodes. The first shares take one node more.
struct Part {
  int rank = 0;
  int ranks = 1;
};

/// The rows from `first_row` on of a square system A x = b.
struct Problem {
  GlobalIndex rows = 0;  ///< Of the whole system.
  GlobalIndex first_row = 0;
  int block_size = 1;     ///< Unknowns at a mesh node.
  bool symmetric = true;  ///< Up to assembly rounding. Then it is positive definite, but for `neumann` and Stokes.

  std::vector<Offset> offsets;
  std::vector<Index> columns;  ///< Global numbers, ascending in each row.
  std::vector<double> values;
  std::vector<double> rhs;
  std::vector<double> coordinates;  ///< x, y and z of each node of these rows. Only the elastic solids have them.
};

/// The names that make() knows.
std::vector<std::string> names();

/// Generates NAME:SIZE, such as "poisson:64", on all of the machine's threads.
///
/// - `poisson`: the seven-point Laplacian on SIZE³ interior points.
/// - `convection`: the same with an upwinded recirculating wind.
/// - `tets`: linear tetrahedra on SIZE³ jittered and shuffled nodes, with 1:100 coefficients.
/// - `elasticity`: a clamped block of SIZE³ trilinear cubes.
/// - `anisotropy`: `poisson` with a conductivity of 1000 along y.
/// - `jumps`: the mesh of `tets`, with a coefficient of 10⁶ in eight cubes, which float from SIZE 4 on.
/// - `neumann`: `poisson` with insulated walls. Constants are its null space, and b sums to zero.
/// - `quadratic`: Poisson's problem on SIZE³ triquadratic cubes.
/// - `plate`: the material of `elasticity` in SIZE × SIZE × 2 flat bricks, clamped along one side.
/// - `rubber`: `elasticity` with a Poisson ratio of 0.49 for 0.3.
/// - `stokes`: Taylor-Hood elements on SIZE³ cubes in a closed box. Constant pressures are its null space.
/// - `unsteady_stokes`: the same with the mass term of a time step so short that it dominates.
///
/// @throws InputError for an unknown name, a bad size or part, or a size past Index or Offset.
Problem make(std::string_view specification, Part part = {});

}  // namespace kola::gallery

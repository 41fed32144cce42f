// Poisson's problem on rectangles in several bases, and solids in several numberings.
#pragma once

#include "support/meshes.hpp"

namespace kola::test {

/// Bilinear elements, whose heights grow twofold from the bottom until they are square. The left side is fixed.
HostMatrix boundary_layer(int columns, int layers);

/// Integrated Legendre polynomials on cells × cells squares, with all zeros of the elements stored. The left side is
/// fixed.
HostMatrix hierarchical_laplacian(int cells, int degree);

/// Symmetric interior penalties, in Legendre's basis. Each square has (degree + 1)² consecutive rows.
HostMatrix discontinuous_laplacian(int cells, int degree);

/// Linear interpolation from side × side inner points to (2 side + 1)², in each of so many components.
HostMatrix bilinear_prolongation(int side, int components = 1);

/// A model's rows in another order, or only some of them.
struct Renumbered {
  Renumbered(const Model& model, const std::vector<int>& rows);

  Model system;  ///< With a point for each row.
  std::vector<int> fields;
};

/// The rows of one component after those of the other, as MFEM and NGSolve number them.
std::vector<int> by_component(const Model& model);

/// By node, without the displacement along y where y = 0, or that along z where z = 0.
std::vector<int> on_rollers(const Model& model);

std::vector<int> shuffled(std::vector<int> rows);

}  // namespace kola::test

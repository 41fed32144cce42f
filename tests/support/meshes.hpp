// Systems that come from meshes, with what multigrid can be told about them.
#pragma once

#include <string>

#include "support/models.hpp"

namespace kola::test {

struct Model {
  HostMatrix A;
  Numbers b;
  std::vector<double> coordinates;  ///< Of each node, or none.
  int dimension = 3;
  int node_size = 1;
};

/// With A × integers() for b, which is consistent even if A is singular.
Model model_of(const HostMatrix& A, Field field = Field::real);

/// NAME:SIZE of the gallery.
Model from_gallery(const std::string& specification);

/// The five-point Laplacian with insulated walls, and on a torus. Both annihilate the constants.
HostMatrix insulated_laplacian(int side);
HostMatrix periodic_laplacian(int side);

/// A free square or cube of nodes, each tied by a spring to its 8 or 26 neighbours. Its blocks are full.
Model free_truss(int side, int dimension);

/// A free cube of nodes with three displacements and three rotations, joined along the axes by Timoshenko beams.
Model free_frame(int side);

/// The ways in which codes keep the rows of Dirichlet values.
enum class Dirichlet {
  stored_zeros,  ///< The row and the column are zero but for the diagonal.
  penalty,       ///< 1e30 is added to the diagonal.
  columns_kept,  ///< The row is the identity's, and the column stays.
};

using RowSet = std::function<bool(int row)>;

/// The rows of the nodes at x = 0.
RowSet first_face(const Model& model);

/// The solution is integers(), also in the `fixed` rows.
Model constrained(Model model, const RowSet& fixed, Dirichlet form);

/// Without the `fixed` rows and columns, which must form whole nodes. The solution is integers().
Model reduced(const Model& model, const RowSet& fixed);

/// reduced() by first_face().
Model clamped(const Model& model);

HostMatrix without_zeros(const HostMatrix& A);

/// Each of a model's points, once for each row of its node.
std::vector<double> coordinates_of_rows(const Model& model);

}  // namespace kola::test

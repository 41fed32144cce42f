#include "mesh.hpp"

#include <Eigen/LU>
#include <Eigen/SparseCore>

#include "support/gmsh.hpp"

namespace kola::benchmark {

gallery::Problem poisson_on_mesh(const std::string& file, gallery::Part part) {
  const example::Mesh mesh = example::read_gmsh(file);
  const std::vector<bool> is_fixed = example::find_boundary(mesh);
  const auto first_row_of = [&](int rank) { return static_cast<Index>(GlobalIndex{mesh.nodes()} * rank / part.ranks); };
  const Index first = first_row_of(part.rank);
  const Index rows = first_row_of(part.rank + 1) - first;

  gallery::Problem problem;
  problem.rows = mesh.nodes();
  problem.first_row = first;
  problem.rhs.resize(rows);
  std::vector<Eigen::Triplet<double>> terms;
  for (auto corners = mesh.corners.begin(); corners != mesh.corners.end(); corners += 4) {
    Eigen::Matrix4d places = Eigen::Matrix4d::Ones();
    for (int i = 0; i < 4; ++i) places.row(i).head<3>() = Eigen::Vector3d(&mesh.coordinates[3 * corners[i]]);
    const Eigen::Matrix<double, 3, 4> gradients = places.inverse().topRows<3>();
    const double volume = std::abs(places.determinant()) / 6;
    for (int i = 0; i < 4; ++i) {
      const Index row = corners[i] - first;
      if (row < 0 || row >= rows) continue;
      if (!is_fixed[corners[i]]) problem.rhs[row] += volume / 4;
      for (int j = 0; j < 4; ++j)
        if (i == j || !(is_fixed[corners[i]] || is_fixed[corners[j]]))
          terms.emplace_back(row, corners[j], volume * gradients.col(i).dot(gradients.col(j)));
    }
  }

  Eigen::SparseMatrix<double, Eigen::RowMajor> matrix(rows, mesh.nodes());
  matrix.setFromTriplets(terms.begin(), terms.end());
  problem.offsets.assign(matrix.outerIndexPtr(), matrix.outerIndexPtr() + rows + 1);
  problem.columns.assign(matrix.innerIndexPtr(), matrix.innerIndexPtr() + matrix.nonZeros());
  problem.values.assign(matrix.valuePtr(), matrix.valuePtr() + matrix.nonZeros());
  return problem;
}

}  // namespace kola::benchmark

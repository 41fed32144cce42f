#include "support/meshes.hpp"

#include <array>
#include <kola/gallery/gallery.hpp>

#include "support/oracles.hpp"

namespace kola::test {
namespace {

using Step = std::array<int, 3>;

/// A weighted sum of unknowns, whose square is an energy.
using Strain = std::vector<std::pair<int, double>>;

void add_energy(HostMatrix& A, const Strain& strain, double stiffness = 1) {
  for (const auto& [row, left] : strain)
    for (const auto& [column, right] : strain) A.entries.push_back({row, column, stiffness * left * right});
}

HostMatrix grid_of_conductors(int side, bool wraps) {
  HostMatrix A{side * side, side * side, {}};
  for (int line = 0; line < side; ++line)
    for (int i = 0; i < (wraps ? side : side - 1); ++i) {
      const int next = (i + 1) % side;
      add_energy(A, {{line * side + i, 1}, {line * side + next, -1}});
      add_energy(A, {{i * side + line, 1}, {next * side + line, -1}});
    }
  return A;
}

HostMatrix with_duplicates_summed(const HostMatrix& A) { return multiply(diagonal_matrix(Numbers(A.m, 1)), A); }

Model with_load(Model model) {
  model.b = multiply(model.A, integers(model.A.m));
  return model;
}

/// Calls join(A, first row, other first row, step) once for each pair of nodes that share a cell.
template <class Join>
Model lattice(int side, int dimension, int node_size, Join join) {
  const Step ends = {side, side, dimension == 3 ? side : 1};
  const int nodes = ends[0] * ends[1] * ends[2];
  Model model{{nodes * node_size, nodes * node_size, {}}, {}, {}, dimension, node_size};
  for (int node = 0; node < nodes; ++node) {
    const Step place = {node % side, node / side % side, node / side / side};
    model.coordinates.insert(model.coordinates.end(), place.begin(), place.begin() + dimension);
    for (int slot = 14; slot < 27; ++slot) {  // those after the centre of 3 × 3 × 3
      const Step step = {slot % 3 - 1, slot / 3 % 3 - 1, slot / 9 - 1};
      bool is_inside = true;
      for (int d = 0; d < 3; ++d) is_inside = is_inside && place[d] + step[d] >= 0 && place[d] + step[d] < ends[d];
      const int other = node + step[0] + side * (step[1] + side * step[2]);
      if (is_inside) join(model.A, node * node_size, other * node_size, step);
    }
  }
  model.A = with_duplicates_summed(model.A);
  return with_load(model);
}

int squared_length(const Step& step) { return step[0] * step[0] + step[1] * step[1] + step[2] * step[2]; }

}  // namespace

Model model_of(const HostMatrix& A, Field field) { return {A, multiply(A, integers(A.m, field)), {}}; }

Model from_gallery(const std::string& specification) {
  const gallery::Problem problem = gallery::make(specification);
  const auto rows = static_cast<int>(problem.rows);
  Model model{{rows, rows, {}}, {problem.rhs.begin(), problem.rhs.end()}, problem.coordinates, 3, problem.block_size};
  model.A.entries.reserve(problem.values.size());
  for (int row = 0; row < rows; ++row)
    for (Offset k = problem.offsets[row]; k < problem.offsets[row + 1]; ++k)
      model.A.entries.push_back({row, problem.columns[k], problem.values[k]});
  return model;
}

HostMatrix insulated_laplacian(int side) { return grid_of_conductors(side, false); }
HostMatrix periodic_laplacian(int side) { return grid_of_conductors(side, true); }

Model free_truss(int side, int dimension) {
  return lattice(side, dimension, dimension, [dimension](HostMatrix& A, int from, int to, const Step& step) {
    Strain stretch;
    for (int d = 0; d < dimension; ++d) stretch.insert(stretch.end(), {{to + d, step[d]}, {from + d, -step[d]}});
    add_energy(A, stretch, 2.0 / (1 << squared_length(step)));
  });
}

Model free_frame(int side) {
  return lattice(side, 3, 6, [](HostMatrix& A, int from, int to, const Step& step) {
    if (squared_length(step) > 1) return;
    for (int d = 0; d < 3; ++d) {
      const int e = (d + 1) % 3;
      const int f = (d + 2) % 3;
      Strain slip = {{to + d, 1}, {from + d, -1}};  // less the mean rotation × step
      for (const int end : {from, to})
        slip.insert(slip.end(), {{end + 3 + e, -0.5 * step[f]}, {end + 3 + f, 0.5 * step[e]}});
      add_energy(A, slip);
      add_energy(A, {{to + 3 + d, 1}, {from + 3 + d, -1}}, 0.25);
    }
  });
}

RowSet first_face(const Model& model) {
  return [points = coordinates_of_rows(model), stride = model.dimension](int row) { return points[row * stride] == 0; };
}

Model constrained(Model model, const RowSet& fixed, Dirichlet form) {
  for (Entry& entry : model.A.entries)
    if (form != Dirichlet::penalty && (fixed(entry.row) || (form == Dirichlet::stored_zeros && fixed(entry.column))))
      entry.value = 0;
  for (int row = 0; row < model.A.m; ++row)
    if (fixed(row)) model.A.entries.push_back({row, row, form == Dirichlet::penalty ? 1e30 : 1});
  return with_load(model);
}

Model reduced(const Model& model, const RowSet& fixed) {
  Model rest{{0, 0, {}}, {}, {}, model.dimension, model.node_size};
  std::vector<int> numbers(model.A.m, -1);
  for (int row = 0; row < model.A.m; ++row) {
    if (fixed(row)) continue;
    numbers[row] = rest.A.m++;
    if (model.coordinates.empty() || row % model.node_size != 0) continue;
    const auto point = model.coordinates.begin() + row / model.node_size * model.dimension;
    rest.coordinates.insert(rest.coordinates.end(), point, point + model.dimension);
  }
  rest.A.n = rest.A.m;
  for (const Entry& entry : model.A.entries)
    if (numbers[entry.row] >= 0 && numbers[entry.column] >= 0)
      rest.A.entries.push_back({numbers[entry.row], numbers[entry.column], entry.value});
  return with_load(rest);
}

Model clamped(const Model& model) { return reduced(model, first_face(model)); }

HostMatrix without_zeros(const HostMatrix& A) {
  HostMatrix sparser{A.m, A.n, {}};
  for (const Entry& entry : A.entries)
    if (entry.value != 0.0) sparser.entries.push_back(entry);
  return sparser;
}

std::vector<double> coordinates_of_rows(const Model& model) {
  std::vector<double> repeated;
  for (int row = 0; row < model.A.m; ++row)
    for (int axis = 0; axis < model.dimension; ++axis)
      repeated.push_back(model.coordinates[row / model.node_size * model.dimension + axis]);
  return repeated;
}

}  // namespace kola::test

#include "support/bases.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "base/scramble.hpp"

namespace kola::test {
namespace {

/// The stiffness and the mass of a basis along one axis. Functions with a negative number are fixed.
struct Axis {
  int size = 0;
  std::map<std::pair<int, int>, std::pair<double, double>> entries;

  void add(int i, int j, double stiffness, double mass) {
    if (i < 0 || j < 0) return;
    size = std::max(size, i + 1);
    entries[{i, j}].first += stiffness;
    entries[{i, j}].second += mass;
  }
};

/// K ⊗ M + M ⊗ K, where function (i, j) has the number row(i, j).
template <class Row>
HostMatrix tensor_product(const Axis& x, const Axis& y, const Row& row) {
  HostMatrix A{x.size * y.size, x.size * y.size, {}};
  for (const auto& [i, along_x] : x.entries)
    for (const auto& [j, along_y] : y.entries)
      A.entries.push_back({row(i.first, j.first), row(i.second, j.second),
                           along_x.first * along_y.second + along_x.second * along_y.first});
  return A;
}

/// On (−1, 1) the shapes are (1 ∓ x) / 2, and then Lₖ − Lₖ₋₂. This is the coefficient of Legendre's Lₙ in shape k.
double coefficient(int k, int n) {
  if (k < 2) return n == 0 ? 0.5 : n == 1 ? k - 0.5 : 0;
  return n == k ? 1 : n == k - 2 ? -1 : 0;
}

Axis continuous_axis(const std::vector<double>& widths, int degree, bool fixes_first) {
  Axis axis;
  int first = fixes_first ? -1 : 0;
  for (const double h : widths) {
    const auto number = [&](int k) { return first + (k == 0 ? 0 : k == 1 ? degree : k - 1); };
    for (int k = 0; k <= degree; ++k)
      for (int l = 0; l <= degree; ++l) {
        double mass = 0;
        for (int n = 0; n <= degree; ++n) mass += coefficient(k, n) * coefficient(l, n) * h / (2 * n + 1);
        const double stiffness = k < 2 && l < 2 ? (k == l ? 1 : -1) : k == l ? 4 * (2 * k - 1) : 0;
        axis.add(number(k), number(l), stiffness / h, mass);
      }
    first += degree;
  }
  return axis;
}

/// On cells of width 2, where Lₖ(±1) = (±1)ᵏ and L′ₖ(1) = k (k + 1) / 2. Both ends are fixed weakly.
Axis discontinuous_axis(int cells, int degree) {
  const int size = degree + 1;
  Axis axis;
  for (int i = 0; i < cells * size; ++i)
    for (int k = i % size, l = 0; l < size; ++l)
      axis.add(i, i - k + l, (k + l) % 2 == 0 ? std::min(k, l) * (std::min(k, l) + 1) : 0,
               k == l ? 2.0 / (2 * k + 1) : 0);
  for (int face = 0; face <= cells; ++face) {
    const auto jump = [&](int i) { return i < face * size ? 1 : i % size % 2 == 0 ? -1 : 1; };
    const auto flux = [&](int i) { return jump(i) * (i % size) * (i % size + 1) / (face % cells == 0 ? 2.0 : 4.0); };
    const int begin = std::max(face - 1, 0) * size;
    const int end = std::min(face + 1, cells) * size;
    for (int i = begin; i < end; ++i)
      for (int j = begin; j < end; ++j)
        axis.add(i, j, size * size * jump(i) * jump(j) - flux(i) * jump(j) - jump(i) * flux(j), 0);
  }
  return axis;
}

HostMatrix by_lines(const Axis& x, const Axis& y) {
  return tensor_product(x, y, [&](int i, int j) { return j * x.size + i; });
}

}  // namespace

HostMatrix boundary_layer(int columns, int layers) {
  std::vector<double> heights(layers, 1);
  for (int layer = 0; layer < layers; ++layer) heights[layer] = std::min(std::ldexp(1.0, layer - 12), 1.0);
  return by_lines(continuous_axis(std::vector<double>(columns, 1), 1, true), continuous_axis(heights, 1, false));
}

HostMatrix hierarchical_laplacian(int cells, int degree) {
  const std::vector<double> widths(cells, 1);
  return by_lines(continuous_axis(widths, degree, true), continuous_axis(widths, degree, false));
}

HostMatrix discontinuous_laplacian(int cells, int degree) {
  const Axis axis = discontinuous_axis(cells, degree);
  const int size = degree + 1;
  HostMatrix A = tensor_product(
      axis, axis, [&](int i, int j) { return ((j / size * cells + i / size) * size + j % size) * size + i % size; });
  const auto meet_at_a_corner = [&](const Entry& entry) {
    const auto cell = entry.row / (size * size), other = entry.column / (size * size);
    return cell / cells != other / cells && cell % cells != other % cells;
  };
  A.entries.erase(std::remove_if(A.entries.begin(), A.entries.end(), meet_at_a_corner), A.entries.end());
  return A;
}

HostMatrix bilinear_prolongation(int side, int components) {
  const int fine = 2 * side + 1;
  HostMatrix P{fine * fine * components, side * side * components, {}};
  for (int column = 0; column < P.n; ++column)
    for (int i = 0; i < 3; ++i)
      for (int j = 0; j < 3; ++j) {
        const int node = (2 * (column / components / side) + i) * fine + 2 * (column / components % side) + j;
        P.entries.push_back({node * components + column % components, column, (i == 1 ? 1 : 0.5) * (j == 1 ? 1 : 0.5)});
      }
  return P;
}

Renumbered::Renumbered(const Model& model, const std::vector<int>& rows) {
  const auto size = static_cast<int>(rows.size());
  std::vector<int> places(model.A.m, -1);
  for (int place = 0; place < size; ++place) places[rows[place]] = place;
  HostMatrix A{size, size, {}};
  for (const auto& [row, column, value] : model.A.entries)
    if (places[row] >= 0 && places[column] >= 0) A.entries.push_back({places[row], places[column], value});
  system = model_of(A);
  system.dimension = model.dimension;
  for (const int row : rows) {
    const auto point = model.coordinates.begin() + std::ptrdiff_t{row / model.node_size} * model.dimension;
    system.coordinates.insert(system.coordinates.end(), point, point + model.dimension);
    fields.push_back(row % model.node_size);
  }
}

std::vector<int> by_component(const Model& model) {
  std::vector<int> rows;
  for (int component = 0; component < model.node_size; ++component)
    for (int row = component; row < model.A.m; row += model.node_size) rows.push_back(row);
  return rows;
}

std::vector<int> on_rollers(const Model& model) {
  std::vector<int> rows;
  for (int row = 0; row < model.A.m; ++row)
    if (row % model.node_size == 0 || model.coordinates[row] != 0) rows.push_back(row);
  return rows;
}

std::vector<int> shuffled(std::vector<int> rows) {
  std::sort(rows.begin(), rows.end(), [](int a, int b) { return detail::scramble(a) < detail::scramble(b); });
  return rows;
}

}  // namespace kola::test

#include "support/coupled_systems.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "support/oracles.hpp"

namespace kola::test {
namespace {

/// The inner faces of n × n cells: those across x, then those across y.
struct Faces {
  using Place = std::array<double, 2>;

  int count() const { return 2 * n * (n - 1); }
  int axis(int face) const { return face / (n * (n - 1)); }

  /// Along and across the face's axis. −1 beyond a wall.
  int neighbour(int face, int along, int across) const {
    const int i = face % (n - 1) + along, j = face / (n - 1) % n + across;
    return i < 0 || i >= n - 1 || j < 0 || j >= n ? -1 : face + along + across * (n - 1);
  }

  Place place(int face, double along = 0, double across = 0) const {
    Place at{};
    at[axis(face)] = (face % (n - 1) + 1 + along) / n;
    at[1 - axis(face)] = (face / (n - 1) % n + 0.5 + across) / n;
    return at;
  }

  /// Cells by faces.
  HostMatrix divergence() const {
    HostMatrix B{n * n, count(), {}};
    for (int face = 0; face < count(); ++face)
      for (const double side : {-0.5, 0.5}) {
        const Place at = place(face, side);
        B.entries.push_back({static_cast<int>(at[0] * n) + n * static_cast<int>(at[1] * n), face, 2 * side / n});
      }
    return B;
  }

  int n;
};

double wind(const Faces::Place& at, int axis) {
  return (axis == 0 ? 1 : -1) * std::sin(M_PI * at[axis]) * std::cos(M_PI * at[1 - axis]);
}

HostMatrix momentum(const Faces& faces, const Flow& flow) {
  const double h = 1.0 / faces.n;
  HostMatrix F{faces.count(), faces.count(), {}};
  for (int face = 0; face < F.m; ++face) {
    const int axis = faces.axis(face);
    for (const auto& [along, across] : {std::pair(1, 0), std::pair(-1, 0), std::pair(0, 1), std::pair(0, -1)}) {
      const Faces::Place at = faces.place(face, along / 2.0, across / 2.0);
      const bool is_inside = std::abs(at[0] - 0.5) < 0.1666 && std::abs(at[1] - 0.5) < 0.1666;
      const double viscosity = flow.viscosity * (is_inside ? flow.inclusion : 1);
      const double flux = flow.speed * h * (along * wind(at, axis) + across * wind(at, 1 - axis));
      F.entries.push_back({face, face, viscosity});
      if (const int other = faces.neighbour(face, along, across); other >= 0)
        F.entries.push_back({face, other, flux / 2 - viscosity});
    }
    const double stretch = wind(faces.place(face, 0.5), axis) - wind(faces.place(face, -0.5), axis);
    F.entries.push_back({face, face, h * h * flow.inverse_step + (flow.is_newton ? flow.speed * h * stretch : 0)});
  }
  return F;
}

void place(HostMatrix& A, int row, int column, const HostMatrix& block) {
  for (const Entry& entry : block.entries) A.entries.push_back({row + entry.row, column + entry.column, entry.value});
}

void place_with_mirror(HostMatrix& A, int row, int column, const HostMatrix& block) {
  place(A, row, column, block);
  place(A, column, row, transposed(block));
}

Coupled with_fields(const std::vector<int>& sizes) {
  std::vector<int> fields;
  for (std::size_t field = 0; field < sizes.size(); ++field)
    fields.insert(fields.end(), sizes[field], static_cast<int>(field));
  const auto rows = static_cast<int>(fields.size());
  return {{rows, rows, {}}, fields};
}

}  // namespace

void Coupled::constrain(const std::vector<std::pair<int, Number>>& terms, int field) {
  for (const auto& [column, weight] : terms)
    A.entries.insert(A.entries.end(), {{A.m, column, weight}, {column, A.m, std::conj(weight)}});
  A.n = ++A.m;
  fields.push_back(field);
}

Numbers Coupled::load(Field field) const { return multiply(A, integers(A.m, field)); }

Coupled cavity(int cells, const Flow& flow) {
  const Faces faces{cells};
  const HostMatrix B = faces.divergence();
  Coupled system = with_fields({B.n / 2, B.n / 2, B.m});
  place(system.A, 0, 0, momentum(faces, flow));
  place_with_mirror(system.A, B.n, 0, B);
  if (flow.grad_div != 0) place(system.A, 0, 0, scaled(multiply(transposed(B), B), flow.grad_div * cells * cells));
  if (flow.stabilization != 0) place(system.A, B.n, B.n, scaled(multiply(B, transposed(B)), -flow.stabilization));
  return system;
}

Coupled consolidation(int cells, double permeability) {
  const Faces faces{cells};
  const HostMatrix B = faces.divergence();
  const double area = 1.0 / (cells * cells);
  Coupled system = with_fields({B.n / 2, B.n / 2, B.n, B.m});
  place(system.A, 0, 0, momentum(faces, {}));
  for (int face = 0; face < B.n; ++face) {
    system.A.entries.push_back({B.n + face, B.n + face, 4 * area / permeability / 6});
    for (const int along : {-1, 1})
      if (const int other = faces.neighbour(face, along, 0); other >= 0)
        system.A.entries.push_back({B.n + face, B.n + other, area / permeability / 6});
  }
  for (const int column : {0, B.n}) place_with_mirror(system.A, 2 * B.n, column, B);
  place(system.A, 2 * B.n, 2 * B.n, diagonal_matrix(Numbers(B.m, -0.01 * area)));
  return system;
}

Coupled tied_trusses(int side) {
  const Model free = free_truss(side, 3);
  const Model held = clamped(free);
  Coupled system{disconnected(held.A, free.A), std::vector<int>(held.A.m + free.A.m)};
  const auto node_at = [](const Model& model, const std::array<double, 3>& point) {
    int node = 0;
    while (!std::equal(point.begin(), point.end(), model.coordinates.begin() + 3 * node)) ++node;
    return node;
  };
  for (int i = 0; i < side * side; ++i) {
    const double y = i % side, z = (i - y) / side;
    const int slave = held.A.m + 3 * node_at(free, {0, y, z});
    const int near = 3 * node_at(held, {side - 1.0, y, z});
    const int far = 3 * node_at(held, {side - 1.0, y > 0 ? y - 1 : 1, z});
    for (int a = 0; a < 3; ++a) system.constrain({{slave + a, 1}, {near + a, -0.75}, {far + a, -0.25}}, 1);
  }
  return system;
}

Coupled rescaled(Coupled system, int field, double factor) {
  for (Entry& entry : system.A.entries)
    entry.value *=
        (system.fields[entry.row] == field ? factor : 1) * (system.fields[entry.column] == field ? factor : 1);
  return system;
}

}  // namespace kola::test

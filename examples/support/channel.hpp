// Biquadratic cells for the channel of Schäfer and Turek's benchmark: a ring round the cylinder, and a wake behind it.
#pragma once

#include <array>
#include <cmath>
#include <vector>

#include "vtk.hpp"

namespace example {

struct Channel {
  static constexpr double height = 0.41, length = 2.2, centre = 0.2, radius = 0.05;
  static constexpr std::array<int, 4> corners = {0, 2, 6, 8};  ///< Among a cell's nodes, which go row by row.

  enum class Boundary { none, inlet, wall, cylinder };

  /// With n cells across it.
  explicit Channel(int n) {
    const int side = 2 * n, round = 4 * side, layers = 2 * n, columns = 4 * n;
    for (int layer = 0; layer <= layers; ++layer)
      for (int k = 0; k < round; ++k) add_ring_node(k / side, 1.0 * (k % side) / side, 1.0 * layer / layers);
    const int first_in_wake = nodes();
    for (int column = 1; column <= columns; ++column)
      for (int k = 0; k <= side; ++k) {
        const double x = height + (length - height) * graded(1.0 * column / columns, 4);
        add_node(x, height * k / side, k % side == 0 ? Boundary::wall : Boundary::none);
      }
    add_cells(layers, round, [&](int layer, int k) { return layer * round + k % round; });
    add_cells(columns, side, [&](int column, int k) {
      return column == 0 ? layers * round + k : first_in_wake + (column - 1) * (side + 1) + k;
    });
  }

  int nodes() const { return static_cast<int>(boundaries.size()); }
  int cells() const { return static_cast<int>(cell_nodes.size() / 9); }

  /// Writes `name`.vtu.
  void write_vtk(const std::string& name, const std::vector<Field>& fields) const {
    constexpr int biquadratic_quadrilateral = 28;
    std::vector<double> positions;
    std::vector<int> connectivity, ends;
    for (int node = 0; node < nodes(); ++node)
      positions.insert(positions.end(), {points[2 * node], points[2 * node + 1], 0});
    for (int cell = 0; cell < cells(); ++cell) {
      for (const int i : {0, 2, 8, 6, 1, 5, 7, 3, 4}) connectivity.push_back(cell_nodes[9 * cell + i]);
      ends.push_back(9 * (cell + 1));
    }
    vtk::write_file(name + ".vtu", "UnstructuredGrid", [&](std::ostream& out) {
      out << "<UnstructuredGrid>\n<Piece NumberOfPoints='" << nodes() << "' NumberOfCells='" << cells() << "'>\n";
      vtk::write_fields(out, fields);
      out << "<Points>\n";
      vtk::write_array(out, "Float64", "position", positions, 3);
      out << "</Points>\n<Cells>\n";
      vtk::write_array(out, "Int32", "connectivity", connectivity);
      vtk::write_array(out, "Int32", "offsets", ends);
      vtk::write_array(out, "UInt8", "types", std::vector<int>(cells(), biquadratic_quadrilateral));
      out << "</Cells>\n</Piece>\n";
    });
  }

  std::vector<double> points;  ///< x and y of each node.
  std::vector<Boundary> boundaries;
  std::vector<int> cell_nodes;

 private:
  /// Maps (0, 1) onto itself, with a slope that grows by this ratio.
  static double graded(double t, double ratio) { return (std::pow(ratio, t) - 1) / (ratio - 1); }

  void add_node(double x, double y, Boundary boundary) {
    points.insert(points.end(), {x, y});
    boundaries.push_back(boundary);
  }

  /// The ring fills a square, whose sides count anticlockwise from the one that faces the wake.
  void add_ring_node(int side, double along, double outward) {
    const std::array<double, 4> square = {0, 1, along, 1 - along};
    const double x = height * square[std::array{1, 3, 0, 2}[side]], y = height * square[std::array{2, 1, 3, 0}[side]];
    const double angle = pi / 2 * (side + along - 0.5), share = graded(outward, 6);
    const Boundary outer = side == 2 ? Boundary::inlet : side == 0 && along > 0 ? Boundary::none : Boundary::wall;
    add_node((1 - share) * (centre + radius * std::cos(angle)) + share * x,
             (1 - share) * (centre + radius * std::sin(angle)) + share * y,
             outward == 0   ? Boundary::cylinder
             : outward == 1 ? outer
                            : Boundary::none);
  }

  template <class NodeAt>
  void add_cells(int width, int breadth, const NodeAt& node_at) {
    for (int i = 0; i < width; i += 2)
      for (int j = 0; j < breadth; j += 2)
        for (int k = 0; k < 9; ++k) cell_nodes.push_back(node_at(i + k % 3, j + k / 3));
  }
};

}  // namespace example

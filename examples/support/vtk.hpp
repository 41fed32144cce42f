// Writes fields at the nodes in VTK's XML formats, for ParaView.
#pragma once

#include <cerrno>
#include <fstream>
#include <kola/kola.hpp>
#include <string>
#include <system_error>
#include <vector>

#include "grid.hpp"
#include "mesh.hpp"

namespace example {

struct Field {
  std::string name;
  std::vector<double> values;
  int components = 1;  ///< At each node.
};

namespace vtk {

/// Writes the frame of a file of this type around what `write_body` writes. @throws kola::FileError
template <class Body>
void write_file(const std::string& path, const char* type, const Body& write_body) {
  std::ofstream out(path);
  out.precision(9);
  out << "<?xml version='1.0'?>\n<VTKFile type='" << type << "' version='0.1'>\n";
  write_body(out);
  out << "</" << type << ">\n</VTKFile>\n";
  out.close();
  if (!out) throw kola::FileError("cannot write ", path, ": ", std::generic_category().message(errno), ".");
}

template <class T>
void write_array(std::ostream& out, const char* type, const std::string& name, const std::vector<T>& items,
                 int components = 1) {
  out << "<DataArray type='" << type << "' Name='" << name << "' NumberOfComponents='" << components
      << "' format='ascii'>\n";
  for (const T& item : items) out << item << '\n';
  out << "</DataArray>\n";
}

inline void write_fields(std::ostream& out, const std::vector<Field>& fields) {
  out << "<PointData>\n";
  for (const Field& field : fields) write_array(out, "Float64", field.name, field.values, field.components);
  out << "</PointData>\n";
}

inline void write_piece(const std::string& path, const Mesh& mesh, const std::vector<Field>& fields) {
  constexpr int tetrahedron = 10;
  std::vector<int> ends(mesh.cells());
  for (int cell = 0; cell < mesh.cells(); ++cell) ends[cell] = 4 * (cell + 1);
  write_file(path, "UnstructuredGrid", [&](std::ostream& out) {
    out << "<UnstructuredGrid>\n<Piece NumberOfPoints='" << mesh.nodes() << "' NumberOfCells='" << mesh.cells()
        << "'>\n";
    write_fields(out, fields);
    out << "<Points>\n";
    write_array(out, "Float64", "position", mesh.coordinates, 3);
    out << "</Points>\n<Cells>\n";
    write_array(out, "Int32", "connectivity", mesh.corners);
    write_array(out, "Int32", "offsets", ends);
    write_array(out, "UInt8", "types", std::vector<int>(mesh.cells(), tetrahedron));
    out << "</Cells>\n</Piece>\n";
  });
}

}  // namespace vtk

/// Writes `name`.vti.
inline void write_vtk(const std::string& name, const Grid& grid, const std::vector<Field>& fields) {
  std::string extent;
  for (int d = 0; d < 3; ++d) extent += " 0 " + std::to_string(grid.counts[d] - 1);
  vtk::write_file(name + ".vti", "ImageData", [&](std::ostream& out) {
    out << "<ImageData WholeExtent='" << extent << "' Origin='0 0 0' Spacing='" << grid.spacing[0] << ' '
        << grid.spacing[1] << ' ' << grid.spacing[2] << "'>\n<Piece Extent='" << extent << "'>\n";
    vtk::write_fields(out, fields);
    out << "</Piece>\n";
  });
}

/// Writes `name`.vtu, or on several ranks a piece for each, and `name`.pvtu, which lists them.
inline void write_vtk(const std::string& name, const Mesh& mesh, const std::vector<Field>& fields,
                      const kola::Communicator& ranks) {
  if (ranks.size() == 1) return vtk::write_piece(name + ".vtu", mesh, fields);
  const auto piece = [&name](int rank) { return name + "_rank" + std::to_string(rank) + ".vtu"; };
  vtk::write_piece(piece(ranks.rank()), mesh, fields);
  if (ranks.rank() > 0) return;
  vtk::write_file(name + ".pvtu", "PUnstructuredGrid", [&](std::ostream& out) {
    out << "<PUnstructuredGrid>\n<PPointData>\n";
    for (const Field& field : fields)
      out << "<PDataArray type='Float64' Name='" << field.name << "' NumberOfComponents='" << field.components
          << "'/>\n";
    out << "</PPointData>\n<PPoints><PDataArray type='Float64' NumberOfComponents='3'/></PPoints>\n";
    for (int rank = 0; rank < ranks.size(); ++rank) out << "<Piece Source='" << piece(rank) << "'/>\n";
  });
}

}  // namespace example

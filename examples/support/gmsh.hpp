// Reads the tetrahedra of a Gmsh file: MSH 4.1 or 2.2, in ASCII.
#pragma once

#include <cerrno>
#include <fstream>
#include <kola/base/error.hpp>
#include <set>
#include <string>
#include <string_view>
#include <system_error>
#include <unordered_map>

#include "mesh.hpp"
#include "words.hpp"

namespace example {

/// Reads a stream when it is made. `name` is for messages.
class GmshReader {
 public:
  GmshReader(std::istream& in, const std::string& name) : words_(in, name) {
    if (!words_.try_next_line() || words_.word() != "$MeshFormat")
      throw kola::FileError("", name, " is no Gmsh mesh, which starts with $MeshFormat. Make one with gmsh -3.");
    read_format();
    while (words_.try_next_line()) read_section(std::string(words_.word()));
    if (!has_elements_) throw kola::FileError("", name, " is cut off before its $Elements. Save or copy it again.");
    if (mesh.corners.empty())
      throw kola::FileError("", name, " has no tetrahedra. Mesh it with gmsh -3, and if the geometry has physical ",
                            "groups, give it a Physical Volume.");
  }

  Mesh mesh;

 private:
  struct Node {
    std::array<double, 3> position;
    int number = -1;  ///< In the mesh, once a tetrahedron has it.
  };

  void read_format() {
    const std::string_view version = words_.next_line().word();
    has_blocks_ = version == "4.1";
    if (!has_blocks_ && version != "2.2")
      words_.fail("MSH version ", version, " is neither 4.1 nor 2.2. Save it with gmsh -format msh41.");
    if (words_.number("the file type") != 0) words_.fail("the file is binary. Save it as ASCII, without gmsh -bin.");
    expect("$EndMeshFormat");
  }

  void read_section(const std::string& title) {
    if (title[0] != '$') words_.fail("expected a section such as $Nodes, but found '", title, "'.");
    const std::string end = "$End" + title.substr(1);
    if (title != "$Nodes" && title != "$Elements") {
      while (words_.next_line().word() != end) continue;
      return;
    }
    // MSH 4.1 counts blocks here, and 2.2 single lines.
    for (auto left = words_.next_line().number("a count"); left > 0; --left) {
      words_.next_line();
      if (title == "$Nodes") {
        has_blocks_ ? read_node_block() : add_node(words_.number("a node tag"));
      } else {
        has_blocks_ ? read_element_block() : read_element_line();
      }
    }
    expect(end);
    has_elements_ = has_elements_ || title == "$Elements";
  }

  void read_node_block() {
    for (const char* unused : {"a dimension", "an entity tag", "0 or 1"}) words_.number(unused);
    std::vector<std::int64_t> tags;
    for (auto left = words_.number("a count"); left > 0; --left)
      tags.push_back(words_.next_line().number("a node tag"));
    for (const std::int64_t tag : tags) {
      words_.next_line();
      add_node(tag);
    }
  }

  void read_element_block() {
    for (const char* unused : {"a dimension", "an entity tag"}) words_.number(unused);
    const auto type = words_.number("an element type");
    for (auto left = words_.number("a count"); left > 0; --left) {
      words_.next_line().number("an element tag");
      add_element(type);
    }
  }

  void read_element_line() {
    words_.number("an element tag");
    const auto type = words_.number("an element type");
    for (auto left = words_.number("a count"); left > 0; --left) words_.number("a tag");
    add_element(type);
  }

  void add_node(std::int64_t tag) {
    Node node{};
    for (double& x : node.position) x = words_.number<double>("a coordinate");
    if (!nodes_.emplace(tag, node).second) words_.fail("node ", tag, " is defined twice.");
  }

  void add_element(std::int64_t type) {
    // Gmsh's types up to order 5. A tetrahedron of any order lists its corners first.
    static const std::set<std::int64_t> tetrahedra = {4, 11, 29, 30, 31};
    static const std::set<std::int64_t> flat = {1,  2,  3,  8,  9,  10, 15, 16, 20, 21,
                                                22, 23, 24, 25, 26, 27, 28, 36, 37, 38};
    if (flat.count(type) > 0) return;
    if (tetrahedra.count(type) == 0)
      words_.fail("an element of type ", type, " is no tetrahedron, and leaving it out would make a hole. ",
                  "Mesh all volumes with tetrahedra.");
    std::array<int, 4> corners{};
    for (int& corner : corners) corner = number_of(words_.number("a node tag"));
    // MSH 2.2 repeats an element for each physical group that has it.
    if (mesh.cells() > 0 && std::equal(corners.begin(), corners.end(), mesh.corners.end() - 4)) return;
    mesh.corners.insert(mesh.corners.end(), corners.begin(), corners.end());
  }

  int number_of(std::int64_t tag) {
    const auto found = nodes_.find(tag);
    if (found == nodes_.end()) words_.fail("the element has node ", tag, ", which $Nodes does not define.");
    Node& node = found->second;
    if (node.number < 0) {
      node.number = mesh.nodes();
      mesh.coordinates.insert(mesh.coordinates.end(), node.position.begin(), node.position.end());
    }
    return node.number;
  }

  void expect(const std::string& end) {
    const std::string_view found = words_.next_line().word();
    if (found != end) words_.fail("expected ", end, ", but found '", found, "'. A count above may be too small.");
  }

  Words words_;
  std::unordered_map<std::int64_t, Node> nodes_;
  bool has_blocks_ = false;
  bool has_elements_ = false;
};

/// Leaves out points, lines, surface elements and the nodes that are no tetrahedron's corner.
/// @throws kola::FileError, which names the cause and the line.
inline Mesh read_gmsh(const std::string& path) {
  std::ifstream file(path);
  if (!file) throw kola::FileError("cannot open ", path, ": ", std::generic_category().message(errno), ".");
  return GmshReader(file, path).mesh;
}

}  // namespace example

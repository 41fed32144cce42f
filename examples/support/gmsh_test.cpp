#include "gmsh.hpp"

#include <gmock/gmock.h>

#include <sstream>

namespace example {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

// Two tetrahedra among a point and a triangle. The tags have gaps and no order, and no tetrahedron has node 99.
const std::string msh41 = R"($MeshFormat
4.1 0 8
$EndMeshFormat
$PhysicalNames
1
3 1 "$Nodes"
$EndPhysicalNames
$Nodes
2 6 3 5000000000
0 1 0 1
99
7 7 7
3 1 0 5
10
3
5000000000
20
21
0 0 0
1 0 0
0 1 0
0 0 1.5
1 1 1e0
$EndNodes
$Elements
3 4 1 9
0 1 15 1
1 99
2 1 2 1
2 10 3 20
3 1 4 2
8 10 3 5000000000 20
9 3 5000000000 20 21
$EndElements
)";

// The same, with the first tetrahedron in two physical groups.
const std::string msh22 = R"($MeshFormat
2.2 0 8
$EndMeshFormat
$Nodes
6
99 7 7 7
10 0 0 0
3 1 0 0
50 0 1 0
20 0 0 1.5
21 1 1 1
$EndNodes
$Elements
5
1 15 2 0 1 99
2 2 2 0 1 10 3 20
3 4 2 1 1 10 3 50 20
4 4 2 2 1 10 3 50 20
5 4 0 3 50 20 21
$EndElements
)";

Mesh read_text(const std::string& text) {
  std::istringstream in(text);
  return GmshReader(in, "part.msh").mesh;
}

std::string replaced(std::string text, const std::string& from, const std::string& to) {
  for (std::size_t at = 0; (at = text.find(from, at)) != std::string::npos; at += to.size())
    text.replace(at, from.size(), to);
  return text;
}

void expect_the_two_tetrahedra(const std::string& text) {
  const Mesh mesh = read_text(text);
  EXPECT_THAT(mesh.corners, ElementsAre(0, 1, 2, 3, 1, 2, 3, 4));
  EXPECT_THAT(mesh.coordinates, ElementsAre(0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1.5, 1, 1, 1));
}

void expect_refusal(const std::string& text, const std::string& message) {
  EXPECT_THAT([&] { read_text(text); }, ThrowsMessage<kola::FileError>(HasSubstr(message))) << text;
}

TEST(GmshText, GivesItsTetrahedraHoweverItWasSaved) {
  for (const std::string& text : {msh41, msh22}) {
    expect_the_two_tetrahedra(text);
    expect_the_two_tetrahedra(replaced(text, "\n", "\r\n"));
    expect_the_two_tetrahedra(replaced(replaced(text, " ", "\t"), "\n", " \n\n "));
    expect_the_two_tetrahedra("\xEF\xBB\xBF" + text);
    expect_the_two_tetrahedra(text.substr(0, text.size() - 1));
  }
}

TEST(GmshText, GivesTheCornersOfQuadraticTetrahedra) {
  expect_the_two_tetrahedra(replaced(msh22, "5 4 0 3 50 20 21", "5 11 0 3 50 20 21 99 99 99 99 99 99"));
}

TEST(GmshText, IsRefusedWhereverItIsCutOff) {
  for (const std::string& text : {msh41, msh22})
    for (std::size_t size = text.find('\n'); size + 1 < text.size(); ++size)
      expect_refusal(text.substr(0, size), "part.msh is cut off");
}

TEST(GmshText, OfAnotherFormatIsRefused) {
  expect_refusal("", "part.msh is no Gmsh mesh");
  expect_refusal("SetFactory(\"OpenCASCADE\");\n", "part.msh is no Gmsh mesh");
  expect_refusal(replaced(msh41, "4.1 0 8", "4.1 1 8"), "line 2: the file is binary");
  expect_refusal(replaced(msh41, "4.1 0 8", "4 0 8"), "line 2: MSH version 4 is neither");
}

TEST(GmshText, WithoutTetrahedraOrWithOtherSolidsIsRefused) {
  expect_refusal(replaced(msh41, "3 1 4 2", "2 1 3 2"), "part.msh has no tetrahedra");
  expect_refusal(replaced(msh22, "5 4 0 3", "5 7 0 10 3"), "line 19: an element of type 7 is no tetrahedron");
}

TEST(GmshText, WithAFaultIsRefusedAtItsLine) {
  expect_refusal(replaced(msh41, "1.5", "1,5"), "line 22: expected a coordinate, but found '1,5'");
  expect_refusal(replaced(msh41, "1.5", "nan"), "line 22: expected a coordinate, but found 'nan'");
  expect_refusal(replaced(msh41, "20 21", "20 22"), "line 33: the element has node 22, which $Nodes does not define");
  expect_refusal(replaced(msh41, "20 21", "20"), "line 33: expected a node tag");
  expect_refusal(replaced(msh41, "3 1 4 2", "3 1 4 1"), "line 33: expected $EndElements");
  expect_refusal(replaced(msh22, "21 1 1 1", "20 1 1 1"), "line 11: node 20 is defined twice");
  expect_refusal(replaced(msh22, "\n6\n", "\n6000000000000\n"), "line 12: expected a node tag, but found '$EndNodes'");
}

// These read what Gmsh wrote during the build.
TEST(GmshFiles, OfBothVersionsGiveOneMeshWithTheBracketsVolume) {
  const Mesh mesh = read_gmsh("bracket_coarse.msh"), old = read_gmsh("bracket_msh22.msh");
  EXPECT_EQ(mesh.corners, old.corners);
  EXPECT_EQ(mesh.coordinates, old.coordinates);

  double volume = 0;
  for (int cell = 0; cell < mesh.cells(); ++cell) {
    const auto edge = [&](int i, int d) {
      return mesh.coordinates[3 * mesh.corners[4 * cell + i] + d % 3] -
             mesh.coordinates[3 * mesh.corners[4 * cell] + d % 3];
    };
    for (int d = 0; d < 3; ++d)
      volume += edge(1, d) * (edge(2, d + 1) * edge(3, d + 2) - edge(2, d + 2) * edge(3, d + 1)) / 6;
  }
  const double legs = 1.6 * 0.5 + 0.5 * 0.9, holes = 2 * 0.5 * std::acos(-1) * 0.22 * 0.22;
  EXPECT_NEAR(volume, legs - holes, 0.1 * holes);  // the mesh's holes are polygons
}

TEST(GmshFiles, ThatAreBinaryOrMissingAreRefused) {
  EXPECT_THAT([] { read_gmsh("bracket_binary.msh"); }, ThrowsMessage<kola::FileError>(HasSubstr("is binary")));
  EXPECT_THAT([] { read_gmsh("absent.msh"); }, ThrowsMessage<kola::FileError>(HasSubstr("cannot open absent.msh")));
}

}  // namespace
}  // namespace example

#pragma once

#include <kola/gallery/gallery.hpp>
#include <string>

namespace kola::benchmark {

/// −Δu = 1 by linear elements on the tetrahedra of a Gmsh file, in the file's numbering. Nodes on the boundary keep
/// their rows, with a diagonal alone.
gallery::Problem poisson_on_mesh(const std::string& file, gallery::Part part);

}  // namespace kola::benchmark

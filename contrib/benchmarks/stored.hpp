#pragma once

#include <filesystem>
#include <kola/gallery/gallery.hpp>

namespace kola::benchmark {

/// The real system in a folder of the zoo: A.mtx, b.mtx and, for a solid numbered by nodes, coordinates.mtx. METIS
/// shares it among the ranks, whose rows keep the order of the file.
gallery::Problem stored_problem(const std::filesystem::path& folder, gallery::Part part);

}  // namespace kola::benchmark

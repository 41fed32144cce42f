#include "cli/metis.hpp"

namespace kola::cli {

std::vector<int> owners_by_metis(const CompressedMatrix& /*matrix*/, int /*node_size*/, int /*ranks*/) { return {}; }

}  // namespace kola::cli

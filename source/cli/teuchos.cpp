#include <kola/interop/teuchos.hpp>

#include "cli/configuration.hpp"

namespace kola::cli {

Options read_configuration(const std::string& file) { return read_options(file); }

}  // namespace kola::cli

#include <kola/base/error.hpp>

#include "cli/configuration.hpp"

namespace kola::cli {

Options read_configuration(const std::string& file) {
  throw UsageError("this kola was built without Teuchos, and cannot read ", file, ". Give the options with --set.");
}

}  // namespace kola::cli

#pragma once

#include <optional>

namespace kola {

/// Which eigenpairs to find.
struct WantedModes {
  int count = 1;
  std::optional<double> shift = {};  ///< Unset, the lowest are wanted; otherwise those nearest to this eigenvalue.
};

}  // namespace kola

// The combinations that parameterised tests run over. A new method or preconditioner is added here.
#pragma once

#include <iosfwd>
#include <kola/solver/options.hpp>
#include <string>
#include <vector>

namespace kola::test {

struct Recipe {
  std::string name;
  Options options;

  /// How far two runs may differ. cuSPARSE does not promise the same bits.
  double repeatability() const { return options.matrix_backend == Backend::cusparse ? 1e-7 : 0; }
};

/// Writes the name.
std::ostream& operator<<(std::ostream& out, const Recipe& recipe);

/// The back ends of this build.
std::vector<Backend> backends();

/// Each Krylov method, without a preconditioner.
std::vector<Recipe> methods();

/// IC and ILU in each order and precision, and on each back end. `options.ic` equals `options.ilu`.
std::vector<Recipe> factorizations();

/// Multigrid that coarsens down to four rows, so that small matrices get several levels.
Options deep_multigrid();

/// deep_multigrid() with each coarsening, smoother and cycle, in full precision.
std::vector<Recipe> multigrids();

/// Each method with each preconditioner.
std::vector<Recipe> combinations();

}  // namespace kola::test

// Seeded draws for the property tests. The same seed gives the same draw with every standard library.
#pragma once

#include <kola/solver/options.hpp>
#include <string>

#include "support/models.hpp"

namespace kola::test {

enum class Kind { definite, dominant, indefinite, saddle_point, shuffled, arbitrary, singular };

struct RandomSystem {
  Kind kind;
  HostMatrix A;  ///< Its entries are exact in `float`.
  Numbers b;

  bool is_regular() const { return kind < Kind::arbitrary; }
};

/// Up to 160 rows, with the node blocks, uneven rows and long rows that choose among the layouts, in uneven units.
RandomSystem random_system(unsigned seed, Field field);
RandomSystem random_system(unsigned seed, Field field, Kind kind);

/// Any method and preconditioner, with any of their variants.
Options random_options(unsigned seed);

/// Calls `check` with the usual number of seeds, or as many as KOLA_TEST_SEEDS says, and returns that number.
int for_each_seed(int usual, const std::function<void(unsigned seed)>& check);

/// As --set takes them.
std::string describe(const Options& options);

}  // namespace kola::test

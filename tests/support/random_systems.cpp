#include "support/random_systems.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <cstdlib>

#include "solver/options.hpp"
#include "support/dice.hpp"
#include "support/meshes.hpp"

namespace kola::test {
namespace {

HostMatrix random_graph(Dice& dice) {
  const int size = 1 + dice.below(160);
  const int block = 1 + dice.below(4);
  const int nodes = std::max(size / block, 1);
  switch (dice.below(4)) {
    case 0:
      return in_blocks(laplacian(std::max(static_cast<int>(std::sqrt(nodes)), 1)), block);
    case 1:
      return in_blocks(dominant(scattered(nodes, nodes, 1 + dice.below(5))), block);
    case 2:
      return with_dense_line(scattered(size, size, 2), dice.below(size));
    default:
      return pattern(size, size, [&](int row) {
        return std::vector<int>{row, row + 1, dice.below(size), row % 7 == 0 ? 0 : row};
      });
  }
}

HostMatrix random_matrix(Dice& dice, Field field, Kind kind) {
  const HostMatrix graph = random_graph(dice);
  const auto seed = static_cast<unsigned>(dice.below(1000));
  HostMatrix A =
      kind == Kind::dominant || kind == Kind::shuffled ? dominant(graph, field, seed) : definite(graph, field, seed);
  const int shift = dice.below(A.m);
  switch (kind) {
    case Kind::indefinite:  // still diagonally dominant, and so regular
      for (Entry& entry : A.entries)
        if (entry.row == entry.column && (entry.row + shift) % 3 == 0) entry.value *= -1;
      return A;
    case Kind::saddle_point:  // no two constraints share an unknown, so they are independent
      for (int unknown = 0; unknown + 1 < graph.m; unknown += 3, A.n = ++A.m)
        A.entries.insert(A.entries.end(),
                         {{A.m, unknown, 1}, {unknown, A.m, 1}, {A.m, unknown + 1, -2}, {unknown + 1, A.m, -2}});
      return A;
    case Kind::shuffled:
      for (Entry& entry : A.entries) entry.row = (entry.row + shift) % A.m;
      return A;
    case Kind::arbitrary:
      return with_integers(graph, field, seed);
    case Kind::singular:
      return insulated_laplacian(2 + dice.below(10));
    default:
      return A;
  }
}

}  // namespace

RandomSystem random_system(unsigned seed, Field field) {
  return random_system(seed, field, static_cast<Kind>(Dice(~seed).below(7)));
}

RandomSystem random_system(unsigned seed, Field field, Kind kind) {
  Dice dice(seed);
  HostMatrix A = random_matrix(dice, field, kind);
  const int spread = 1 + 2 * dice.below(3);
  std::vector<double> units(A.m);
  for (double& unit : units) unit = std::ldexp(1.0, dice.below(spread));
  const double sign = dice.below(4) == 0 ? -1 : 1;
  for (Entry& entry : A.entries) entry.value *= sign * units[entry.row] * units[entry.column];
  const Numbers some = integers(A.m, field, seed);
  return {kind, A, dice.below(2) == 0 ? some : multiply(A, some)};
}

Options random_options(unsigned seed) {
  const std::vector<std::pair<std::string, std::vector<std::string>>> choices = {
      {"solver", {"auto", "cg", "minres", "gmres", "fgmres", "bicgstab"}},
      {"preconditioner", {"auto", "none", "jacobi", "chebyshev", "ic", "ilu", "ilut", "amg", "schur"}},
      {"precision", {"float", "double"}},
      {"equilibrate", {"auto", "auto", "true"}},
      {"matching", {"auto", "auto", "true"}},
      {"reorder", {"auto", "auto", "true"}},
      {"cg.single_reduction", {"true", "false"}},
      {"gmres.restart", {"3", "30"}},
      {"jacobi.block_size", {"auto", "1"}},
      {"ic.level", {"0", "1", "3"}},
      {"ic.ordering", {"natural", "multicolour"}},
      {"ic.sweeps", {"0", "0", "2"}},
      {"ilu.level", {"0", "1", "3"}},
      {"ilu.ordering", {"natural", "multicolour"}},
      {"ilu.sweeps", {"0", "0", "2"}},
      {"ilut.drop_tolerance", {"1e-4", "0.1"}},
      {"amg.coarsening", {"aggregation", "classical", "mixed"}},
      {"amg.smoother", {"chebyshev", "l1_jacobi", "gauss_seidel"}},
      {"amg.coarse_size", {"4", "100"}},
      {"amg.reuse", {"nothing"}},
      {"max_iterations", {"5", "150", "150"}},
  };
  Dice dice(seed + 12345);
  Options options;
  const detail::OptionList list = list_options(options);  // Options::set would build it for each key
  for (const auto& [key, values] : choices)
    detail::find_option(list, key).set(values[dice.below(static_cast<int>(values.size()))]);
  return options;
}

int for_each_seed(int usual, const std::function<void(unsigned seed)>& check) {
  const char* wanted = std::getenv("KOLA_TEST_SEEDS");
  const int count = wanted != nullptr ? std::stoi(wanted) : usual;
  for (int seed = 1; seed <= count; ++seed) {
    SCOPED_TRACE(testing::Message() << "seed " << seed);
    check(seed);
  }
  return count;
}

std::string describe(const Options& options) {
  std::string text;
  static const std::vector<OptionDescription> table = option_table();
  Options copy = options;
  const detail::OptionList values = list_options(copy);
  for (std::size_t i = 0; i < table.size(); ++i)
    if (values[i].get() != table[i].default_value) text += " " + table[i].key + "=" + values[i].get();
  return text;
}

}  // namespace kola::test

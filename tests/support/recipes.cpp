#include "support/recipes.hpp"

#include <kola/base/config.hpp>
#include <ostream>

namespace kola::test {
namespace {

Recipe recipe_with(const char* key, const char* value) { return {value, Options().set(key, value)}; }

}  // namespace

std::ostream& operator<<(std::ostream& out, const Recipe& recipe) { return out << recipe.name; }

std::vector<Backend> backends() {
  std::vector<Backend> all = {Backend::kola};
  if (KOLA_WITH_CUSPARSE != 0) all.push_back(Backend::cusparse);
  return all;
}

std::vector<Recipe> methods() {
  std::vector<Recipe> all;
  for (const char* name : {"cg", "gmres", "fgmres", "bicgstab", "minres"})
    all.emplace_back(recipe_with("solver", name)).options.preconditioner = PreconditionerKind::none;
  return all;
}

std::vector<Recipe> factorizations() {
  std::vector<Recipe> all;
  for (const char* name : {"ic", "ilu"}) {
    const auto add = [&](const char* variant, const FactorizationOptions& options) {
      Recipe& recipe = all.emplace_back(recipe_with("preconditioner", name));
      recipe.name += variant;
      recipe.options.ic = recipe.options.ilu = options;
      recipe.options.matrix_backend = options.backend;
    };
    add("_natural", {Ordering::natural, Precision::full});
    add("_natural_single", {Ordering::natural, Precision::single});
    add("_multicolour", {Ordering::multicolour, Precision::full});
    add("_multicolour_single", {Ordering::multicolour, Precision::single});
    if (KOLA_WITH_CUSPARSE_FACTORS != 0) add("_cusparse", {Ordering::natural, Precision::full, Backend::cusparse});
  }
  return all;
}

Options deep_multigrid() { return Options().set("preconditioner", "amg").set("amg.coarse_size", "4"); }

std::vector<Recipe> multigrids() {
  std::vector<Recipe> all;
  for (const char* coarsening : {"aggregation", "classical"})
    for (const char* smoother : {"chebyshev", "l1_jacobi", "gauss_seidel"})
      for (const char* cycle : {"v", "w"}) {
        Options options = deep_multigrid();
        options.set("amg.coarsening", coarsening).set("amg.smoother", smoother).set("amg.cycle", cycle);
        options.amg.precision = Precision::full;
        all.push_back({std::string(coarsening) + "_" + smoother + "_" + cycle, options});
      }
  return all;
}

std::vector<Recipe> combinations() {
  std::vector<Recipe> preconditioners = factorizations();
  for (const char* name : {"none", "jacobi", "chebyshev", "ilut", "amg"})
    preconditioners.push_back(recipe_with("preconditioner", name));
  preconditioners.push_back({"ic_level", Options().set("preconditioner", "ic").set("ic.level", "1")});
  preconditioners.push_back({"ilu_sweeps", Options().set("preconditioner", "ilu").set("ilu.sweeps", "2")});
  preconditioners.push_back({"amg_deep", deep_multigrid()});
  preconditioners.push_back({"amg_deep_single", deep_multigrid().set("amg.precision", "float")});

  std::vector<Recipe> all;
  for (const Recipe& method : methods())
    for (Recipe recipe : preconditioners) {
      recipe.name = method.name + "_" + recipe.name;
      recipe.options.solver = method.options.solver;
      recipe.options.equilibrate = recipe.options.matching = recipe.options.reorder = false;  // as by hand
      all.push_back(recipe);
    }
  return all;
}

}  // namespace kola::test

#include <array>
#include <charconv>
#include <kola/base/error.hpp>

#include "base/option_table.hpp"
#include "gallery/families.hpp"

namespace kola::gallery {
namespace {

struct Family {
  const char* name;
  Problem (*generate)(int n, Part part);
};

constexpr std::array<Family, 12> families = {{{"poisson", poisson},
                                              {"convection", convection},
                                              {"tets", tets},
                                              {"elasticity", elasticity},
                                              {"anisotropy", anisotropy},
                                              {"jumps", jumps},
                                              {"neumann", neumann},
                                              {"quadratic", quadratic},
                                              {"plate", plate},
                                              {"rubber", rubber},
                                              {"stokes", stokes},
                                              {"unsteady_stokes", unsteady_stokes}}};

const Family& find_family(std::string_view name) {
  std::string known;
  for (const Family& family : families) {
    if (family.name == name) return family;
    known.append(known.empty() ? "" : ", ").append(family.name);
  }
  throw InputError("there is no problem '", name, "'. Did you mean ", detail::nearest_word(name, names()),
                   "? The gallery has ", known, ".");
}

int parse_size(std::string_view text, const Family& family) {
  int size = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), size);
  if (error == std::errc::result_out_of_range && text[0] != '-')
    throw InputError("a size of ", text, " gives more rows than Kola can number. Try a smaller size.");
  if (error != std::errc() || end != text.data() + text.size() || size < 1)
    throw InputError("a problem's size is a whole number from 1 up, as in ", family.name, ":32, not '", text, "'.");
  return size;
}

}  // namespace

std::vector<std::string> names() {
  std::vector<std::string> all;
  all.reserve(families.size());
  for (const Family& family : families) all.emplace_back(family.name);
  return all;
}

Problem make(std::string_view specification, Part part) {
  const std::size_t colon = specification.find(':');
  const Family& family = find_family(specification.substr(0, colon));
  if (colon == std::string_view::npos) throw InputError("a problem needs a size, as in ", family.name, ":32.");
  const int size = parse_size(specification.substr(colon + 1), family);
  if (part.rank < 0 || part.rank >= part.ranks)
    throw InputError("there is no rank ", part.rank, " among ", part.ranks, ".");
  return family.generate(size, part);
}

}  // namespace kola::gallery

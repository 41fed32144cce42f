#include "cli/printing.hpp"

#include <algorithm>
#include <array>
#include <iomanip>
#include <iostream>
#include <kola/base/error.hpp>

namespace kola::cli {

void print_summary(const MatrixFacts& facts) {
  std::cout << "rows            " << facts.rows << '\n'
            << "columns         " << facts.columns << '\n'
            << "nonzeros        " << facts.nonzeros << '\n'
            << "Frobenius norm  " << std::setprecision(12) << facts.frobenius_norm << '\n'
            << "symmetric       "
            << (facts.symmetric           ? "yes"
                : facts.complex_symmetric ? "no: complex symmetric, but not Hermitian"
                                          : "no")
            << '\n'
            << "block size      " << facts.block_size << '\n'
            << "zero diagonals  " << facts.zero_diagonals << '\n';
}

void print_summary(const Solution& solution, const std::string& matrix_name) {
  std::cout << "matrix    " << matrix_name << ": " << solution.rows << " rows, " << solution.nonzeros
            << " nonzeros\nback end  " << solution.backend
            << (solution.ranks > 1 ? detail::join(" on ", solution.ranks, " ranks") : "") << ", " << std::fixed
            << std::setprecision(1) << static_cast<double>(solution.report.peak_bytes) / 1e6 << " MB at the peak"
            << (solution.ranks > 1 ? " of the fullest rank\n" : "\n") << solution.report;
  for (std::size_t c = 0; c < solution.each.size() && solution.each.size() > 1; ++c) {
    const Report& one = solution.each[c];
    std::cout << detail::join("b ", std::left, std::setw(8), c + 1, to_string(one.status), " after ", one.iterations,
                              " iterations, at ", std::setprecision(3), one.relative_residual,
                              one.converged() ? "" : detail::join(", with the cause ", to_string(one.cause)), '\n');
  }
  for (std::size_t j = 0; j < solution.eigenvalues.size(); ++j)
    std::cout << detail::join("mode ", std::left, std::setw(5), j + 1, std::setprecision(10), std::setw(18),
                              solution.eigenvalues[j], "at a residual of ", std::setprecision(2), solution.residuals[j],
                              '\n');
  if (solution.hierarchy) std::cout << *solution.hierarchy;
}

void print_options() {
  using Cells = std::array<std::string, 4>;
  std::vector<Cells> rows = {{"Key", "Default", "Values", "Meaning"}};
  for (const OptionDescription& option : option_table()) {
    std::string values;
    for (const char letter : option.range) values += letter == '|' ? ", " : std::string(1, letter);
    rows.push_back({option.key, option.default_value, values, option.description});
  }

  Cells rule;
  for (const Cells& row : rows)
    for (std::size_t c = 0; c < rule.size(); ++c) rule[c].resize(std::max(rule[c].size(), row[c].size()), '-');
  rows.insert(rows.begin() + 1, rule);

  for (const Cells& row : rows) {
    for (std::size_t c = 0; c < rule.size(); ++c)
      std::cout << "| " << row[c] << std::string(rule[c].size() - row[c].size() + 1, ' ');
    std::cout << "|\n";
  }
}

}  // namespace kola::cli

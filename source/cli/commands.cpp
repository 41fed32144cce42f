#include "cli/commands.hpp"

#include <algorithm>
#include <filesystem>
#include <iostream>
#include <kola/base/error.hpp>
#include <kola/gallery/gallery.hpp>
#include <sstream>

#include "cli/first_rank.hpp"
#include "cli/json.hpp"
#include "cli/output_format.hpp"
#include "cli/printing.hpp"
#include "cli/tasks.hpp"
#include "io/output_file.hpp"
#include "solver/options.hpp"

#if KOLA_WITH_TEUCHOS
#include <kola/interop/teuchos.hpp>
#endif

namespace kola::cli {
namespace {

namespace fs = std::filesystem;

/// Throws before the solve if the output cannot be written, or would replace one of the `others`.
void check_output(const std::string& output, const std::vector<std::string>& others) {
  if (output.empty()) return;
  detail::check_writable(output);
  if (fs::is_other(output)) return;
  std::error_code error;
  const fs::path target = fs::weakly_canonical(fs::absolute(output));
  for (const std::string& other : others)
    if (!other.empty() && fs::weakly_canonical(fs::absolute(other), error) == target)
      throw UsageError("", output, " is named twice, and writing it would lose the other content. Choose a new name.");
}

void check_outputs(const Arguments& arguments) {
  if (!arguments.history.empty()) check_name_for_history(arguments.history);
  std::vector<std::string> others = {arguments.file,        arguments.rhs,    arguments.near_nullspace,
                                     arguments.coordinates, arguments.fields, arguments.gradient,
                                     arguments.curl,        arguments.config, arguments.mass};
  check_output(arguments.output, others);  // x may replace its guess
  others.insert(others.end(), {arguments.initial, arguments.output});
  check_output(arguments.history, others);
  others.push_back(arguments.history);
  check_output(arguments.free_motion, others);
  check_name_for_vectors(arguments.output);
  check_name_for_vectors(arguments.free_motion);
}

/// Fills in the options that no flag has set from the configuration, which rank 0 reads.
Arguments with_configuration_file(Arguments arguments, const Communicator& ranks) {
  if (arguments.config.empty()) return arguments;
  Options from_file;
#if KOLA_WITH_TEUCHOS
  on_first_rank(ranks, [&] { from_file = read_options(arguments.config); });
#else
  throw UsageError("this kola was built without Teuchos, and cannot read ", arguments.config,
                   ". Give the options with --set.");
#endif
  std::string settings;
  for (const std::string& key : detail::keys_of(from_file)) settings += key + '=' + from_file.get(key) + '\n';
  detail::broadcast(ranks, 0, settings);
  std::istringstream lines(settings);
  for (std::string key, value; std::getline(lines, key, '=') && std::getline(lines, value);)
    if (std::count(arguments.given_keys.begin(), arguments.given_keys.end(), key) == 0)
      arguments.options.set(key, value);
  return arguments;
}

void present(const Solution& solution, const Arguments& arguments) {
  if (!arguments.output.empty()) write_vectors_as_named(arguments.output, solution.x);
  if (!arguments.free_motion.empty() && solution.free_motion)
    write_vectors_as_named(arguments.free_motion, {*solution.free_motion});
  if (!arguments.history.empty())
    write_history(arguments.history, solution.report, fs::path(arguments.matrix_name()).filename().string());

  if (arguments.json) {
    std::cout << to_json(solution) << '\n';
  } else {
    print_summary(solution, arguments.matrix_name());
  }
}

void present(const MatrixFacts& facts, const Arguments& arguments) {
  if (arguments.json) {
    std::cout << to_json(facts) << '\n';
  } else {
    print_summary(facts);
  }
}

void generate(const Arguments& arguments) {
  check_name_for_matrix(arguments.output);
  check_name_for_vectors(arguments.rhs);
  check_output(arguments.output, {});
  check_output(arguments.rhs, {arguments.output});
  const gallery::Problem problem = gallery::make(arguments.problem);
  write_matrix(arguments.output, problem.rows, problem.offsets, problem.columns, problem.values);
  if (!arguments.rhs.empty()) write_vectors_as_named(arguments.rhs, {problem.rhs});
}

/// Has rank 0 write and print, and all ranks learn whether it could.
void write_on_first_rank(const Communicator& ranks, const std::function<void()>& write) {
  on_first_rank(ranks, [&] {
    write();
    if (!std::cout.flush()) throw FileError("cannot write to standard output.");
  });
}

}  // namespace

ExitStatus run(const Arguments& arguments, const Communicator& ranks) {
  switch (arguments.command) {
    case Command::solve:
    case Command::modes: {
      on_first_rank(ranks, [&] { check_outputs(arguments); });
      const Solution solution = load_and_solve(with_configuration_file(arguments, ranks), ranks);
      write_on_first_rank(ranks, [&] { present(solution, arguments); });
      return solution.report.converged() ? ExitStatus::success : ExitStatus::not_converged;
    }
    case Command::info: {
      const MatrixFacts facts = load_and_examine(arguments, ranks);
      write_on_first_rank(ranks, [&] { present(facts, arguments); });
      break;
    }
    case Command::generate:
      write_on_first_rank(ranks, [&] { generate(arguments); });
      break;
    case Command::options:
      write_on_first_rank(ranks, print_options);
      break;
    case Command::help:
      write_on_first_rank(ranks, [&] { std::cout << arguments.help; });
      break;
    case Command::none:
      break;
  }
  return ExitStatus::success;
}

}  // namespace kola::cli

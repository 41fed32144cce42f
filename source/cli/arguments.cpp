#include "cli/arguments.hpp"

#include <CLI/CLI.hpp>
#include <algorithm>
#include <cmath>
#include <kola/base/error.hpp>
#include <kola/gallery/gallery.hpp>
#include <limits>
#include <sstream>

#include "base/option_table.hpp"

namespace kola::cli {
namespace {

/// An empty name is most often a script's unset variable, and must not pass for an absent flag.
CLI::Option* add_name(CLI::App& command, const char* flag, std::string& name, const char* type,
                      const std::string& description) {
  const auto refuse_empty = [](const std::string& text) { return text.empty() ? "the name is empty" : ""; };
  return command.add_option(flag, name, description)->type_name(type)->check(refuse_empty);
}

CLI::Option* add_problem(CLI::App& command, const char* flag, Arguments& arguments) {
  std::string description = "A model problem";
  const char* separator = ": ";
  for (const std::string& name : gallery::names()) description.append(std::exchange(separator, ", ")).append(name);
  return add_name(command, flag, arguments.problem, "NAME:SIZE", description);
}

void add_matrix_and_json(CLI::App& command, Arguments& arguments) {
  add_name(command, "FILE", arguments.file, "", "A Matrix Market matrix, plain or gzipped");
  add_problem(command, "--problem", arguments);
  command.add_flag("--json", arguments.json, "Print one JSON object in place of the summary");
}

/// The common options get flags of their own, which are described and checked by the option table.
void add_solver_options(CLI::App& command, Arguments& arguments) {
  const auto set = [&arguments](const std::string& key, const std::string& value) {
    arguments.options.set(key, value);
    arguments.given_keys.push_back(key);
  };
  const std::vector<OptionDescription> table = option_table();
  for (const char* key : {"solver", "preconditioner", "rtol", "atol", "max_iterations", "time_limit"}) {
    const auto row = std::find_if(table.begin(), table.end(), [key](const auto& option) { return option.key == key; });
    std::string flag = "--" + row->key;
    std::replace(flag.begin(), flag.end(), '_', '-');
    command
        .add_option_function<std::string>(
            flag, [set, key](const std::string& value) { set(key, value); },
            row->description + " (" + row->range + "; default " + row->default_value + ")")
        ->type_name("VALUE");
  }

  const auto set_all = [set](const std::vector<std::string>& settings) {
    for (const std::string& setting : settings) {
      const std::size_t equals = setting.find('=');
      if (equals == std::string::npos)
        throw UsageError("--set takes KEY=VALUE, as in ic.ordering=natural, not '", setting, "'.");
      set(setting.substr(0, equals), setting.substr(equals + 1));
    }
  };
  command.add_option_function<std::vector<std::string>>("--set", set_all, "Any option that 'kola options' lists")
      ->type_name("KEY=VALUE")
      ->allow_extra_args(false);
}

void add_hints_and_options(CLI::App& command, Arguments& arguments) {
  add_name(command, "--near-nullspace", arguments.near_nullspace, "FILE",
           "For multigrid, 1 to 12 columns that A nearly annihilates");
  add_name(command, "--coordinates", arguments.coordinates, "FILE",
           "The position of each node or row, or of each column of the gradient");
  add_name(command, "--gradient", arguments.gradient, "FILE", "For edge or face elements, the discrete gradient")
      ->needs("--coordinates");
  add_name(command, "--curl", arguments.curl, "FILE", "For face elements, the discrete curl")->needs("--gradient");
  add_name(command, "--fields", arguments.fields, "FILE", "The component or physical field of each row, from 0");
  add_solver_options(command, arguments);
  add_name(command, "--config", arguments.config, "FILE", "Options as a Teuchos parameter list, in .xml or .yaml");
  const auto set_repeat = [&arguments](const std::string& count) {
    detail::Option("--repeat", arguments.repeat, detail::integers(1, std::numeric_limits<int>::max()), "").set(count);
  };
  command.add_option_function<std::string>("--repeat", set_repeat, "Set up and solve N times, and report the last")
      ->type_name("N");
}

void add_solve_flags(CLI::App& solve, Arguments& arguments) {
  add_matrix_and_json(solve, arguments);
  add_name(solve, "--rhs", arguments.rhs, "FILE", "b, or several as columns; without it, a file's is A times ones");
  add_name(solve, "--initial", arguments.initial, "FILE", "The initial guess; without it, zero");
  add_name(solve, "--output", arguments.output, "FILE", "Where to write x: as Matrix Market, or as .csv, .tsv or .txt");
  add_name(solve, "--history", arguments.history, "FILE", "Where to write the residuals, as .csv or as a .svg plot");
  add_name(solve, "--free-motion", arguments.free_motion, "FILE", "Where to write a singular system's null vector");
  add_hints_and_options(solve, arguments);
}

void add_modes_flags(CLI::App& modes, Arguments& arguments) {
  add_matrix_and_json(modes, arguments);
  add_name(modes, "--mass", arguments.mass, "FILE", "The mass matrix; without it, the identity")->needs("FILE");
  const auto add_number = [&modes](const char* flag, auto& member, const auto& domain, const char* description) {
    const auto set = [flag, &member, domain](const std::string& text) {
      detail::Option(flag, member, domain, "").set(text);
    };
    return modes.add_option_function<std::string>(flag, set, description);
  };
  add_number("--count", arguments.wanted.count, detail::integers(1, std::numeric_limits<int>::max()),
             "How many modes to find")
      ->type_name("N")
      ->required();
  detail::Domain<double> any_number = detail::numbers(-HUGE_VAL, HUGE_VAL);
  any_number.range = "a number";
  add_number("--shift", arguments.wanted.shift, detail::or_unset("none", any_number),
             "Finds the eigenvalues nearest to this, not the lowest")
      ->type_name("X");
  add_name(modes, "--output", arguments.output, "FILE", "Where to write the vectors, as columns");
  add_hints_and_options(modes, arguments);
  modes.get_option("--rtol")->description(
      "Relative tolerance of each mode's residual (auto|0 to 1; default auto, which is 1e-6)");
}

void add_generate_flags(CLI::App& generate, Arguments& arguments) {
  add_problem(generate, "PROBLEM", arguments)->required();
  add_name(generate, "--output", arguments.output, "FILE", "Where to write the matrix")->required();
  add_name(generate, "--rhs", arguments.rhs, "FILE", "Where to write the right-hand side");
}

}  // namespace

Arguments parse_arguments(int argc, const char* const* argv) {
  Arguments arguments;
  CLI::App app("Kola solves sparse linear systems on GPUs and CPUs.", "kola");
  app.set_version_flag("--version", "kola " KOLA_VERSION);
  app.footer("Exit status: 0 converged, 1 not converged, 2 bad input or usage, 3 out of memory or device failure.");
  app.require_subcommand(0, 1);

  const auto add_command = [&](Command command, const char* name, const char* description) -> CLI::App& {
    return *app.add_subcommand(name, description)->callback([&arguments, command] { arguments.command = command; });
  };
  add_solve_flags(add_command(Command::solve, "solve", "Solve A x = b"), arguments);
  add_modes_flags(add_command(Command::modes, "modes", "Find the lowest eigenpairs of K x = λ M x"), arguments);
  add_matrix_and_json(add_command(Command::info, "info", "Describe a matrix"), arguments);
  add_generate_flags(add_command(Command::generate, "generate", "Write a model problem to files"), arguments);
  add_command(Command::options, "options", "List the options that --set takes");

  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& request) {
    std::ostringstream help;
    app.exit(request, help);
    arguments.command = Command::help;
    arguments.help = help.str();
    return arguments;
  } catch (const CLI::ParseError& error) {
    const std::string command = app.get_subcommands().empty() ? "" : app.get_subcommands().front()->get_name() + " ";
    throw UsageError(error.what(), ". Try 'kola ", command, "--help'.");
  }

  if (arguments.command == Command::none)
    throw UsageError("name a command: solve, modes, info, generate or options. Try 'kola --help'.");
  if (arguments.command != Command::options && arguments.file.empty() == arguments.problem.empty())
    throw UsageError("name one matrix: either a FILE, or --problem NAME:SIZE such as poisson:32.");
  return arguments;
}

}  // namespace kola::cli

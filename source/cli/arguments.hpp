#pragma once

#include <kola/eigen/options.hpp>
#include <kola/solver/options.hpp>
#include <string>

namespace kola::cli {

enum class Command { none, help, solve, modes, info, generate, options };

/// A valid command line. A flag that was not given is empty.
struct Arguments {
  Command command = Command::none;

  std::string file;     ///< The matrix, unless `problem` names one.
  std::string problem;  ///< NAME:SIZE
  std::string mass;
  std::string rhs;
  std::string initial;
  std::string near_nullspace;
  std::string coordinates;
  std::string gradient;
  std::string curl;
  std::string fields;
  std::string output;
  std::string history;
  std::string free_motion;
  std::string config;
  std::string help;  ///< The text that --help or --version asks for.

  WantedModes wanted;
  Options options;
  std::vector<std::string> given_keys;  ///< The options that flags have set, which `config` does not change.
  int repeat = 1;
  bool json = false;

  const std::string& matrix_name() const { return file.empty() ? problem : file; }
};

/// @throws UsageError, OptionError
Arguments parse_arguments(int argc, const char* const* argv);

}  // namespace kola::cli

#pragma once

#include <map>
#include <string>
#include <vector>

namespace kola::test {

struct Outcome {
  int status = -1;  ///< The exit status; 128 or more after a signal.
  std::string out;
  std::string err;

  /// The members of `out` as JSON text. Throws unless `out` is exactly one JSON object.
  std::map<std::string, std::string> json() const;

  /// The number at a JSON pointer, such as "/hierarchy/levels/0/rows".
  double number_at(const std::string& pointer) const;

  /// How many members or items the value at a JSON pointer has.
  int size_at(const std::string& pointer) const;

  double number(const std::string& key) const { return std::stod(json().at(key)); }
};

/// Runs the `kola` that lies beside the test program.
Outcome run_kola(const std::vector<std::string>& arguments);

/// The same with a cap on its address space.
Outcome run_kola_within(int kilobytes, const std::vector<std::string>& arguments);

/// The same under the launcher that the variable KOLA_MPIEXEC names, or else `mpiexec`. The status is -1 unless
/// every rank exits with the same.
Outcome run_kola_on(int ranks, const std::vector<std::string>& arguments);

}  // namespace kola::test

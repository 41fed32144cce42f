#include "cli/program.hpp"

#include <sys/wait.h>

#include <algorithm>
#include <cstdlib>
#include <iterator>
#include <nlohmann/json.hpp>

#include "io/scratch_folder.hpp"

namespace kola::test {
namespace {

std::string shell_word(const std::string& text) {
  std::string word = " '";
  for (const char letter : text) word += letter == '\'' ? "'\\''" : std::string(1, letter);
  return word + "'";
}

Outcome run_behind(std::string command, const std::vector<std::string>& arguments) {
  const ScratchFolder folder;
  command += shell_word(std::filesystem::read_symlink("/proc/self/exe").replace_filename("kola"));
  for (const std::string& argument : arguments) command += shell_word(argument);
  command += " </dev/null >" + shell_word(folder / "out") + " 2>" + shell_word(folder / "err");
  const int status = std::system(command.c_str());
  return {WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status), content_of(folder / "out"),
          content_of(folder / "err")};
}

}  // namespace

std::map<std::string, std::string> Outcome::json() const {
  std::map<std::string, std::string> members;
  for (const auto& [key, value] : nlohmann::json::parse(out).get<nlohmann::json::object_t>())
    members[key] = value.dump();
  return members;
}

double Outcome::number_at(const std::string& pointer) const {
  return nlohmann::json::parse(out).at(nlohmann::json::json_pointer(pointer)).get<double>();
}

int Outcome::size_at(const std::string& pointer) const {
  return static_cast<int>(nlohmann::json::parse(out).at(nlohmann::json::json_pointer(pointer)).size());
}

Outcome run_kola(const std::vector<std::string>& arguments) { return run_behind("", arguments); }

Outcome run_kola_within(int kilobytes, const std::vector<std::string>& arguments) {
  // Each further thread maps a stack and a heap, so a cap would otherwise mean less on a machine with more cores.
  return run_behind("ulimit -v " + std::to_string(kilobytes) + "; OMP_NUM_THREADS=1", arguments);
}

Outcome run_kola_on(int ranks, const std::vector<std::string>& arguments) {
  const ScratchFolder folder;
  const char* launcher = std::getenv("KOLA_MPIEXEC");
  // MPI libraries leak. A shell around each rank notes its status, since a launcher passes on only one.
  Outcome outcome = run_behind("ASAN_OPTIONS=detect_leaks=0" + shell_word(launcher != nullptr ? launcher : "mpiexec") +
                                   " -n " + std::to_string(ranks) + " sh -c" + shell_word(R"("$@"; echo $? >>"$0")") +
                                   shell_word(folder / "statuses"),
                               arguments);
  std::ifstream file(folder / "statuses");
  const std::vector<int> statuses(std::istream_iterator<int>(file), {});
  const bool agree = !statuses.empty() && std::count(statuses.begin(), statuses.end(), statuses.front()) == ranks;
  outcome.status = agree ? statuses.front() : -1;
  return outcome;
}

}  // namespace kola::test

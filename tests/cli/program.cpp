#include "cli/program.hpp"

#include <sys/wait.h>

#include <cstdlib>
#include <nlohmann/json.hpp>

#include "io/scratch_folder.hpp"

namespace kola::test {
namespace {

std::string shell_word(const std::string& text) {
  std::string word = " '";
  for (const char letter : text) word += letter == '\'' ? "'\\''" : std::string(1, letter);
  return word + "'";
}

}  // namespace

std::map<std::string, std::string> Outcome::json() const {
  std::map<std::string, std::string> members;
  for (const auto& [key, value] : nlohmann::json::parse(out).get<nlohmann::json::object_t>())
    members[key] = value.dump();
  return members;
}

Outcome run_kola(const std::vector<std::string>& arguments) {
  const ScratchFolder folder;
  std::string command = shell_word(std::filesystem::read_symlink("/proc/self/exe").replace_filename("kola"));
  for (const std::string& argument : arguments) command += shell_word(argument);
  command += " >" + shell_word(folder / "out") + " 2>" + shell_word(folder / "err");
  const int status = std::system(command.c_str());
  return {WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status), content_of(folder / "out"),
          content_of(folder / "err")};
}

}  // namespace kola::test

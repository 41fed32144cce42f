#include "cli/signals.hpp"

#include <csignal>
#include <initializer_list>

#include "io/temporary_file.hpp"

namespace kola::cli {
namespace {

void remove_temporary_file_and_die(int number) {
  detail::TemporaryFile::remove_named();
  std::signal(number, SIG_DFL);
  std::raise(number);
}

}  // namespace

void remove_temporary_file_on_signals() {
  for (const int number : {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2, SIGXCPU, SIGXFSZ}) {
    struct sigaction action = {};
    sigaction(number, nullptr, &action);
    if (action.sa_handler != SIG_DFL) continue;
    action.sa_handler = remove_temporary_file_and_die;
    sigaction(number, &action, nullptr);
  }
}

}  // namespace kola::cli

#include <csignal>
#include <cstdlib>
#include <iostream>
#include <kola/base/error.hpp>
#include <new>

#include "base/abandonable.hpp"
#include "cli/commands.hpp"
#include "cli/launch.hpp"
#include "io/temporary_file.hpp"

namespace {

void remove_temporary_file_and_die(int number) {
  kola::detail::TemporaryFile::remove_named();
  std::signal(number, SIG_DFL);
  std::raise(number);
}

/// Has the signals that end a job first remove a half-written output, on file systems where that needs a name.
/// The process still dies of the signal, and one that it was told to ignore, as by nohup, stays ignored.
void remove_temporary_file_on_signals() {
  for (const int number : {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2, SIGXCPU, SIGXFSZ}) {
    struct sigaction action = {};
    sigaction(number, nullptr, &action);
    if (action.sa_handler != SIG_DFL) continue;
    action.sa_handler = remove_temporary_file_and_die;
    sigaction(number, &action, nullptr);
  }
}

int run_program(int argc, char** argv) {
  using kola::cli::ExitStatus;
  remove_temporary_file_on_signals();
  const kola::cli::Launch launch;
  const auto fail = [&launch](ExitStatus status, const char* message) {
    return launch.fail(static_cast<int>(status), "kola", message);
  };
  try {
    return static_cast<int>(kola::cli::run(kola::cli::parse_arguments(argc, argv), launch.ranks()));
  } catch (const kola::DeviceError& error) {
    return fail(ExitStatus::device_failure, error.one_based());
  } catch (const kola::Error& error) {
    return fail(ExitStatus::bad_input, error.one_based());
  } catch (const std::bad_alloc&) {
    return fail(ExitStatus::device_failure, "the host is out of memory.");
  } catch (const std::exception& error) {
    return fail(ExitStatus::bad_input, error.what());
  }
}

}  // namespace

int main(int argc, char** argv) {
  const int status = run_program(argc, argv);
  if (!kola::detail::has_abandoned_work()) return status;
  // An ordinary exit would wait for the factorisation that the time limit cut short.
  std::cout.flush();
  std::_Exit(status);
}

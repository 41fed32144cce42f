#include <kola/base/error.hpp>
#include <new>

#include "cli/commands.hpp"
#include "cli/launch.hpp"
#include "cli/signals.hpp"

int main(int argc, char** argv) {
  using kola::cli::ExitStatus;
  kola::cli::remove_temporary_file_on_signals();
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

#include <iostream>
#include <kola/base/error.hpp>
#include <new>

#include "cli/commands.hpp"

namespace {

using kola::cli::ExitStatus;

int fail(ExitStatus status, const char* message) {
  std::cerr << "kola: " << message << '\n';
  return static_cast<int>(status);
}

}  // namespace

int main(int argc, char** argv) {
  try {
    const ExitStatus status = kola::cli::run(kola::cli::parse_arguments(argc, argv));
    if (!std::cout.flush()) return fail(ExitStatus::bad_input, "cannot write to standard output.");
    return static_cast<int>(status);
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

#include "cli/progress.hpp"

#include <unistd.h>

#include <iomanip>
#include <iostream>
#include <kola/base/error.hpp>

namespace kola::cli {
namespace {

constexpr const char* wipe_line = "\r\x1b[K";

bool on_terminal() { return ::isatty(STDERR_FILENO) == 1; }

}  // namespace

Progress::~Progress() {
  if (visible_) std::cerr << wipe_line;
}

template <class... Parts>
void Progress::show(const Parts&... parts) {
  const Clock::time_point now = Clock::now();
  if (now < due_) return;
  due_ = now + std::chrono::milliseconds(100);
  visible_ = true;
  std::cerr << detail::join(wipe_line, parts...);
}

ReadProgress Progress::of_reading(const char* what) {
  if (!on_terminal()) return {};
  return [this, what](double fraction) { show("reading ", what, ": ", static_cast<int>(100 * fraction), "%"); };
}

std::function<void(int, double)> Progress::of_solving() {
  if (!on_terminal()) return {};
  return [this](int iteration, double residual) {
    show("iteration ", iteration, ": relative residual ", std::scientific, std::setprecision(2), residual);
  };
}

}  // namespace kola::cli

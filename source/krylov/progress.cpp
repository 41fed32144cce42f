#include "krylov/progress.hpp"

#include "device/launch.hpp"

namespace kola::detail {

void ProgressMonitor::start(double target, double ceiling) {
  fill(context_, progress_.data(), 1, Progress{0, 0, target, ceiling, results_});
}

}  // namespace kola::detail

#include "krylov/progress.hpp"

#include "device/launch.hpp"

namespace kola::detail {

void Monitor::start(double target, double ceiling) {
  fill(context_, progress_.data(), 1, Progress{0, 0, target, ceiling, samples_});
}

}  // namespace kola::detail

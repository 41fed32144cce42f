#include "base/abandonable.hpp"

#include <future>
#include <list>
#include <mutex>

#include "base/deadline.hpp"

namespace kola::detail {
namespace {

/// The destructor of a future from std::async waits for its thread.
struct AbandonedWork {
  std::mutex mutex;
  std::list<std::future<void>> running;
};

AbandonedWork& abandoned_work() {
  static AbandonedWork all;
  return all;
}

bool ends_within(const std::future<void>& work, int milliseconds) {
  return work.wait_for(std::chrono::milliseconds(milliseconds)) == std::future_status::ready;
}

}  // namespace

void run_abandonable(std::function<void()> work) {
  if (!SetupDeadline::current().can_pass()) return work();
  SetupDeadline::require_time_left();
  // The thread lets go of what the work owns, which the future would keep.
  std::future<void> done =
      std::async(std::launch::async, [own = std::move(work)]() mutable { std::exchange(own, nullptr)(); });
  while (!ends_within(done, 10)) {
    if (!SetupDeadline::current().has_passed()) continue;
    const std::lock_guard lock(abandoned_work().mutex);
    abandoned_work().running.push_back(std::exchange(done, {}));
    SetupDeadline::require_time_left();
  }
  done.get();
}

bool has_abandoned_work() {
  const std::lock_guard lock(abandoned_work().mutex);
  abandoned_work().running.remove_if([](const std::future<void>& work) { return ends_within(work, 0); });
  return !abandoned_work().running.empty();
}

}  // namespace kola::detail

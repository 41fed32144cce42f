// The runtime of the host back ends, where work is complete when its call returns.
#include <cstring>
#include <kola/base/error.hpp>
#include <kola/device/event.hpp>
#include <string_view>

#include "device/launch.hpp"

namespace kola {

int Context::device_count() { return 1; }

struct Event::Handle {};

Event::Event() = default;
Event::Event(Event&&) noexcept = default;
Event& Event::operator=(Event&&) noexcept = default;
Event::~Event() = default;
void Event::record(const Context& context) { context.fence(); }
void Event::make_wait(const Context& /*context*/) const {}
bool Event::is_reached() const { return true; }
void Event::synchronize() const {}

namespace detail {
namespace {

/// Waits for launches that return before their work is done, as those of Kokkos's HPX back end do. Kola's own refer
/// to their caller's frame, and the caller's may still be writing what Kola is about to read on this thread.
void finish_launches(const ExecutionSpace& space) {
  static const std::string_view name = ExecutionSpace::name();
  static const bool are_synchronous = name == "Serial" || name == "OpenMP" || name == "Threads";
  if (!are_synchronous) space.fence();
}

}  // namespace

struct Replay::Recording {};

Replay::Replay() = default;
Replay::~Replay() = default;
void Replay::reset(bool /*allowed*/) {}
void Replay::run(const Context& /*context*/, const std::function<void()>& launches) { launches(); }

DeviceScope::DeviceScope() noexcept = default;
DeviceScope::~DeviceScope() = default;
void keep_device_settings(const std::function<void()>& initialize_kokkos) { initialize_kokkos(); }
void require_own_device(const ExecutionSpace& /*space*/) {}

ExecutionSpace space_on(void* stream) {
  if (stream != nullptr) throw UsageError("the ", Context::backend(), " back end has no streams. Pass a null one.");
  return {};
}

ExecutionSpace new_stream(std::shared_ptr<void>& /*owner*/) { return {}; }
void wait_for(const ExecutionSpace& space) { space.fence(); }
bool is_on_device(const void* /*memory*/) { return true; }
void forget_failed_allocation() {}

std::shared_ptr<void> allocate_for_mpi(const Context& context, std::size_t bytes) { return borrow(context, bytes); }

void clear_bytes(const ExecutionSpace& space, void* memory, std::size_t bytes) {
  finish_launches(space);
  std::memset(memory, 0, bytes);
}

int host_threads(const Context& context) { return context.execution_space().concurrency(); }

void run_parts(const Context& context, const char* label, int parts, PartFunction part, const void* closure) {
  using Policy = Kokkos::RangePolicy<ExecutionSpace, Kokkos::Schedule<Kokkos::Static>>;
  finish_launches(context.execution_space());
  if (is_halted(context)) return;
  if (parts == 1 && !Kokkos::Profiling::profileLibraryLoaded()) return part(closure, 0);
  Kokkos::parallel_for(label, Policy(context.execution_space(), 0, parts).set_chunk_size(1),
                       [=](int index) { part(closure, index); });
  finish_launches(context.execution_space());
}

void copy_bytes(const Context& context, void* to, const void* from, std::size_t bytes) {
  if (bytes == 0) return;
  const HaltScope always(context, nullptr);
  const int parts = parts_for(context, static_cast<std::int64_t>(bytes / sizeof(double)));
  for_each_part(context, "kola::copy", parts, [&](int part) {
    const std::size_t begin = bytes * part / parts;
    std::memmove(static_cast<char*>(to) + begin, static_cast<const char*>(from) + begin,
                 bytes * (part + 1) / parts - begin);
  });
}

}  // namespace detail
}  // namespace kola

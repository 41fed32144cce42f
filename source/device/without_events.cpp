// Event and Replay for the host loops and plain Kokkos. Kokkos has no events, so recording one waits for its work.
#include <kola/device/event.hpp>

#include "device/runtime.hpp"

namespace kola {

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

struct Replay::Recording {};

Replay::Replay() = default;
Replay::~Replay() = default;
void Replay::reset(bool /*allowed*/) {}
void Replay::run(const Context& /*context*/, const std::function<void()>& launches) { launches(); }

}  // namespace detail
}  // namespace kola

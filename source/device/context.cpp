#include <kola/base/error.hpp>
#include <limits>
#include <mutex>
#include <string_view>

#include "device/context_state.hpp"
#include "device/runtime.hpp"

namespace kola {
namespace {

void require_kokkos() {
  if (!Kokkos::is_initialized())
    throw UsageError("Kokkos is not initialised. Put a Kokkos::ScopeGuard before the first Kola object.");
}

/// Kokkos 3 allocates on whichever GPU is current, and Kokkos 4 changes that when it allocates or frees.
std::shared_ptr<detail::ContextState> make_state(const ExecutionSpace& space, const Communicator& ranks) {
  const detail::DeviceScope device;
  detail::require_own_device(space);
  return {new detail::ContextState(space, ranks), [](const detail::ContextState* state) {
            const detail::DeviceScope of_last_owner;
            delete state;
          }};
}

std::shared_ptr<detail::ContextState> default_state() {
  static std::mutex mutex;
  static std::shared_ptr<detail::ContextState> state;
  require_kokkos();
  const std::lock_guard lock(mutex);
  if (!state) {
    state = make_state(ExecutionSpace(), Communicator());
    Kokkos::push_finalize_hook([] { state.reset(); });
  }
  return state;
}

}  // namespace

detail::ContextState::ContextState(const ExecutionSpace& execution_space, const Communicator& ranks)
    : space(execution_space),
      communicator(ranks),
      partials(arena.borrow(most_partials * largest_result)),
      finished_blocks(static_cast<unsigned*>(arena.borrow(sizeof(unsigned)))),
      result(Kokkos::view_alloc(Kokkos::WithoutInitializing, std::string("kola::Context::result")), pinned_bytes) {
  clear_bytes(space, finished_blocks, sizeof(unsigned));
}

Context::Context() : state_(default_state()) {}

Context::Context(const ExecutionSpace& space, const Communicator& communicator)
    : state_(make_state(space, communicator)) {}

Context::Context(const Communicator& communicator) : Context((require_kokkos(), ExecutionSpace()), communicator) {}

Context Context::on_new_stream(const Communicator& communicator) {
  require_kokkos();
  const detail::DeviceScope device;
  std::shared_ptr<void> stream;
  const Context context(detail::new_stream(stream), communicator);
  context.state_->owned_stream = stream;
  return context;
}

const char* Context::backend() {
  const std::string_view space = ExecutionSpace::name();
  if (!detail::on_gpu) return space == "OpenMP" ? "openmp" : "cpu";
  return space == "Cuda" ? "cuda" : space == "HIP" ? "hip" : space == "SYCL" ? "sycl" : "gpu";
}

const ExecutionSpace& Context::execution_space() const { return state_->space; }
const Communicator& Context::communicator() const { return state_->communicator; }
void Context::fence() const { detail::wait_for(state_->space); }
std::size_t Context::allocated_bytes() const { return state_->ledger.bytes; }
std::size_t Context::peak_bytes() const { return state_->ledger.peak; }
void Context::release_unused_memory() const { state_->arena.release_unused(); }

detail::MemoryCharge detail::charge(const Context& context, std::size_t count, std::size_t item_bytes, bool on_device,
                                    const std::function<void()>& allocate) {
  if (count > std::numeric_limits<std::ptrdiff_t>::max() / item_bytes)
    throw OutOfMemory("out of memory: ", count, " items of ", item_bytes, " bytes exceed the address space.");
  context.state().arena.allocate_or_throw(count * item_bytes, allocate);
  const std::size_t bytes = on_device ? count * item_bytes : 0;
  context.state().ledger.add(bytes);
  return {nullptr, [context, bytes](void*) { context.state().ledger.bytes -= bytes; }};
}

void detail::follow(const Context& context, const Context& other) {
  if (context == other) return;
  other.state().handover.record(other);
  other.state().handover.make_wait(context);
}

}  // namespace kola

// The runtime of the host back ends, where work is complete when its call returns.
#include <algorithm>
#include <cstring>
#include <kola/device/event.hpp>
#include <numeric>
#include <utility>
#include <vector>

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

struct Replay::Recording {};

Replay::Replay() = default;
Replay::~Replay() = default;
void Replay::reset(bool /*allowed*/) {}
void Replay::run(const Context& /*context*/, const std::function<void()>& launches) { launches(); }

ExecutionSpace new_stream(std::shared_ptr<void>& /*owner*/) { return {}; }
void wait_for(const ExecutionSpace& space) { space.fence(); }
bool is_on_device(const void* /*memory*/) { return true; }
void forget_failed_allocation() {}
void clear_bytes(const ExecutionSpace& /*space*/, void* memory, std::size_t bytes) { std::memset(memory, 0, bytes); }

int host_threads(const Context& context) { return context.execution_space().concurrency(); }

void run_parts(const Context& context, const char* label, int parts, PartFunction part, const void* closure) {
  using Policy = Kokkos::RangePolicy<ExecutionSpace, Kokkos::Schedule<Kokkos::Static>>;
  if (is_halted(context)) return;
  if (parts == 1 && !Kokkos::Profiling::profileLibraryLoaded()) return part(closure, 0);
  Kokkos::parallel_for(label, Policy(context.execution_space(), 0, parts).set_chunk_size(1),
                       [=](int index) { part(closure, index); });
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

void exclusive_scan(const Context& /*context*/, Offset* numbers, std::size_t count) {
  Offset sum = 0;
  for (std::size_t i = 0; i < count; ++i) sum += std::exchange(numbers[i], sum);
  numbers[count] = sum;
}

void sort_by_key(const Context& /*context*/, std::uint64_t* keys, Offset* payload, std::size_t count, int bits) {
  constexpr int digit_bits = 11;
  constexpr std::uint64_t digit_mask = (1U << digit_bits) - 1;
  std::vector<std::uint64_t> old_keys;
  std::vector<Offset> old_payload;
  for (int shift = 0; shift < bits && !std::is_sorted(keys, keys + count); shift += digit_bits) {
    old_keys.assign(keys, keys + count);
    old_payload.assign(payload, payload + count);
    std::vector<std::size_t> next(digit_mask + 2);
    for (const std::uint64_t key : old_keys) ++next[(key >> shift & digit_mask) + 1];
    std::partial_sum(next.begin(), next.end(), next.begin());
    for (std::size_t i = 0; i < count; ++i) {
      const std::size_t to = next[old_keys[i] >> shift & digit_mask]++;
      keys[to] = old_keys[i];
      payload[to] = old_payload[i];
    }
  }
}

void group_by_key(const Context& context, Index* keys, Index* items, Offset count, Index groups, Offset* offsets) {
  std::fill_n(offsets, groups + 1, 0);
  for (Offset i = 0; i < count; ++i) ++offsets[keys[i]];
  std::partial_sum(offsets, offsets + groups + 1, offsets);
  const Array<Index> grouped(context, count);
  for (Offset i = count; i-- > 0;) grouped.data()[--offsets[keys[i]]] = items[i];
  copy_bytes(context, items, grouped.data(), count * sizeof(Index));
}

}  // namespace detail
}  // namespace kola

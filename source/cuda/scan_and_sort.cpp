// The CUB of early CUDA 12 shadows its own members, and is no system header.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wshadow"
#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_scan.cuh>
#pragma GCC diagnostic pop

#include "cuda/check.hpp"
#include "device/launch.hpp"

namespace kola::detail {
namespace {

/// CUB's algorithms are called twice: to learn their scratch size, then to run.
template <class Algorithm>
void run_cub(const Context& context, const char* action, const Algorithm& algorithm) {
  const DeviceScope device;
  std::size_t bytes = 0;
  check(algorithm(nullptr, bytes), action);
  const Array<char> scratch(context, bytes + 1);
  check(algorithm(scratch.data(), bytes), action);
}

template <class Key, class Payload>
void sort_pairs(const Context& context, Key* keys, Payload* payload, std::size_t count, int bits) {
  if (count == 0 || bits == 0) return;
  const Array<Key> other_keys(context, count);
  const Array<Payload> other_payload(context, count);
  cub::DoubleBuffer<Key> both_keys(keys, other_keys.data());
  cub::DoubleBuffer<Payload> both_payloads(payload, other_payload.data());
  run_cub(context, "sorting", [&](void* scratch, std::size_t& bytes) {
    return cub::DeviceRadixSort::SortPairs(scratch, bytes, both_keys, both_payloads, static_cast<Offset>(count), 0,
                                           bits, stream_of(context));
  });
  if (both_keys.Current() == keys) return;
  copy_bytes(context, keys, both_keys.Current(), count * sizeof(Key));
  copy_bytes(context, payload, both_payloads.Current(), count * sizeof(Payload));
}

}  // namespace

void exclusive_scan(const Context& context, Offset* numbers, std::size_t count) {
  clear_bytes(context.execution_space(), numbers + count, sizeof(Offset));
  run_cub(context, "summing counts", [&](void* scratch, std::size_t& bytes) {
    return cub::DeviceScan::ExclusiveSum(scratch, bytes, numbers, numbers, static_cast<Offset>(count + 1),
                                         stream_of(context));
  });
}

void sort_by_key(const Context& context, std::uint64_t* keys, Offset* payload, std::size_t count, int bits) {
  sort_pairs(context, keys, payload, count, bits);
}

void group_by_key(const Context& context, Index* keys, Index* items, Offset count, Index groups, Offset* offsets) {
  sort_pairs(context, reinterpret_cast<unsigned*>(keys), items, count, bits_for(groups + 1));
  for_each(
      context, "kola::group_by_key", groups + 1,
      KOLA_LAMBDA(Index group) { offsets[group] = first_at_least(keys, Offset{0}, count, group); });
}

}  // namespace kola::detail

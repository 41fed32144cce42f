#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_scan.cuh>

#include "cuda/check.hpp"
#include "device/array.hpp"

namespace kola::detail {
namespace {

/// CUB's algorithms are called twice: to learn their scratch size, then to run.
template <class Algorithm>
void run_cub(const Context& context, const char* action, const Algorithm& algorithm) {
  std::size_t bytes = 0;
  check(algorithm(nullptr, bytes), action);
  const Array<char> scratch(context, bytes + 1);
  check(algorithm(scratch.data(), bytes), action);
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
  if (count == 0 || bits == 0) return;
  const Array<std::uint64_t> other_keys(context, count);
  const Array<Offset> other_payload(context, count);
  cub::DoubleBuffer<std::uint64_t> both_keys(keys, other_keys.data());
  cub::DoubleBuffer<Offset> both_payloads(payload, other_payload.data());
  run_cub(context, "sorting", [&](void* scratch, std::size_t& bytes) {
    return cub::DeviceRadixSort::SortPairs(scratch, bytes, both_keys, both_payloads, static_cast<Offset>(count), 0,
                                           bits, stream_of(context));
  });
  if (both_keys.Current() == keys) return;
  copy_bytes(context, keys, both_keys.Current(), count * sizeof(std::uint64_t));
  copy_bytes(context, payload, both_payloads.Current(), count * sizeof(Offset));
}

}  // namespace kola::detail

// The scan and the sorts of runtime.hpp as host loops, with a contiguous range of the items for each thread.
#include <algorithm>
#include <numeric>
#include <utility>
#include <vector>

#include "device/launch.hpp"

namespace kola::detail {
namespace {

/// A stable counting sort by key(i) < keys, which calls move(i, place). offsets[k] becomes the first place of key k.
template <class Key, class Move>
void sort_by_counting(const Context& context, Offset count, Index keys, Offset* offsets, const Key& key,
                      const Move& move) {
  const int parts = parts_for(context, count, std::max<std::int64_t>(keys, 2048));  // no more counters than items
  const Array<Offset> count_array(context, static_cast<std::size_t>(parts) * keys);
  const auto counts = [&](int part) { return count_array.data() + static_cast<std::size_t>(part) * keys; };
  for_each_stretch(context, "kola::sort::count", count, parts, [&](int part, Offset begin, Offset end) {
    Offset* own = counts(part);
    std::fill_n(own, keys, 0);
    for (Offset i = begin; i < end; ++i) ++own[key(i)];
  });
  for_each(context, "kola::sort::sum", keys, [=](Offset k) {
    Offset sum = 0;
    for (int part = 0; part < parts; ++part) sum += std::exchange(counts(part)[k], sum);
    offsets[k] = sum;
  });
  exclusive_scan(context, offsets, keys - 1);
  for_each_stretch(context, "kola::sort::move", count, parts, [&](int part, Offset begin, Offset end) {
    Offset* own = counts(part);
    for (Index k = 0; k < keys; ++k) own[k] += offsets[k];
    for (Offset i = begin; i < end; ++i) move(i, own[key(i)]++);
  });
}

}  // namespace

void exclusive_scan(const Context& context, Offset* numbers, std::size_t count) {
  const auto items = static_cast<Offset>(count);
  const int parts = parts_for(context, items, 1 << 14);
  std::vector<Offset> before(parts + 1);
  if (parts > 1)
    for_each_stretch(context, "kola::scan::sum", items, parts, [&](int part, Offset begin, Offset end) {
      before[part + 1] = std::accumulate(numbers + begin, numbers + end, Offset{0});
    });
  std::partial_sum(before.begin(), before.end(), before.begin());
  for_each_stretch(context, "kola::scan", items, parts, [&](int part, Offset begin, Offset end) {
    Offset sum = before[part];
    for (Offset i = begin; i < end; ++i) sum += std::exchange(numbers[i], sum);
    if (part + 1 == parts) numbers[count] = sum;
  });
}

void sort_by_key(const Context& context, std::uint64_t* keys, Offset* payload, std::size_t count, int bits) {
  constexpr int digit_bits = 11;
  constexpr Index digits = 1 << digit_bits;
  std::vector<std::uint64_t> old_keys;
  std::vector<Offset> old_payload;
  std::vector<Offset> offsets(digits);
  for (int shift = 0; shift < bits && !std::is_sorted(keys, keys + count); shift += digit_bits) {
    old_keys.assign(keys, keys + count);
    old_payload.assign(payload, payload + count);
    sort_by_counting(
        context, static_cast<Offset>(count), digits, offsets.data(),
        [&](Offset i) { return (old_keys[i] >> shift) % digits; },
        [&](Offset i, Offset place) {
          keys[place] = old_keys[i];
          payload[place] = old_payload[i];
        });
  }
}

void group_by_key(const Context& context, Index* keys, Index* items, Offset count, Index groups, Offset* offsets) {
  const Array<Index> grouped_array(context, count);
  Index* grouped = grouped_array.data();
  sort_by_counting(
      context, count, groups + 1, offsets, [=](Offset i) { return keys[i]; },
      [=](Offset i, Offset place) { grouped[place] = items[i]; });
  copy_bytes(context, items, grouped, count * sizeof(Index));
}

}  // namespace kola::detail

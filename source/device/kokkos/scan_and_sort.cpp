// The scan and the sorts of runtime.hpp in plain Kokkos. Kokkos's own sorts are not stable.
//
// The sort is a radix sort from the least significant digit (Satish, Harris and Garland, IPDPS 2009). For each digit,
// teams count its values in tiles of the keys, a scan turns the counts into places, and the teams move their tiles.
#include <utility>

#include "device/team.hpp"

namespace kola::detail {
namespace {

/// Each index of the scan stands for a few numbers, since a step of Kokkos's scan costs more than their loads.
struct ScanChunk {
  using value_type = Offset;

  static constexpr int length = 8;

  Offset* numbers;
  std::int64_t count;

  KOKKOS_INLINE_FUNCTION void operator()(Offset chunk, Offset& sum, bool is_final) const {
    const std::int64_t first = std::int64_t{chunk} * length;
    Offset own[length];  // all are loaded before any is overwritten, so that the loads overlap
    KOLA_UNROLL
    for (int k = 0; k < length; ++k) own[k] = first + k < count ? numbers[first + k] : 0;
    KOLA_UNROLL
    for (int k = 0; k < length; ++k) {
      if (is_final && first + k <= count) numbers[first + k] = sum;
      sum += own[k];
    }
  }
};

/// One pass of the radix sort.
template <class Key>
struct RadixPass {
  static constexpr int most_bits = 8;

  const Key* keys;
  Offset count;
  int tile_length;
  Offset tiles;
  int shift;
  int digits;      ///< How many values the digit has.
  Offset* places;  ///< By digit, then tile: first how many keys, and after the scan where they go.

  KOLA_DEVICE int digit_of(Key key) const { return static_cast<int>(key >> shift) & (digits - 1); }
  KOLA_DEVICE int length_of(Offset tile) const { return smaller<Offset>(tile_length, count - tile * tile_length); }
};

template <class Key>
struct CountDigits {
  RadixPass<Key> pass;

  KOLA_DEVICE void operator()(const Team& team, Offset tile, char* scratch) const {
    int* counts = reinterpret_cast<int*>(scratch);
    const Key* keys = pass.keys + tile * pass.tile_length;
    for (int digit = team.lane; digit < pass.digits; digit += team.size) counts[digit] = 0;
    team.sync();
    const int length = pass.length_of(tile);
    for (int i = team.lane; i < length; i += team.size) Kokkos::atomic_fetch_add(counts + pass.digit_of(keys[i]), 1);
    team.sync();
    for (int digit = team.lane; digit < pass.digits; digit += team.size)
      pass.places[digit * pass.tiles + tile] = counts[digit];
  }
};

/// The lanes take consecutive keys. Those with the same digit find each other in a bit mask, and keep their order.
template <class Key, class Payload>
struct MoveByDigit {
  RadixPass<Key> pass;
  const Payload* payload;
  Key* moved_keys;
  Payload* moved_payload;

  KOLA_DEVICE void operator()(const Team& team, Offset tile, char* scratch) const {
    auto* places = reinterpret_cast<Offset*>(scratch);
    auto* lanes_with = reinterpret_cast<unsigned*>(places + pass.digits);
    for (int digit = team.lane; digit < pass.digits; digit += team.size) {
      places[digit] = pass.places[digit * pass.tiles + tile];
      lanes_with[digit] = 0;
    }
    const unsigned own = 1U << team.lane;
    const int length = pass.length_of(tile);
    for (int first = 0; first < length; first += team.size) {
      const bool has_key = first + team.lane < length;
      const Offset i = tile * pass.tile_length + (has_key ? first + team.lane : first);
      const Key key = pass.keys[i];
      const Payload item = payload[i];
      const int digit = pass.digit_of(key);
      team.sync();
      if (has_key) Kokkos::atomic_fetch_or(lanes_with + digit, own);
      team.sync();
      const unsigned peers = lanes_with[digit];
      const Offset place = places[digit] + count_bits(peers & (own - 1));
      team.sync();
      if (!has_key) continue;
      moved_keys[place] = key;
      moved_payload[place] = item;
      if (peers >> team.lane != 1) continue;  // the last of them prepares for the next keys
      places[digit] = place + 1;
      lanes_with[digit] = 0;
    }
  }
};

template <class Key, class Payload>
void radix_sort(const Context& context, Key* keys, Payload* payload, Offset count, int bits) {
  if (count == 0 || bits == 0) return;
  const auto passes = static_cast<int>(plain::divide_up(bits, RadixPass<Key>::most_bits));
  const auto digit_bits = static_cast<int>(plain::divide_up(bits, passes));
  const int digits = 1 << digit_bits;
  // Long tiles keep the table of places small, but there must be enough of them to fill the device.
  const double filling_length = static_cast<double>(count) * most_lanes / threads_to_fill_device;
  const auto tile_length = static_cast<int>(power_of_two_above(std::clamp<double>(filling_length, 256, 4096)));
  const auto tiles = static_cast<Offset>(plain::divide_up(count, tile_length));

  const Array<Offset> places(context, static_cast<std::size_t>(digits) * tiles + 1);
  const Array<Key> key_buffer(context, count);
  const Array<Payload> payload_buffer(context, count);
  Key* other_keys = key_buffer.data();
  Payload* other_payload = payload_buffer.data();
  for (int shift = 0; shift < passes * digit_bits; shift += digit_bits) {
    const RadixPass<Key> pass{keys, count, tile_length, tiles, shift, digits, places.data()};
    for_each_team(context, "kola::sort::count", tiles, most_lanes, digits * sizeof(int), CountDigits<Key>{pass});
    exclusive_scan(context, places.data(), places.size() - 1);
    for_each_team(context, "kola::sort::move", tiles, most_lanes, digits * (sizeof(Offset) + sizeof(unsigned)),
                  MoveByDigit<Key, Payload>{pass, payload, other_keys, other_payload});
    std::swap(keys, other_keys);
    std::swap(payload, other_payload);
  }
  if (passes % 2 == 0) return;
  copy_bytes(context, other_keys, keys, count * sizeof(Key));
  copy_bytes(context, other_payload, payload, count * sizeof(Payload));
}

}  // namespace

void exclusive_scan(const Context& context, Offset* numbers, std::size_t count) {
  const auto chunks = static_cast<Offset>(count / ScanChunk::length + 1);
  const DeviceScope device;
  Kokkos::parallel_scan(
      "kola::scan",
      Kokkos::RangePolicy<ExecutionSpace, Kokkos::IndexType<Offset>>(context.execution_space(), 0, chunks),
      ScanChunk{numbers, static_cast<std::int64_t>(count)});
}

void sort_by_key(const Context& context, std::uint64_t* keys, Offset* payload, std::size_t count, int bits) {
  radix_sort(context, keys, payload, static_cast<Offset>(count), bits);
}

void group_by_key(const Context& context, Index* keys, Index* items, Offset count, Index groups, Offset* offsets) {
  radix_sort(context, keys, items, count, bits_for(groups + 1));
  for_each(
      context, "kola::group_by_key", groups + 1,
      KOLA_LAMBDA(Index group) { offsets[group] = first_at_least(keys, Offset{0}, count, group); });
}

}  // namespace kola::detail

// The scan and the sorts, against the standard library's.
#include <gtest/gtest.h>

#include <algorithm>
#include <numeric>
#include <random>

#include "device/array.hpp"

namespace kola::test {
namespace {

/// Numbers below 2^bits. Half of them repeat the one before, so that stability matters for any width.
std::vector<std::uint64_t> random_keys(int count, int bits) {
  std::mt19937_64 engine(count + bits);
  std::vector<std::uint64_t> keys(count);
  for (int i = 0; i < count && bits > 0; ++i)
    keys[i] = i > 0 && engine() % 2 == 0 ? keys[i - 1] : engine() >> (64 - bits);
  return keys;
}

template <class Item>
std::vector<Item> positions(std::size_t count) {
  std::vector<Item> items(count);
  std::iota(items.begin(), items.end(), 0);
  return items;
}

template <class Item, class Key>
std::vector<Item> stable_order(const std::vector<Key>& keys) {
  std::vector<Item> order = positions<Item>(keys.size());
  std::stable_sort(order.begin(), order.end(), [&](Item a, Item b) { return keys[a] < keys[b]; });
  return order;
}

TEST(Scans, GiveThePartialSumsAndTheirTotal) {
  const Context context;
  for (const int count : {0, 1, 7, 8, 9, 4096, 1000003}) {
    const std::vector<std::uint64_t> drawn = random_keys(count + 2, 7);
    std::vector<Offset> numbers(drawn.begin(), drawn.end());
    const auto scanned = detail::upload(context, numbers);
    detail::exclusive_scan(context, scanned.data(), count);
    std::exclusive_scan(drawn.begin(), drawn.end() - 1, numbers.begin(), std::uint64_t{0});  // the last one stays
    EXPECT_TRUE(detail::download(context, scanned.data(), scanned.size()) == numbers) << count;
  }
}

TEST(Sorts, AreStableForKeysOfAnyWidth) {
  const Context context;
  for (const int count : {0, 1, 31, 257, 50001})
    for (const int bits : {0, 1, 8, 9, 17, 41, 62}) {
      std::vector<std::uint64_t> keys = random_keys(count, bits);
      const auto sorted = detail::upload(context, keys);
      const auto payload = detail::upload(context, positions<Offset>(count));
      detail::sort_by_key(context, sorted.data(), payload.data(), count, bits);
      EXPECT_TRUE(detail::download(context, payload.data(), count) == stable_order<Offset>(keys))
          << count << ", " << bits;
      std::sort(keys.begin(), keys.end());
      EXPECT_TRUE(detail::download(context, sorted.data(), count) == keys) << count << ", " << bits;
    }
}

TEST(Sorts, GroupItemsInTheirOrderAndFindEachGroupEvenAnEmptyOne) {
  const Context context;
  for (const int count : {0, 100, 70001})
    for (const Index groups : {0, 1, 256, 100000}) {
      std::vector<Index> keys;
      for (const std::uint64_t key : random_keys(count, 30)) keys.push_back(static_cast<Index>(key % (groups + 1)));
      const auto device_keys = detail::upload(context, keys);
      const auto items = detail::upload(context, positions<Index>(count));
      const detail::Array<Offset> offsets(context, groups + 1);
      detail::group_by_key(context, device_keys.data(), items.data(), count, groups, offsets.data());
      EXPECT_TRUE(detail::download(context, items.data(), count) == stable_order<Index>(keys))
          << count << ", " << groups;

      std::vector<Offset> expected(groups + 1);
      for (const Index key : keys)
        if (key < groups) ++expected[key + 1];
      std::partial_sum(expected.begin(), expected.end(), expected.begin());
      EXPECT_TRUE(detail::download(context, offsets.data(), offsets.size()) == expected) << count << ", " << groups;
    }
}

}  // namespace
}  // namespace kola::test

#include "device/arena.hpp"

#include <gtest/gtest.h>

#include <cstdint>
#include <map>
#include <random>

namespace kola::test {
namespace {

class Arenas : public testing::Test {
 protected:
  static constexpr std::size_t page = 4096;

  char* borrow(std::size_t bytes) { return static_cast<char*>(arena.borrow(bytes)); }

  /// Borrows and returns stretches of many sizes in a tangled order, and checks that no two overlap.
  std::vector<char*> do_tangled_work() {
    std::mt19937 engine(1);
    std::vector<char*> places;
    std::map<char*, std::size_t> loans;
    for (int step = 0; step < 300; ++step) {
      const std::size_t scale = std::size_t{16} << engine() % 13;
      const std::size_t bytes = 1 + engine() % scale;
      char* place = places.emplace_back(borrow(bytes));
      EXPECT_EQ(reinterpret_cast<std::uintptr_t>(place) % 16, 0U);
      for (const auto& [other, size] : loans) EXPECT_TRUE(place + bytes <= other || other + size <= place);
      loans[place] = bytes;
      if (places.size() <= 12) continue;
      char* old = std::exchange(places[places.size() - 1 - engine() % 12], nullptr);
      if (loans.erase(old) > 0) arena.give_back(old);
    }
    for (const auto& loan : loans) arena.give_back(loan.first);
    return places;
  }

  detail::Ledger ledger;
  detail::Arena arena{ledger};
};

TEST_F(Arenas, AllocateNothingWhenWorkIsRepeated) {
  const std::vector<char*> places = do_tangled_work();
  const std::size_t bytes = ledger.bytes;
  EXPECT_EQ(do_tangled_work(), places);
  EXPECT_EQ(ledger.bytes, bytes);
}

TEST_F(Arenas, LendPartsOfAnIdleViewAndReuseTheGaps) {
  char* whole = borrow(4 * page);
  arena.give_back(whole);
  for (std::size_t part = 0; part < 4; ++part) EXPECT_EQ(borrow(page), whole + part * page);
  arena.give_back(whole + page);
  EXPECT_EQ(borrow(page / 2), whole + page);
  arena.give_back(whole + 2 * page);
  EXPECT_EQ(borrow(3 * page / 2), whole + 3 * page / 2);  // two gaps have joined
  EXPECT_EQ(ledger.bytes, 4 * page);
  borrow(page);
  EXPECT_EQ(ledger.bytes, 5 * page);
}

TEST_F(Arenas, ReleaseOnlyViewsWithoutALoan) {
  arena.give_back(borrow(2 * page));
  char* part = borrow(page);
  arena.give_back(borrow(8 * page));
  arena.release_unused();
  EXPECT_EQ(ledger.bytes, 2 * page);
  arena.give_back(part);
  arena.release_unused();
  EXPECT_EQ(ledger.bytes, 0U);
  EXPECT_EQ(ledger.peak, 10 * page);
}

TEST_F(Arenas, DoNotLetATinyLoanPinAHugeView) {
  arena.give_back(borrow(1024 * page));
  borrow(8);
  arena.release_unused();
  EXPECT_LE(ledger.bytes, page);
}

TEST_F(Arenas, DoNotPileUpViewsForGrowingRequests) {
  for (std::size_t pages = 1; pages <= 100; ++pages) arena.give_back(borrow(pages * page));
  EXPECT_LE(ledger.peak, 3 * 100 * page);
}

}  // namespace
}  // namespace kola::test

#pragma once

#include <algorithm>
#include <cstddef>
#include <functional>
#include <kola/device/spaces.hpp>
#include <vector>

namespace kola::detail {

/// The device memory that one context holds.
struct Ledger {
  std::size_t bytes = 0;
  std::size_t peak = 0;

  void add(std::size_t more) {
    bytes += more;
    peak = std::max(peak, bytes);
  }
};

/// A context's scratch memory: Views whose stretches are lent out, and which are kept when those come back, since
/// allocating and freeing both stall the device. A stretch can be lent again at once because all who use it queue
/// their work on the one context.
///
/// A request takes the first gap that fits, in the order in which the Views were made. So work that is repeated
/// finds its memory where it did the first time, and allocates nothing.
class Arena {
 public:
  explicit Arena(Ledger& ledger) : ledger_(ledger) {}

  /// @throws OutOfMemory
  void* borrow(std::size_t bytes);
  void give_back(const void* memory) noexcept;
  void release_unused();

  /// Calls `allocate`; if that fails, frees the idle Views and calls it again. @throws OutOfMemory
  void allocate_or_throw(std::size_t bytes, const std::function<void()>& allocate);

 private:
  struct Loan {
    char* begin;
    char* end;
  };

  struct Slab {
    View<char> memory;
    std::vector<Loan> loans;  ///< By address.

    /// Null if no gap fits.
    char* lend(std::size_t bytes);
  };

  std::size_t idle_bytes() const;

  Ledger& ledger_;
  std::vector<Slab> slabs_;
  std::size_t lent_ = 0;
  std::size_t most_lent_ = 0;
};

}  // namespace kola::detail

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

/// A context's scratch memory: Views that are lent out, and kept when they come back, since allocating
/// and freeing both stall the device. A block can be lent again at once because all who use it queue
/// their work on the one context.
class Arena {
 public:
  explicit Arena(Ledger& ledger) : ledger_(ledger) {}

  /// @throws OutOfMemory
  void* borrow(std::size_t bytes);
  void give_back(const void* memory) noexcept;
  void release_unused();

  /// Calls `allocate`; if that fails, frees the idle blocks and calls it again. @throws OutOfMemory
  void allocate_or_throw(std::size_t bytes, const std::function<void()>& allocate);

 private:
  struct Block {
    View<char> memory;
    bool lent;
  };

  std::size_t bytes_where(bool lent) const;

  Ledger& ledger_;
  std::vector<Block> blocks_;
  std::size_t most_lent_ = 0;
};

}  // namespace kola::detail

#include "device/arena.hpp"

#include <kola/base/error.hpp>
#include <string>

#include "device/runtime.hpp"

namespace kola::detail {
namespace {

constexpr std::size_t granule = 512;

bool succeeds(const std::function<void()>& allocate) {
  try {
    allocate();
    return true;
  } catch (const std::exception&) {  // which one Kokkos throws depends on its version
    forget_failed_allocation();
    return false;
  }
}

}  // namespace

void* Arena::borrow(std::size_t bytes) {
  bytes = (bytes + granule - 1) / granule * granule;
  most_lent_ = std::max(most_lent_, bytes_where(true) + bytes);

  Block* best = nullptr;
  for (Block& block : blocks_) {
    const std::size_t size = block.memory.size();
    if (!block.lent && size >= bytes && size <= bytes + bytes / 4 && (best == nullptr || size < best->memory.size()))
      best = &block;
  }
  if (best == nullptr) {
    // Problems of ever-changing sizes must not pile up blocks that fit none of them.
    if (bytes_where(false) > most_lent_) release_unused();
    View<char> memory;
    allocate_or_throw(bytes, [&] {
      memory =
          View<char>(Kokkos::view_alloc(Kokkos::WithoutInitializing, std::string("kola::Context::scratch")), bytes);
    });
    best = &blocks_.emplace_back(Block{memory, false});
    ledger_.add(bytes);
  }
  best->lent = true;
  return best->memory.data();
}

void Arena::give_back(const void* memory) noexcept {
  for (Block& block : blocks_)
    if (block.memory.data() == memory) block.lent = false;
}

void Arena::release_unused() {
  ledger_.bytes -= bytes_where(false);
  blocks_.erase(std::remove_if(blocks_.begin(), blocks_.end(), [](const Block& block) { return !block.lent; }),
                blocks_.end());
}

void Arena::allocate_or_throw(std::size_t bytes, const std::function<void()>& allocate) {
  if (succeeds(allocate)) return;
  release_unused();
  if (succeeds(allocate)) return;
  throw OutOfMemory("out of memory: ", bytes, " more bytes were needed, beside the ", ledger_.bytes,
                    " that this context holds. Free other data, or use a preconditioner that needs less.");
}

std::size_t Arena::bytes_where(bool lent) const {
  std::size_t bytes = 0;
  for (const Block& block : blocks_)
    if (block.lent == lent) bytes += block.memory.size();
  return bytes;
}

}  // namespace kola::detail

#include "device/arena.hpp"

#include <kola/base/error.hpp>
#include <string>

#include "device/runtime.hpp"

namespace kola::detail {
namespace {

constexpr std::size_t granule = 512;

/// A small loan may not pin a View that is larger by more than this factor.
constexpr std::size_t widest_mismatch = 256;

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

char* Arena::Slab::lend(std::size_t bytes) {
  char* gap = memory.data();
  auto next = loans.begin();
  for (; next != loans.end() && static_cast<std::size_t>(next->begin - gap) < bytes; ++next) gap = next->end;
  if (static_cast<std::size_t>(memory.data() + memory.size() - gap) < bytes) return nullptr;
  loans.insert(next, {gap, gap + bytes});
  return gap;
}

void* Arena::borrow(std::size_t bytes) {
  bytes = (bytes + granule - 1) / granule * granule;
  most_lent_ = std::max(most_lent_, lent_ + bytes);

  char* loan = nullptr;
  for (auto slab = slabs_.begin(); loan == nullptr && slab != slabs_.end(); ++slab)
    if (slab->memory.size() >= bytes && slab->memory.size() / widest_mismatch <= bytes) loan = slab->lend(bytes);
  if (loan == nullptr) {
    // Problems of ever-growing sizes must not pile up Views that fit none of them.
    if (idle_bytes() > most_lent_) release_unused();
    View<char> memory;
    allocate_or_throw(bytes, [&] {
      memory =
          View<char>(Kokkos::view_alloc(Kokkos::WithoutInitializing, std::string("kola::Context::scratch")), bytes);
    });
    loan = slabs_.emplace_back(Slab{memory, {}}).lend(bytes);
    ledger_.add(bytes);
  }
  lent_ += bytes;
  return loan;
}

void Arena::give_back(const void* memory) noexcept {
  for (Slab& slab : slabs_)
    for (auto loan = slab.loans.begin(); loan != slab.loans.end(); ++loan)
      if (loan->begin == memory) {
        lent_ -= loan->end - loan->begin;
        slab.loans.erase(loan);
        return;
      }
}

void Arena::release_unused() {
  const DeviceScope device;
  ledger_.bytes -= idle_bytes();
  slabs_.erase(std::remove_if(slabs_.begin(), slabs_.end(), [](const Slab& slab) { return slab.loans.empty(); }),
               slabs_.end());
}

void Arena::allocate_or_throw(std::size_t bytes, const std::function<void()>& allocate) {
  const DeviceScope device;
  if (succeeds(allocate)) return;
  release_unused();
  if (succeeds(allocate)) return;
  throw OutOfMemory("out of memory: ", bytes, " more bytes were needed, beside the ", ledger_.bytes,
                    " that this context holds. Free other data, or use a preconditioner that needs less.");
}

std::size_t Arena::idle_bytes() const {
  std::size_t bytes = 0;
  for (const Slab& slab : slabs_)
    if (slab.loans.empty()) bytes += slab.memory.size();
  return bytes;
}

}  // namespace kola::detail

// copy_bytes() and clear_bytes() in plain Kokkos. Neither obeys a HaltScope.
#include <cstring>

#include "device/launch.hpp"

namespace kola::detail {
namespace {

/// Clears one block of `block_bytes`, by words if it is whole and aligned.
struct ClearBlock {
  static constexpr std::size_t block_bytes = 16;

  char* memory;
  std::size_t bytes;

  KOLA_DEVICE void operator()(Offset block) const {
    struct alignas(block_bytes) Words {
      char bytes[block_bytes];
    };
    const std::size_t first = block * block_bytes;
    if (first + block_bytes <= bytes && reinterpret_cast<std::uintptr_t>(memory) % block_bytes == 0) {
      *reinterpret_cast<Words*>(memory + first) = {};
    } else {
      for (std::size_t i = first; i < bytes && i < first + block_bytes; ++i) memory[i] = 0;
    }
  }
};

}  // namespace

void clear_bytes(const ExecutionSpace& space, void* memory, std::size_t bytes) {
  constexpr std::size_t most_bytes = std::size_t{1} << 30;  // of one launch, which counts its threads in an Offset
  for (std::size_t first = 0; first < bytes; first += most_bytes) {
    const std::size_t length = smaller(most_bytes, bytes - first);
    const auto blocks = static_cast<Offset>((length - 1) / ClearBlock::block_bytes + 1);
    plain::launch_range(space, nullptr, "kola::clear", blocks, ClearBlock{static_cast<char*>(memory) + first, length});
  }
}

void copy_bytes(const Context& context, void* to, const void* from, std::size_t bytes) {
  if (bytes == 0) return;
  if constexpr (on_gpu) {
    // CUDA, HIP and SYCL all tell from the addresses where the two sides lie, whichever space the Views name.
    const Kokkos::View<char*, MemorySpace, Kokkos::MemoryUnmanaged> target(static_cast<char*>(to), bytes);
    const Kokkos::View<const char*, MemorySpace, Kokkos::MemoryUnmanaged> source(static_cast<const char*>(from), bytes);
    const DeviceScope device;
    Kokkos::deep_copy(context.execution_space(), target, source);
  } else {
    context.fence();
    std::memmove(to, from, bytes);
  }
}

}  // namespace kola::detail

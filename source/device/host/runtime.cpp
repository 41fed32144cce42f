// Threads and copies of the host loops, where work is complete when its call returns.
#include <cstring>
#include <string_view>

#include "base/host_threads.hpp"
#include "device/launch.hpp"

namespace kola::detail {
namespace {

/// Waits for launches that return before their work is done, as those of Kokkos's HPX back end do. Kola's own refer
/// to their caller's frame, and the caller's may still be writing what Kola is about to read on this thread.
void finish_launches(const ExecutionSpace& space) {
  static const std::string_view name = ExecutionSpace::name();
  static const bool are_synchronous = name == "Serial" || name == "OpenMP" || name == "Threads";
  if (!are_synchronous) space.fence();
}

}  // namespace

void clear_bytes(const ExecutionSpace& space, void* memory, std::size_t bytes) {
  finish_launches(space);
  std::memset(memory, 0, bytes);
}

int host_threads(const Context& context) { return is_forked_child() ? 1 : context.execution_space().concurrency(); }

void run_parts(const Context& context, const char* label, int parts, PartFunction part, const void* closure) {
  using Policy = Kokkos::RangePolicy<ExecutionSpace, Kokkos::Schedule<Kokkos::Static>>;
  finish_launches(context.execution_space());
  if (is_halted(context)) return;
  const bool is_profiled = Kokkos::Profiling::profileLibraryLoaded();
  if (parts == 1 && !is_profiled) return part(closure, 0);
#ifdef KOKKOS_ENABLE_OPENMP
  // Kokkos 3 gives its threads only to the thread that started it.
  if (!is_profiled) {
#pragma omp parallel for schedule(static, 1) num_threads(host_threads(context))
    for (int index = 0; index < parts; ++index) part(closure, index);
    return;
  }
#endif
  Kokkos::parallel_for(label, Policy(context.execution_space(), 0, parts).set_chunk_size(1),
                       [=](int index) { part(closure, index); });
  finish_launches(context.execution_space());
}

void copy_bytes(const Context& context, void* to, const void* from, std::size_t bytes) {
  if (bytes == 0) return;
  const HaltScope always(context, nullptr);
  const int parts = parts_for(context, static_cast<std::int64_t>(bytes / sizeof(double)));
  for_each_part(context, "kola::copy", parts, [&](int part) {
    const std::size_t begin = bytes * part / parts;
    std::memmove(static_cast<char*>(to) + begin, static_cast<const char*>(from) + begin,
                 bytes * (part + 1) / parts - begin);
  });
}

}  // namespace kola::detail

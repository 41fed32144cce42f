// Ranges and arrays for the examples' own kernels.
#pragma once

#include <kola/kola.hpp>
#include <string>
#include <vector>

namespace example {

/// A kernel over this range runs in order with the context's other work, so neither needs a fence.
inline Kokkos::RangePolicy<kola::ExecutionSpace, Kokkos::IndexType<int>> range(const kola::Context& context,
                                                                               int count) {
  return {context.execution_space(), 0, count};
}

/// An array on the device, for a kernel to fill.
template <class T>
kola::View<T> device_array(const std::string& label, int count) {
  return kola::View<T>(Kokkos::view_alloc(Kokkos::WithoutInitializing, label), count);
}

/// A copy on the device. Waits for it.
template <class T>
kola::View<T> device_copy(const std::string& label, const std::vector<T>& items) {
  kola::View<T> copy = device_array<T>(label, static_cast<int>(items.size()));
  Kokkos::deep_copy(copy, Kokkos::View<const T*, Kokkos::HostSpace>(items.data(), items.size()));
  return copy;
}

/// A copy on the host. Waits for the whole device.
template <class T>
std::vector<T> host_copy(const kola::View<T>& items) {
  std::vector<T> copy(items.size());
  Kokkos::deep_copy(Kokkos::View<T*, Kokkos::HostSpace>(copy.data(), copy.size()), items);
  return copy;
}

/// The entries of `u` by their local numbers, as elements name them. Collective.
inline kola::View<double> owned_and_ghost_values(const kola::Vector<double>& u) {
  u.update_ghost_values();
  const kola::View<const double> owned = u.view(), ghosts = u.ghost_view();
  const int first_ghost = u.locally_owned_size(), count = first_ghost + u.partition().n_ghosts();
  kola::View<double> values = device_array<double>("example::local_values", count);
  Kokkos::parallel_for(
      "example::join_ghosts", range(u.context(), count),
      KOKKOS_LAMBDA(int i) { values(i) = i < first_ghost ? owned(i) : ghosts(i - first_ghost); });
  return values;
}

}  // namespace example

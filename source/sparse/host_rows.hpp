// Sparse rows for the algorithms that are sequential by nature, and so run on the host. It includes no Kokkos header.
#pragma once

#include <kola/base/index.hpp>
#include <numeric>
#include <vector>

namespace kola::detail {

struct HostGraph {
  std::vector<Offset> offsets;
  std::vector<Index> columns;

  Index rows() const { return static_cast<Index>(offsets.size() - 1); }
};

template <class Value>
struct HostRows : HostGraph {
  std::vector<Value> values;
};

inline std::vector<Index> identity_permutation(Index size) {
  std::vector<Index> items(size);
  std::iota(items.begin(), items.end(), 0);
  return items;
}

/// The place of each item in a permutation.
inline std::vector<Index> inverse_of(const std::vector<Index>& permutation) {
  std::vector<Index> places(permutation.size());
  for (std::size_t i = 0; i < places.size(); ++i) places[permutation[i]] = static_cast<Index>(i);
  return places;
}

}  // namespace kola::detail

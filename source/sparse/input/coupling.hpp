#pragma once

#include "sparse/input/distribute.hpp"

namespace kola::detail {

struct GlobalEntry {
  GlobalIndex row;
  GlobalIndex column;
  Offset source;  ///< As in InputMap.
};

struct OwnedRange {
  GlobalIndex first;
  GlobalIndex end;

  explicit OwnedRange(const Partition& partition)
      : first(partition.first_owned()), end(first + partition.locally_owned_size()) {}
  KOKKOS_INLINE_FUNCTION bool holds(GlobalIndex index) const { return index >= first && index < end; }
};

/// From the entries of this rank's rows in other ranks' columns. The caller gave this rank `given` entries in all, and
/// `picks` and `places` make the shipment. Collective.
std::shared_ptr<const CouplingPattern> make_coupling(const Shape& shape, const std::vector<GlobalEntry>& entries,
                                                     Offset given, const Mail<Offset>& picks = {},
                                                     const Mail<Offset>& places = {});

}  // namespace kola::detail

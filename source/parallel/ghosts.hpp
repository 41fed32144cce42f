#pragma once

#include <kola/parallel/partition.hpp>

#include "parallel/route.hpp"

namespace kola::detail {

/// One rank's ghosts, and the route from the entries that ranks own to the ghost values of the others.
struct Ghosts {
  std::vector<GlobalIndex> indices;
  Route route;
};

/// Collective; null on one rank. Throws as Partition::with_ghosts does.
std::shared_ptr<const Ghosts> find_ghosts(const Partition& partition, std::vector<GlobalIndex> indices);

/// The numbers in `partition` of the labels that follow the owned ones. Collective. Throws as
/// Partition::from_local_numbering does.
std::vector<GlobalIndex> resolve_ghost_labels(const Partition& partition, const std::vector<GlobalIndex>& labels);

std::vector<GlobalIndex> indices_on_host(const Context& context, InputIndices indices);

}  // namespace kola::detail

#include "cli/metis.hpp"

#include <metis.h>

#include <algorithm>
#include <array>
#include <limits>
#include <new>

namespace kola::cli {
namespace {

/// The graph of A + Aᵀ between nodes, without loops.
std::vector<std::vector<Index>> neighbours_of_nodes(const CompressedMatrix& matrix, int node_size) {
  std::vector<std::vector<Index>> neighbours(matrix.m / node_size);
  std::vector<Index> last_seen_from(neighbours.size(), -1);
  for (Index row = 0; row < matrix.m; ++row) {
    const Index node = row / node_size;
    for (Offset k = matrix.offsets[row]; k < matrix.offsets[row + 1]; ++k) {
      const Index other = matrix.columns[k] / node_size;
      if (other == node || last_seen_from[other] == node) continue;
      last_seen_from[other] = node;
      neighbours[node].push_back(other);
      neighbours[other].push_back(node);
    }
  }
  for (std::vector<Index>& list : neighbours) {
    std::sort(list.begin(), list.end());
    list.erase(std::unique(list.begin(), list.end()), list.end());
  }
  return neighbours;
}

}  // namespace

std::vector<int> owners_by_metis(const CompressedMatrix& matrix, int node_size, int ranks) {
  // METIS complains on standard output if it runs out of nodes to bisect.
  constexpr int fewest_nodes_a_rank = 16;
  auto nodes = static_cast<idx_t>(matrix.m / node_size);
  if (nodes / ranks < fewest_nodes_a_rank) return {};

  std::vector<idx_t> offsets = {0};
  std::vector<idx_t> edges;
  for (const std::vector<Index>& list : neighbours_of_nodes(matrix, node_size)) {
    edges.insert(edges.end(), list.begin(), list.end());
    offsets.push_back(static_cast<idx_t>(edges.size()));
  }
  if (edges.empty() || edges.size() > static_cast<std::size_t>(std::numeric_limits<idx_t>::max())) return {};

  std::array<idx_t, METIS_NOPTIONS> options{};
  METIS_SetDefaultOptions(options.data());
  options[METIS_OPTION_SEED] = 1;
  idx_t constraints = 1;
  idx_t parts = ranks;
  idx_t cut = 0;
  std::vector<idx_t> owners(nodes);
  const int status = METIS_PartGraphKway(&nodes, &constraints, offsets.data(), edges.data(), nullptr, nullptr, nullptr,
                                         &parts, nullptr, nullptr, options.data(), &cut, owners.data());
  if (status == METIS_ERROR_MEMORY) throw std::bad_alloc();
  if (status != METIS_OK) return {};
  return {owners.begin(), owners.end()};
}

}  // namespace kola::cli

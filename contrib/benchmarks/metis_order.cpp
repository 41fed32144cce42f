#include "metis_order.hpp"

#include <metis.h>

#include <kola/base/error.hpp>

namespace kola::benchmark {

std::vector<Index> order_by_metis(const detail::HostGraph& pattern) {
  idx_t size = pattern.rows();
  std::vector<idx_t> offsets = {0}, neighbours, rows(size), places(size);
  for (Index row = 0; row < pattern.rows(); ++row) {
    for (Offset k = pattern.offsets[row]; k < pattern.offsets[row + 1]; ++k)
      if (pattern.columns[k] != row) neighbours.push_back(pattern.columns[k]);
    offsets.push_back(static_cast<idx_t>(neighbours.size()));
  }
  if (METIS_NodeND(&size, offsets.data(), neighbours.data(), nullptr, nullptr, rows.data(), places.data()) != METIS_OK)
    throw SetupError("METIS found no order.");
  return {rows.begin(), rows.end()};
}

// Row k of the factor is the subtree of the elimination tree that its entries span (Liu, SIMAX 11, 1990).
detail::FactorSize count_cholesky(const detail::HostGraph& pattern, const std::vector<Index>& rows) {
  const std::vector<Index> places = detail::inverse_of(rows);
  std::vector<Index> parents(rows.size(), -1), last_visit(rows.size(), -1), counts(rows.size(), 1);
  for (Index k = 0; k < pattern.rows(); ++k)
    for (Offset entry = pattern.offsets[rows[k]]; entry < pattern.offsets[rows[k] + 1]; ++entry)
      for (Index j = places[pattern.columns[entry]]; j < k && last_visit[j] != k; j = parents[j]) {
        last_visit[j] = k;
        ++counts[j];
        if (parents[j] < 0) parents[j] = k;
      }
  detail::FactorSize size;
  for (const double count : counts) {
    size.entries += count;
    size.operations += count * count;
  }
  return size;
}

}  // namespace kola::benchmark

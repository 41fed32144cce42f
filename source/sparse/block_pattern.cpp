#include "sparse/block_pattern.hpp"

#include <algorithm>
#include <kola/base/error.hpp>
#include <limits>
#include <unordered_map>

namespace kola::detail {

std::vector<Index> BlockPattern::adopt_columns(const std::vector<GlobalIndex>& wanted) {
  std::unordered_map<GlobalIndex, Index> numbers;
  for (const GlobalIndex ghost : ghosts) numbers.emplace(ghost, owned_columns() + static_cast<Index>(numbers.size()));

  std::vector<GlobalIndex> fresh;
  std::vector<const Index*> of_ghosts(wanted.size());  // null for a column that this rank owns
  for (std::size_t i = 0; i < wanted.size(); ++i) {
    if (domain.owns(wanted[i])) continue;
    const auto [place, is_new] = numbers.try_emplace(wanted[i], 0);
    if (is_new) fresh.push_back(wanted[i]);
    of_ghosts[i] = &place->second;
  }
  std::sort(fresh.begin(), fresh.end());
  for (const GlobalIndex ghost : fresh) {
    numbers[ghost] = all_columns();
    ghosts.push_back(ghost);
  }

  std::vector<Index> local(wanted.size());
  for (std::size_t i = 0; i < wanted.size(); ++i)
    local[i] = of_ghosts[i] != nullptr ? *of_ghosts[i] : static_cast<Index>(wanted[i] - domain.first_owned());
  return local;
}

FirstEntry BlockPattern::locate(std::int64_t entry) const {
  return {range.first_owned() + row_of(context(), graph, entry),
          global_column(download(context(), graph.columns + entry))};
}

void BlockPattern::shape_like(const BlockPattern& other) {
  range = other.range;
  domain = other.domain;
  ghosts = other.ghosts;
  height = other.height;
  width = other.width;
}

void BlockPattern::share_pattern(const BlockPattern& other) {
  shape_like(other);
  graph = other.graph;
  offsets = other.offsets.share();
  columns = other.columns.share();
  marks = other.marks.share();
  cache_ = other.cache_;
}

void BlockPattern::set_rows(GraphArrays rows) {
  graph = rows.graph();
  offsets = std::move(rows.offsets);
  columns = std::move(rows.columns);
  marks = std::move(rows.marks);
}

Offset* BlockPattern::start_counting(std::optional<std::size_t> nodes) {
  offsets = Array<Offset>(context(), nodes.value_or(range.locally_owned_size()) + 1);
  return offsets.data();
}

void BlockPattern::take_counts() {
  const auto rows = static_cast<Index>(offsets.size() - 1);
  Offset* counts = offsets.data();
  const auto add = KOLA_LAMBDA(Offset row, Sums<std::int64_t> & sum) { sum[0] += counts[row]; };
  const std::int64_t total =
      reduce_to_host<Sums<std::int64_t>>(context(), "kola::Pattern::count_entries", rows, add)[0];
  if (total > std::numeric_limits<Offset>::max())
    throw SetupError("a matrix that the setup computes would have ", total,
                     " entries on one rank. Use more ranks, or build with KOLA_WIDE_OFFSETS.");
  exclusive_scan(context(), counts, rows);
  graph = {rows, static_cast<Offset>(total), counts, nullptr};
}

const Route* BlockPattern::halo() const {
  if (!cache_->halo) cache_->halo = find_ghosts(domain, ghosts);
  return cache_->halo ? &cache_->halo->route : nullptr;
}

const NodeBlocks& BlockPattern::nodes() const {
  if (!cache_->nodes) cache_->nodes = find_node_blocks(context(), graph, owned_columns(), ghosts);
  return *cache_->nodes;
}

}  // namespace kola::detail

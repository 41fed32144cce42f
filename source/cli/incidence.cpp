#include "cli/incidence.hpp"

#include <algorithm>
#include <kola/base/error.hpp>
#include <numeric>

#include "cli/progress.hpp"
#include "sparse/host_rows.hpp"

namespace kola::cli {
namespace {

void renumber(std::vector<Index>& numbers, const std::vector<Index>& order) {
  const std::vector<Index> new_number = detail::inverse_of(order);
  for (Index& number : numbers) number = order.empty() ? number : new_number[number];
}

Sharing columns_by_first_row(const CoordinateMatrix& entries, const Starts& row_starts) {
  std::vector<Index> first_rows(entries.n, static_cast<Index>(entries.m));
  for (std::size_t k = 0; k < entries.rows.size(); ++k)
    first_rows[entries.columns[k]] = std::min(first_rows[entries.columns[k]], entries.rows[k]);
  Sharing columns{std::vector<Index>(entries.n), {}};
  std::iota(columns.order.begin(), columns.order.end(), 0);
  std::stable_sort(columns.order.begin(), columns.order.end(),
                   [&](Index a, Index b) { return first_rows[a] < first_rows[b]; });
  std::sort(first_rows.begin(), first_rows.end());
  for (const auto row : row_starts)
    columns.starts.push_back(std::lower_bound(first_rows.begin(), first_rows.end(), row) - first_rows.begin());
  columns.starts.back() = entries.n;  // with those that no row has
  return columns;
}

}  // namespace

Incidence read_incidence(const std::string& file, const char* name, GlobalIndex rows) {
  CoordinateMatrix entries = read_matrix(file, Progress().of_reading(name));
  if (entries.m != rows || entries.n == 0)
    throw InputError("", file, " holds a ", entries.m, " x ", entries.n, " matrix, but ", name, " needs ", rows,
                     " rows, and at least one column.");
  const auto columns = static_cast<Index>(entries.n);
  return {std::move(entries), columns};
}

Incidence follow_rows(const Communicator& ranks, const Incidence& whole, Sharing& sharing) {
  Incidence share = whole;
  detail::broadcast_bytes(ranks, 0, &share.entries.n, sizeof share.entries.n);
  if (share.entries.n == 0) return share;
  on_first_rank(ranks, [&] {
    renumber(share.entries.rows, sharing.order);
    sharing = columns_by_first_row(share.entries, sharing.starts);
    renumber(share.entries.columns, sharing.order);
  });
  Starts starts = sharing.starts;
  detail::broadcast(ranks, 0, starts);
  share.owned_columns = static_cast<Index>(starts[ranks.rank() + 1] - starts[ranks.rank()]);
  return share;
}

}  // namespace kola::cli

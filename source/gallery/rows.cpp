#include "gallery/rows.hpp"

#include <algorithm>
#include <future>
#include <kola/base/error.hpp>
#include <limits>
#include <numeric>
#include <thread>

namespace kola::gallery {
namespace {

/// Where share number `share` of `size` items begins.
Index share_begin(Index size, int share, int shares) {
  return share * (size / shares) + std::min(share, size % shares);
}

/// Calls `work(begin, end)` on ranges that cover 0 to `size`, each on a thread of its own.
void in_parallel(Index size, const std::function<void(Index, Index)>& work) {
  constexpr Index rows_worth_a_thread = 4096;
  const int most = std::max(1, static_cast<int>(std::thread::hardware_concurrency()));
  const int threads = std::clamp(size / rows_worth_a_thread, 1, most);
  std::vector<std::future<void>> others;
  for (int t = 1; t < threads; ++t)
    others.push_back(
        std::async(std::launch::async, work, share_begin(size, t, threads), share_begin(size, t + 1, threads)));
  work(0, share_begin(size, 1, threads));
  for (std::future<void>& other : others) other.get();
}

void check_entries(double entries) {
  constexpr Offset most = std::numeric_limits<Offset>::max();
  if (entries > static_cast<double>(most))
    throw InputError("this size gives ", entries, " entries on one rank, and this build of Kola holds at most ", most,
                     ". Try a smaller size, or configure with -DKOLA_WIDE_OFFSETS=ON.");
}

}  // namespace

Problem share_rows(const Extent& extent, Part part) {
  constexpr Index most_rows = std::numeric_limits<Index>::max() - 1;
  if (const double rows = extent.nodes * extent.block_size; rows > most_rows)
    throw InputError("this size gives ", rows, " rows, and the gallery numbers at most ", most_rows,
                     ". Try a smaller size.");
  check_entries(extent.entries / part.ranks);

  const auto nodes = static_cast<Index>(extent.nodes);
  const auto first_row_of = [&](int rank) { return extent.block_size * share_begin(nodes, rank, part.ranks); };
  Problem problem;
  problem.rows = first_row_of(part.ranks);
  problem.first_row = first_row_of(part.rank);
  problem.block_size = extent.block_size;
  problem.rhs.assign(first_row_of(part.rank + 1) - problem.first_row, 1.0);
  return problem;
}

void fill_rows(Problem& problem, const std::function<int(Index)>& length,
               const std::function<void(Index, Row&)>& append) {
  const auto first_row = static_cast<Index>(problem.first_row);
  const auto rows = static_cast<Index>(problem.rhs.size());
  std::vector<Offset>& offsets = problem.offsets;

  offsets.assign(rows + 1, 0);
  in_parallel(rows, [&](Index begin, Index end) {
    for (Index i = begin; i < end; ++i) offsets[i + 1] = length(first_row + i);
  });
  // An inner part holds more than the average that share_rows checked.
  check_entries(std::accumulate(offsets.begin(), offsets.end(), 0.0));
  std::partial_sum(offsets.begin(), offsets.end(), offsets.begin());

  problem.columns.resize(offsets.back());
  problem.values.resize(offsets.back());
  in_parallel(rows, [&](Index begin, Index end) {
    Row row;
    for (Index i = begin; i < end; ++i) {
      row.clear();
      append(first_row + i, row);
      std::sort(row.begin(), row.end());
      Offset k = offsets[i];
      for (const auto& [column, value] : row) {
        problem.columns[k] = column;
        problem.values[k++] = value;
      }
    }
  });
}

void fill_rhs(Problem& problem, const std::function<double(Index)>& value) {
  auto row = static_cast<Index>(problem.first_row);
  for (double& entry : problem.rhs) entry = value(row++);
}

}  // namespace kola::gallery

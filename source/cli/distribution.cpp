#include "cli/distribution.hpp"

#include <algorithm>
#include <numeric>
#include <string_view>
#include <unordered_map>

#include "cli/metis.hpp"

namespace kola::cli {
namespace {

struct ShareShape {
  GlobalIndex m;
  GlobalIndex n;
  GlobalIndex owned_columns;
};

Starts even_starts(GlobalIndex size, int node_size, int ranks) {
  const GlobalIndex nodes = size / node_size;
  Starts starts;
  for (GlobalIndex rank = 0; rank <= ranks; ++rank)
    starts.push_back(node_size * (rank * (nodes / ranks) + std::min(rank, nodes % ranks)));
  return starts;
}

template <class Item>
std::string_view bytes_of(const Item* items, std::size_t count) {
  return {reinterpret_cast<const char*>(items), count * sizeof(Item)};
}

/// The unknowns at one place of a mesh need not be consecutive. They share a point, or else their columns.
void keep_places_whole(std::vector<int>& owners, int node_size, const CompressedMatrix& matrix,
                       const NodeTable& coordinates) {
  constexpr int most_at_a_place = 32;
  struct Place {
    int owner = 0;
    int count = 0;
  };
  std::unordered_map<std::string_view, Place> places;
  for (std::size_t node = 0; node < owners.size(); ++node) {
    const std::size_t row = node * node_size;
    const Offset first = matrix.offsets[row];
    Place& place =
        places[coordinates.width > 0 ? bytes_of(std::get<std::vector<double>>(coordinates.values).data() +
                                                    row / coordinates.node_size * coordinates.width,
                                                coordinates.width)
                                     : bytes_of(matrix.columns.data() + first, matrix.offsets[row + 1] - first)];
    if (place.count++ % most_at_a_place == 0) place.owner = owners[node];
    owners[node] = place.owner;
  }
}

Starts starts_of_owners(const std::vector<int>& owners, int node_size, int ranks) {
  Starts starts(ranks + 1);
  for (const int owner : owners) starts[owner + 1] += node_size;
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  return starts;
}

/// A rank's rows keep their order, and with it whatever locality the file has.
std::vector<Index> rows_by_owner(const std::vector<int>& owners, int node_size, Starts next) {
  std::vector<Index> rows(next.back());
  for (Index row = 0; row < static_cast<Index>(rows.size()); ++row) rows[next[owners[row / node_size]]++] = row;
  return rows;
}

}  // namespace

Distribution::Distribution(const System& whole, const Communicator& ranks, RowOrder order,
                           const std::vector<int>& group_sizes)
    : ranks_(ranks) {
  on_first_rank(ranks, [&] {
    const auto& matrix = std::get<CompressedMatrix>(whole.matrix);
    int node_size = node_block_size(matrix);
    for (const int size : group_sizes)
      if (size > 1 && matrix.m % size == 0 && matrix.n % size == 0) node_size = std::lcm(node_size, size);

    std::vector<int> owners;
    if (order == RowOrder::by_metis && matrix.m == matrix.n) owners = owners_by_metis(matrix, node_size, ranks.size());
    if (owners.empty()) {
      row_starts_ = even_starts(matrix.m, node_size, ranks.size());
      column_starts_ = even_starts(matrix.n, node_size, ranks.size());
    } else {
      keep_places_whole(owners, node_size, matrix, whole.coordinates);
      row_starts_ = column_starts_ = starts_of_owners(owners, node_size, ranks.size());
      file_rows_ = rows_by_owner(owners, node_size, row_starts_);
    }
  });
  renumbers_ = detail::on_any_rank(ranks, !file_rows_.empty());
}

System Distribution::distribute(const System& whole) const {
  const auto send_renumbered = [this](const CompressedMatrix& matrix) {
    CompressedMatrix renumbered;
    if (renumbers_) on_first_rank(ranks_, [&] { renumbered = reorder(matrix, file_rows_); });
    return send_matrix(renumbers_ ? renumbered : matrix);
  };
  System share;
  share.matrix = send_renumbered(std::get<CompressedMatrix>(whole.matrix));
  const CompressedMatrix none;
  if (detail::on_any_rank(ranks_, whole.mass.has_value()))
    share.mass = send_renumbered(whole.mass ? *whole.mass : none);
  share.rhs = send_vectors(whole.rhs);
  share.initial = send_vectors(whole.initial);
  share.near_nullspace = send_table(whole.near_nullspace);
  share.coordinates = send_table(whole.coordinates);
  share.fields = send_table(whole.fields);
  Sharing sharing{file_rows_, row_starts_};
  share.curl = follow_rows(ranks_, whole.curl, sharing);
  share.gradient = follow_rows(ranks_, whole.gradient, sharing);
  NodeTable vertices;
  if (whole.vertices.width > 0) vertices = reorder(whole.vertices, sharing.order);
  share.vertices = scatter(ranks_, vertices, sharing.starts);
  return share;
}

CompressedMatrix Distribution::send_matrix(const CompressedMatrix& whole) const {
  detail::Mail<ShareShape> shapes;
  Starts entry_starts;
  on_first_rank(ranks_, [&] {
    for (int rank = 0; rank < ranks_.size(); ++rank)
      shapes[rank] = {{whole.m, whole.n, column_starts_[rank + 1] - column_starts_[rank]}};
    for (const auto row : row_starts_) entry_starts.push_back(whole.offsets[row]);
  });
  const ShareShape shape = detail::deliver(ranks_, shapes).at(0).front();

  CompressedMatrix share{shape.m,
                         shape.n,
                         static_cast<Index>(shape.owned_columns),
                         scatter(ranks_, whole.offsets, row_starts_),
                         scatter(ranks_, whole.columns, entry_starts),
                         scatter(ranks_, whole.values, entry_starts)};
  const Offset first = share.offsets.empty() ? 0 : share.offsets.front();
  for (Offset& offset : share.offsets) offset -= first;
  share.offsets.push_back(static_cast<Offset>(share.columns.size()));
  return share;
}

std::vector<HostValues> Distribution::send_vectors(std::vector<HostValues> vectors) const {
  vectors.resize(detail::gather_numbers(ranks_, static_cast<GlobalIndex>(vectors.size())).front());
  for (HostValues& vector : vectors) vector = send_table({/*width=*/1, /*node_size=*/1, std::move(vector)}).values;
  return vectors;
}

NodeTable Distribution::send_table(const NodeTable& whole) const {
  NodeTable renumbered;
  if (renumbers_) on_first_rank(ranks_, [&] { renumbered = reorder(whole, file_rows_); });
  return scatter(ranks_, renumbers_ ? renumbered : whole, row_starts_);
}

HostValues Distribution::collect(HostValues part) const {
  HostValues whole = gather(ranks_, std::move(part));
  on_first_rank(ranks_, [&] {
    std::visit(
        [&](auto& values) {
          const auto renumbered = values;
          for (std::size_t i = 0; i < file_rows_.size(); ++i) values[file_rows_[i]] = renumbered[i];
        },
        whole);
  });
  return whole;
}

}  // namespace kola::cli

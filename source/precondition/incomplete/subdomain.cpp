#include "precondition/incomplete/subdomain.hpp"

#include <algorithm>

#include "base/instantiate.hpp"
#include "parallel/ghosts.hpp"
#include "sparse/input/coordinates.hpp"

namespace kola::detail {
namespace {

struct RowEntry {
  GlobalIndex row;
  GlobalIndex column;
};

/// A rank's rows on the host, with global columns.
class GlobalRows {
 public:
  GlobalRows(const Partition& range, const RankPattern& pattern)
      : first_(range.first_owned()),
        coupling_(*pattern.coupling),
        inside_(to_host(range.context(), pattern.local->graph())),
        outside_(to_host(range.context(), coupling_.block->graph())) {}

  Offset entries() const { return checked_entry_count(inside_.columns.size() + outside_.columns.size()); }

  /// Calls visit(column, position in RankMatrix::all_values) for the entries of a global row.
  template <class Visit>
  void visit(GlobalIndex global_row, const Visit& visit_entry) const {
    const auto row = static_cast<Index>(global_row - first_);
    for (Offset k = inside_.offsets[row]; k < inside_.offsets[row + 1]; ++k)
      visit_entry(first_ + inside_.columns[k], k);
    if (!std::binary_search(coupling_.rows.begin(), coupling_.rows.end(), row)) return;
    const Index i = place_in(coupling_.rows, row);
    for (Offset k = outside_.offsets[i]; k < outside_.offsets[i + 1]; ++k)
      visit_entry(coupling_.domain.ghost_indices()[outside_.columns[k]], inside_.offsets.back() + k);
  }

 private:
  GlobalIndex first_;
  const CouplingPattern& coupling_;
  HostGraph inside_;
  HostGraph outside_;
};

template <class Scalar>
void find_weights(const Partition& rows, Exchange<Scalar>& halo, Scalar* weights) {
  const Index owned = rows.locally_owned_size();
  fill<Scalar>(rows.context(), weights, owned + rows.n_ghosts(), 1);
  halo.add_back(weights + owned, weights);
  for_each(
      rows.context(), "kola::Subdomain::weigh", owned,
      KOLA_LAMBDA(Offset i) { weights[i] = static_cast<RealOf<Scalar>>(1 / std::sqrt(real_part(weights[i]))); });
}

}  // namespace

Overlap Overlap::grow(const Partition& range, const RankPattern& pattern, int layers) {
  const Context& context = range.context();
  const GlobalRows own(range, pattern);
  std::vector<GlobalIndex> added;
  std::vector<GlobalIndex> frontier = pattern.coupling->domain.ghost_indices();
  const auto is_added = [&](GlobalIndex row) { return std::binary_search(added.begin(), added.end(), row); };
  Mail<Offset> picks;
  Mail<RowEntry> received;
  for (int layer = 0; layer < layers; ++layer) {
    Mail<GlobalIndex> requests;
    for (const GlobalIndex row : frontier) requests[range.owner(row)].push_back(row);
    added.insert(added.end(), frontier.begin(), frontier.end());
    sort_and_merge(added);

    Mail<RowEntry> replies;
    for (const auto& request : deliver(context.communicator(), requests))
      for (const GlobalIndex row : request.second)
        own.visit(row, [&](GlobalIndex column, Offset source) {
          replies[request.first].push_back({row, column});
          picks[request.first].push_back(source);
        });
    frontier.clear();
    for (const auto& [rank, entries] : deliver(context.communicator(), replies))
      for (const RowEntry& entry : entries) {
        received[rank].push_back(entry);
        if (!range.owns(entry.column) && !is_added(entry.column)) frontier.push_back(entry.column);
      }
    sort_and_merge(frontier);
  }

  SharedPattern block;
  collectively(context.communicator(), [&] {
    const Index owned = range.locally_owned_size();
    const auto number = [&](GlobalIndex index) {
      return range.owns(index) ? index - range.first_owned() : owned + place_in(added, index);
    };
    HostCoordinates coordinates;
    for (Index row = 0; row < owned; ++row)
      own.visit(range.first_owned() + row,
                [&](GlobalIndex column, Offset source) { coordinates.add(row, number(column), source); });
    std::size_t source = own.entries();
    for (const auto& [rank, entries] : received)
      for (const RowEntry& entry : entries) {
        const Offset place = checked_entry_count(source++);
        if (range.owns(entry.column) || is_added(entry.column))
          coordinates.add(number(entry.row), number(entry.column), place);
      }
    const Index size = owned + static_cast<Index>(added.size());
    block = CoordinateArrays(context, 0, coordinates).tidy(size, size, own.entries());
  });
  return {range.with_ghosts(added), block, Route(context, picks, places_in_turn(received, own.entries()))};
}

template <class Scalar>
Subdomain<Scalar>::Subdomain(const RankMatrix<Scalar>& matrix, int layers)
    : overlap_(Overlap::grow(matrix.range, matrix.pattern, layers)),
      matrix_(made_collectively(matrix.range.communicator(), [&] { return LocalMatrix<Scalar>(overlap_.block); })),
      halo_(overlap_.rows.ghosts()->route),
      shipment_(overlap_.shipment) {
  collectively(matrix.range.communicator(), [&] {
    for (Array<Scalar>* array : {&diagonal_, &weights_, &argument_, &result_})
      *array = Array<Scalar>(matrix.context(), overlap_.block->rows());
  });
  find_weights(overlap_.rows, halo_, weights_.data());
}

template <class Scalar>
void Subdomain<Scalar>::update(const RankMatrix<Scalar>& matrix, const Scalar* own_diagonal) {
  const Communicator& ranks = matrix.range.communicator();
  Array<Scalar> input;
  collectively(ranks, [&] { matrix.all_values(input, overlap_.shipment.places.size()); });
  shipment_.forward(input.data(), input.data());
  collectively(ranks, [&] {
    const Array<Scalar> tidy = gather(*overlap_.block, input.data());
    copy_bytes(matrix.context(), matrix_.values().data(), tidy.data(), tidy.size() * sizeof(Scalar));
  });
  extend(diagonal_.data(), own_diagonal);
}

template <class Scalar>
GlobalIndex Subdomain<Scalar>::global_row(Index row) const {
  const Index owned = overlap_.rows.locally_owned_size();
  return row < owned ? overlap_.rows.first_owned() + row : overlap_.rows.ghost_indices()[row - owned];
}

template <class Scalar>
void Subdomain<Scalar>::extend(Scalar* extended, const Scalar* own) {
  halo_.forward(own, extended + overlap_.rows.locally_owned_size(),
                [&] { VectorKernels<Scalar>(overlap_.rows).copy(extended, own); });
}

template <class Scalar>
void Subdomain<Scalar>::apply_symmetric(Scalar* z, const Scalar* r, const Solve& solve) {
  const VectorKernels<Scalar> kernels(overlap_.rows);
  const Index owned = overlap_.rows.locally_owned_size();
  kernels.multiply(argument_.data(), weights_.data(), r);
  halo_.forward(argument_.data(), argument_.data() + owned);
  solve(result_.data(), argument_.data());
  halo_.add_back(result_.data() + owned, result_.data());
  kernels.multiply(z, weights_.data(), result_.data());
}

template <class Scalar>
void Subdomain<Scalar>::apply_restricted(Scalar* z, const Scalar* r, bool transposed, const Solve& solve) {
  const VectorKernels<Scalar> kernels(overlap_.rows);
  const Index owned = overlap_.rows.locally_owned_size();
  if (transposed) {
    kernels.copy(argument_.data(), r);
    fill<Scalar>(overlap_.rows.context(), argument_.data() + owned, overlap_.rows.n_ghosts(), 0);
  } else {
    extend(argument_.data(), r);
  }
  solve(result_.data(), argument_.data());
  kernels.copy(z, result_.data());
  if (transposed) halo_.add_back(result_.data() + owned, z);
}

KOLA_INSTANTIATE(Subdomain);

}  // namespace kola::detail

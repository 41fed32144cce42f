// Shares the host's models among ranks, and collects results. Every rank holds each model whole.
#pragma once

#include <mpi.h>

#include <algorithm>
#include <numeric>
#include <string>

#include "support/on_device.hpp"

namespace kola::test {

#if KOLA_WITH_COMPLEX
using RealAndComplex = testing::Types<double, Complex>;
#else
using RealAndComplex = testing::Types<double>;
#endif

inline int own_rank(MPI_Comm group = MPI_COMM_WORLD) {
  int rank = 0;
  MPI_Comm_rank(group, &rank);
  return rank;
}

inline int rank_count(MPI_Comm group = MPI_COMM_WORLD) {
  int count = 0;
  MPI_Comm_size(group, &count);
  return count;
}

inline Context world_context() { return Context(Communicator(MPI_COMM_WORLD)); }

/// Contiguous shares in proportion to the ranks' weights. Only partition() asks Kola.
struct Sharing {
  std::string name;
  Context context;
  std::vector<int> weights;
  int node_size = 1;  ///< So many consecutive rows stay together.

  /// Where each rank's share starts, and then `size`. The first ranks with a weight take what is left over.
  std::vector<int> starts(int size) const {
    const int total = std::accumulate(weights.begin(), weights.end(), 0);
    const int nodes = size / node_size;
    int left_over = nodes;
    for (const int weight : weights) left_over -= nodes * weight / total;
    std::vector<int> places = {0};
    for (const int weight : weights)
      places.push_back(places.back() + node_size * (nodes * weight / total + (weight > 0 && left_over-- > 0 ? 1 : 0)));
    return places;
  }

  int owner(int index, int size) const {
    const std::vector<int> places = starts(size);
    return static_cast<int>(std::upper_bound(places.begin(), places.end(), index) - places.begin()) - 1;
  }

  int rank() const { return context.communicator().rank(); }
  int first(int size) const { return starts(size)[rank()]; }
  int count(int size) const { return starts(size)[rank() + 1] - first(size); }
  bool owns(int index, int size) const { return owner(index, size) == rank(); }
  Partition partition(int size) const { return Partition::from_owned_size(count(size), context); }
};

inline Sharing even_sharing(const Context& context = world_context()) {
  return {"even", context, std::vector<int>(context.communicator().size(), 1)};
}

inline Sharing uneven_sharing(const Context& context = world_context()) {
  Sharing sharing = {"uneven", context, {}};
  for (int rank = 1; rank <= context.communicator().size(); ++rank) sharing.weights.push_back(rank * rank);
  return sharing;
}

/// Even, uneven and with empty ranks, as far as the number of ranks tells them apart.
inline std::vector<Sharing> sharings() {
  const Sharing even = even_sharing();
  const int ranks = rank_count();
  std::vector<Sharing> all = {even};
  const auto add = [&](const char* name, int rank, int its_weight, int other_weights) {
    all.push_back({name, even.context, std::vector<int>(ranks, other_weights)});
    all.back().weights[rank] = its_weight;
  };
  if (ranks > 1) {
    all.push_back(uneven_sharing(even.context));
    add("first rank empty", 0, 0, 1);
    add("last rank empty", ranks - 1, 0, 1);
  }
  if (ranks > 2) {
    add("middle rank empty", 1, 0, 1);
    add("all on one rank", ranks - 2, 1, 0);
  }
  return all;
}

template <class Check>
void for_each_sharing(const Check& check) {
  for (const Sharing& sharing : sharings()) {
    SCOPED_TRACE(sharing.name);
    check(sharing);
  }
}

/// Compressed rows that keep the order and the duplicates of the entries.
inline Compressed unsorted_rows(HostMatrix A) {
  std::stable_sort(A.entries.begin(), A.entries.end(), [](const Entry& a, const Entry& b) { return a.row < b.row; });
  Compressed rows = {std::vector<int>(A.m + 1), {}, {}};
  for (const Entry& entry : A.entries) {
    ++rows.offsets[entry.row + 1];
    rows.columns.push_back(entry.column);
    rows.values.push_back(entry.value);
  }
  std::partial_sum(rows.offsets.begin(), rows.offsets.end(), rows.offsets.begin());
  return rows;
}

/// This rank's rows, with global columns.
inline HostMatrix own_entries(const Sharing& sharing, const HostMatrix& A) {
  const int first = sharing.first(A.m);
  HostMatrix own{sharing.count(A.m), A.n, {}};
  for (const Entry& entry : A.entries)
    if (entry.row >= first && entry.row < first + own.m)
      own.entries.push_back({entry.row - first, entry.column, entry.value});
  return own;
}

inline Compressed own_rows(const Sharing& sharing, const HostMatrix& A) {
  return unsorted_rows(own_entries(sharing, A));
}

template <class Scalar = double>
SparseMatrix<Scalar> shared_matrix(const Sharing& sharing, const HostMatrix& A, Triangle triangle = Triangle::general) {
  const Compressed rows = own_rows(sharing, A);
  return {sharing.partition(A.m), sharing.partition(A.n),       rows.offsets,
          rows.columns,           scalars<Scalar>(rows.values), triangle};
}

inline Numbers own_part(const Partition& partition, const Numbers& whole) {
  const auto first = whole.begin() + partition.first_owned();
  return {first, first + partition.locally_owned_size()};
}

template <class Scalar = double>
Vector<Scalar> shared_vector(const Partition& partition, const Numbers& whole) {
  return Vector<Scalar>(partition, scalars<Scalar>(own_part(partition, whole)));
}

/// The whole vector, on every rank.
template <class Scalar>
Numbers gathered(const Vector<Scalar>& vector, MPI_Comm group = MPI_COMM_WORLD) {
  const Numbers own = numbers(vector);
  Numbers whole(vector.size());
  std::copy(own.begin(), own.end(), whole.begin() + vector.partition().first_owned());
  MPI_Allreduce(MPI_IN_PLACE, whole.data(), 2 * static_cast<int>(whole.size()), MPI_DOUBLE, MPI_SUM, group);
  return whole;
}

/// A x. The destination starts as NaN, so every use also shows that it is overwritten.
template <class Scalar>
Numbers shared_vmult(const LinearOperator<Scalar>& A, const Numbers& x) {
  auto y = shared_vector<Scalar>(A.range(), Numbers(A.m(), not_a_number));
  A.vmult(y, shared_vector<Scalar>(A.domain(), x));
  return gathered(y);
}

/// Aᵀ x, likewise.
template <class Scalar>
Numbers shared_Tvmult(const LinearOperator<Scalar>& A, const Numbers& x) {
  auto y = shared_vector<Scalar>(A.domain(), Numbers(A.n(), not_a_number));
  A.Tvmult(y, shared_vector<Scalar>(A.range(), x));
  return gathered(y);
}

/// Solves from zero, and gives every rank the whole solution.
template <class Scalar>
Solution shared_solve(const SparseMatrix<Scalar>& A, const Numbers& b, const Options& options = {},
                      MPI_Comm group = MPI_COMM_WORLD) {
  Vector<Scalar> x(A.domain());
  const Report report = solve(A, x, shared_vector<Scalar>(A.range(), b), options);
  return {report, gathered(x, group)};
}

/// A code's own names for these unknowns: distinct below 10007, out of order, and apart only past bit 32.
inline std::vector<GlobalIndex> labels_of(const std::vector<int>& unknowns) {
  std::vector<GlobalIndex> labels;
  labels.reserve(unknowns.size());
  for (const GlobalIndex unknown : unknowns) labels.push_back((unknown * 7919 % 10007 << 33) + 5);
  return labels;
}

/// This rank's unknowns, then `ghosts`.
inline std::vector<int> owned_then(const Sharing& sharing, int size, const std::vector<int>& ghosts) {
  std::vector<int> unknowns(sharing.count(size));
  std::iota(unknowns.begin(), unknowns.end(), sharing.first(size));
  unknowns.insert(unknowns.end(), ghosts.begin(), ghosts.end());
  return unknowns;
}

}  // namespace kola::test

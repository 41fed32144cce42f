// Rows that other ranks need are few, so they travel through the host, which also numbers their columns.
#include "sparse/ghost_rows.hpp"

#include <algorithm>
#include <numeric>

#include "base/instantiate.hpp"
#include "sparse/input/coordinates.hpp"
#include "sparse/local_block.hpp"

namespace kola::detail {
namespace {

/// Block rows on the host, with global columns.
template <class Value>
struct Parcel {
  std::vector<Offset> offsets;
  std::vector<GlobalIndex> columns;
  std::vector<Value> values;
};

template <class Value>
Parcel<Value> pack_rows(const BlockMatrix<Value>& matrix, const Array<Offset>& picks) {
  const Context& context = matrix.context();
  BlockMatrix<Value> picked(context);
  cut_block(picked, matrix.rows(), {static_cast<Index>(picks.size()), picks.data()});
  const HostGraph graph = to_host(context, picked.graph);
  Parcel<Value> parcel{graph.offsets, {}, download(context, picked.values.data(), picked.values.size())};
  for (const Index column : graph.columns) parcel.columns.push_back(matrix.global_column(column));
  return parcel;
}

/// Stretches of rows as stretches of their entries.
std::vector<Stretch> of_entries(std::vector<Stretch> stretches, const std::vector<Offset>& offsets) {
  for (Stretch& stretch : stretches) {
    stretch.count = offsets[stretch.first + stretch.count] - offsets[stretch.first];
    stretch.first = offsets[stretch.first];
  }
  return stretches;
}

template <class Value>
Parcel<Value> exchange_rows(const Parcel<Value>& sent, const Route& halo, std::size_t block) {
  const Communicator& ranks = halo.context.communicator();
  std::vector<Offset> lengths(sent.offsets.size());
  std::adjacent_difference(sent.offsets.begin(), sent.offsets.end(), lengths.begin());
  Parcel<Value> got{std::vector<Offset>(halo.places.size() + 1), {}, {}};
  send_and_receive(ranks, halo.targets, lengths.data() + 1, halo.sources, got.offsets.data() + 1, sizeof(Offset),
                   [] {});
  std::partial_sum(got.offsets.begin(), got.offsets.end(), got.offsets.begin());

  got.columns.resize(got.offsets.back());
  got.values.resize(got.columns.size() * block);
  const std::vector<Stretch> targets = of_entries(halo.targets, sent.offsets);
  const std::vector<Stretch> sources = of_entries(halo.sources, got.offsets);
  send_and_receive(ranks, targets, sent.columns.data(), sources, got.columns.data(), sizeof(GlobalIndex), [] {});
  send_and_receive(ranks, targets, sent.values.data(), sources, got.values.data(), block * sizeof(Value), [] {});
  return got;
}

/// Gives `rows` those that have `arrived`, each in its place and sorted by its local columns.
template <class Value>
void unpack_rows(BlockMatrix<Value>& rows, const Parcel<Value>& arrived, const std::vector<Offset>& places) {
  const std::vector<Index> columns = rows.adopt_columns(arrived.columns);
  HostRows<Value> sorted{{{0}, {}}, {}};
  std::vector<Offset> order;
  for (const Index i : inverse_of({places.begin(), places.end()})) {
    const Offset begin = arrived.offsets[i];
    order.resize(arrived.offsets[i + 1] - begin);
    std::iota(order.begin(), order.end(), 0);
    std::sort(order.begin(), order.end(), [&](Offset k, Offset l) { return columns[begin + k] < columns[begin + l]; });
    for (const Offset k : order) sorted.columns.push_back(columns[begin + k]);
    const Value* values = arrived.values.data() + static_cast<std::size_t>(begin) * rows.height * rows.width;
    for (int a = 0; a < rows.height; ++a, values += order.size() * rows.width)
      for (const Offset k : order) std::copy_n(values + k * rows.width, rows.width, std::back_inserter(sorted.values));
    sorted.offsets.push_back(static_cast<Offset>(sorted.columns.size()));
  }
  rows.set_rows({upload(rows.context(), sorted.offsets), upload(rows.context(), sorted.columns)});
  rows.values = upload(rows.context(), sorted.values);
}

template <class T>
Array<T> concatenate(const Context& context, const T* head, std::size_t count, const Array<T>& tail) {
  Array<T> all(context, count + tail.size());
  copy_bytes(context, all.data(), head, count * sizeof(T));
  copy_bytes(context, all.data() + count, tail.data(), tail.size() * sizeof(T));
  return all;
}

/// The rows of `head`, and then those of `tail`, whose offsets are spoilt.
GraphArrays stack_rows(const Graph& head, const BlockPattern& tail) {
  const Context& context = tail.context();
  checked_entry_count(static_cast<std::size_t>(head.entries) + tail.graph.entries);
  Offset* offsets = tail.offsets.data();
  for_each(
      context, "kola::Pattern::shift_offsets", tail.graph.rows + 1,
      KOLA_LAMBDA(Offset i) { offsets[i] += head.entries; });
  return {concatenate(context, head.offsets, head.rows, tail.offsets),
          concatenate(context, head.columns, head.entries, tail.columns)};
}

}  // namespace

template <class Value>
BlockMatrix<Value> fetch_rows(const BlockMatrix<Value>& matrix, const Route& halo) {
  const Parcel<Value> sent = made_collectively(matrix.ranks(), [&] { return pack_rows(matrix, halo.picks); });
  const Parcel<Value> arrived = exchange_rows(sent, halo, matrix.height * matrix.width);
  BlockMatrix<Value> rows(matrix.context());
  rows.shape_like(matrix);
  collectively(matrix.ranks(),
               [&] { unpack_rows(rows, arrived, download(matrix.context(), halo.places.data(), halo.places.size())); });
  return rows;
}

template <class Value>
BlockMatrix<Value> with_ghost_rows(const BlockMatrix<Value>& matrix, const Route& halo) {
  BlockMatrix<Value> all = fetch_rows(matrix, halo);
  collectively(matrix.ranks(), [&] {
    const std::size_t count = static_cast<std::size_t>(matrix.graph.entries) * matrix.height * matrix.width;
    all.set_rows(stack_rows(matrix.graph, all));
    all.values = concatenate<Value>(matrix.context(), matrix.values.data(), count, all.values);
  });
  return all;
}

#define KOLA_MAKE(Value)                                                           \
  template BlockMatrix<Value> fetch_rows(const BlockMatrix<Value>&, const Route&); \
  template BlockMatrix<Value> with_ghost_rows(const BlockMatrix<Value>&, const Route&);
KOLA_FOR_EACH_STORED(KOLA_MAKE)
#undef KOLA_MAKE

}  // namespace kola::detail

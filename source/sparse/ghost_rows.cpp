// Rows that other ranks need are few, so they travel through the host, which also numbers their columns.
#include <numeric>
#include <unordered_map>

#include "base/instantiate.hpp"
#include "sparse/block_matrix.hpp"
#include "sparse/input/coordinates.hpp"

namespace kola::detail {
namespace {

/// Block rows on the host, with global columns.
template <class Value>
struct Parcel {
  std::vector<Offset> offsets;
  std::vector<GlobalIndex> columns;
  std::vector<Value> values;
};

/// Writes the rows `picks` of `from` to consecutive rows of `to`, whose offsets are set.
template <class Value>
void copy_rows(const Context& context, const BlockRows<Value>& from, const Offset* picks,
               const BlockMatrix<Value>& to) {
  const BlockRows<Value> target = to.rows();
  Index* columns = to.columns.data();
  for_each_team(
      context, "kola::AMG::pick_rows", target.rows, to.lanes(), KOLA_LAMBDA(const Team& team, Index i) {
        const auto node = static_cast<Index>(picks[i]);
        for (Offset k = team.lane; k < from.length(node); k += team.size)
          columns[target.begin(i) + k] = from.columns[from.begin(node) + k];
        for (Offset k = team.lane; k < from.length(node) * from.height * from.width; k += team.size)
          target.row(i, 0)[k] = from.row(node, 0)[k];
      });
}

template <class Value>
Parcel<Value> pack_rows(const BlockMatrix<Value>& matrix, const Array<Offset>& pick_array) {
  const Context& context = matrix.context();
  const Graph graph = matrix.graph;
  const Offset* picks = pick_array.data();
  BlockMatrix<Value> picked(context);
  picked.height = matrix.height;
  picked.width = matrix.width;
  Offset* counts = picked.start_counting(pick_array.size());
  for_each(
      context, "kola::AMG::measure_rows", static_cast<Offset>(pick_array.size()),
      KOLA_LAMBDA(Offset i) { counts[i] = graph.length(static_cast<Index>(picks[i])); });
  picked.take_counts();
  picked.allocate_entries();
  copy_rows(context, matrix.rows(), picks, picked);

  Parcel<Value> parcel{download(context, counts, picked.offsets.size()),
                       {},
                       download(context, picked.values.data(), picked.values.size())};
  const Index owned = matrix.owned_columns();
  for (const Index column : download(context, picked.columns.data(), picked.columns.size()))
    parcel.columns.push_back(column < owned ? matrix.domain.first_owned() + column : matrix.ghosts[column - owned]);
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

/// The local numbers of global `columns`. Those that are new to `pattern` are appended to its ghosts, ascending.
std::vector<Index> adopt_columns(BlockPattern& pattern, const std::vector<GlobalIndex>& columns) {
  std::unordered_map<GlobalIndex, Index> numbers;
  for (const GlobalIndex ghost : pattern.ghosts)
    numbers.emplace(ghost, pattern.owned_columns() + static_cast<Index>(numbers.size()));
  const GlobalIndex first = pattern.domain.first_owned();
  const GlobalIndex end = first + pattern.owned_columns();
  std::vector<GlobalIndex> fresh;
  std::vector<const Index*> of_ghosts(columns.size());  // null for a column that this rank owns
  for (std::size_t i = 0; i < columns.size(); ++i) {
    if (columns[i] >= first && columns[i] < end) continue;
    const auto [place, is_new] = numbers.try_emplace(columns[i], 0);
    if (is_new) fresh.push_back(columns[i]);
    of_ghosts[i] = &place->second;
  }
  std::sort(fresh.begin(), fresh.end());
  for (const GlobalIndex ghost : fresh) {
    numbers[ghost] = pattern.all_columns();
    pattern.ghosts.push_back(ghost);
  }

  std::vector<Index> local(columns.size());
  for (std::size_t i = 0; i < columns.size(); ++i)
    local[i] = of_ghosts[i] != nullptr ? *of_ghosts[i] : static_cast<Index>(columns[i] - first);
  return local;
}

/// The rows of `arrived`, each moved to its place.
template <class Value>
Parcel<Value> put_in_place(const Parcel<Value>& arrived, const std::vector<Offset>& places, std::size_t block) {
  std::vector<std::size_t> arrivals(places.size());
  for (std::size_t i = 0; i < places.size(); ++i) arrivals[places[i]] = i;
  Parcel<Value> ordered{{0}, {}, {}};
  for (const std::size_t i : arrivals) {
    const Offset begin = arrived.offsets[i];
    const Offset end = arrived.offsets[i + 1];
    ordered.columns.insert(ordered.columns.end(), arrived.columns.data() + begin, arrived.columns.data() + end);
    ordered.values.insert(ordered.values.end(), arrived.values.data() + begin * block,
                          arrived.values.data() + end * block);
    ordered.offsets.push_back(static_cast<Offset>(ordered.columns.size()));
  }
  return ordered;
}

template <class T>
Array<T> concatenate(const Context& context, const T* head, std::size_t count, const std::vector<T>& tail) {
  Array<T> all(context, count + tail.size());
  copy_bytes(context, all.data(), head, count * sizeof(T));
  copy_bytes(context, all.data() + count, tail.data(), tail.size() * sizeof(T));
  context.fence();
  return all;
}

}  // namespace

template <class Value>
BlockMatrix<Value> with_ghost_rows(const BlockMatrix<Value>& matrix, const Route& halo) {
  const Context& context = matrix.context();
  const std::size_t block = matrix.height * matrix.width;
  const Parcel<Value> arrived =
      exchange_rows(made_collectively(matrix.ranks(), [&] { return pack_rows(matrix, halo.picks); }), halo, block);

  return made_collectively(matrix.ranks(), [&] {
    Parcel<Value> tail = put_in_place(arrived, download(context, halo.places.data(), halo.places.size()), block);
    const Graph head = matrix.graph;
    const Offset entries = checked_entry_count(head.entries + tail.columns.size());
    for (Offset& offset : tail.offsets) offset += head.entries;

    BlockMatrix<Value> all(context);
    all.shape_like(matrix);
    all.offsets = concatenate(context, head.offsets, head.rows, tail.offsets);
    all.columns = concatenate(context, head.columns, head.entries, adopt_columns(all, tail.columns));
    all.values = concatenate<Value>(context, matrix.values.data(), head.entries * block, tail.values);
    all.graph = {static_cast<Index>(all.offsets.size() - 1), entries, all.offsets.data(), all.columns.data()};
    return all;
  });
}

#define KOLA_MAKE(Value) template BlockMatrix<Value> with_ghost_rows(const BlockMatrix<Value>&, const Route&);
KOLA_FOR_EACH_STORED(KOLA_MAKE)
#undef KOLA_MAKE

}  // namespace kola::detail

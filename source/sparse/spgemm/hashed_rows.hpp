// The passes of row_builder.hpp as they suit a GPU: a team collects a row in a small hash table, and rows that overflow
// theirs are done again with a larger one. Which slot a column gets may vary between runs, but no sum depends on it.
#pragma once

namespace kola::detail {

/// The distinct columns of one row.
class ColumnTable {
 public:
  static constexpr Index vacant = -1;

  /// Starts empty. `capacity` is a power of two.
  KOLA_DEVICE ColumnTable(const Team& team, Index* columns, int capacity)
      : team_(team), columns_(columns), capacity_(capacity) {
    for (int slot = team.lane; slot < capacity; slot += team.size) columns[slot] = vacant;
    team.sync();
  }

  /// The slot of a column, which is entered if it is new. After an overflow, any slot.
  KOLA_DEVICE int enter(Index column) {
    constexpr unsigned golden_ratio = 0x9E3779B9;
    constexpr int most_probes = 48;
    int slot = static_cast<int>(std::uint64_t{column * golden_ratio} * static_cast<unsigned>(capacity_) >> 32);
    for (int probe = 1; probe <= most_probes && !overflowed_; ++probe) {
      const Index held = team_.claim(columns_ + slot, vacant, column);
      entered_ += held == vacant ? 1 : 0;
      if (held == column || held == vacant) return slot;
      slot = (slot + probe) & (capacity_ - 1);
    }
    overflowed_ = true;
    return slot;
  }

  /// For all lanes to call.
  KOLA_DEVICE bool has_overflowed() const { return team_.tally(overflowed_).total > 0; }
  KOLA_DEVICE int size() const { return team_.sum(entered_); }

 protected:
  const Team& team_;
  Index* columns_;
  int capacity_;

 private:
  int entered_ = 0;
  bool overflowed_ = false;
};

/// The columns of one row, each with a block of sums.
template <class Value>
class BlockTable : public ColumnTable {
 public:
  KOLA_DEVICE BlockTable(const Team& team, char* scratch, int capacity, int block)
      : ColumnTable(team, reinterpret_cast<Index*>(scratch), capacity),
        sums_(reinterpret_cast<Value*>(columns_ + capacity)),
        block_(block) {
    for (int i = team.lane; i < capacity * block; i += team.size) sums_[i] = 0;
    team.sync();
  }

  /// The block of a column, by rows.
  KOLA_DEVICE Value* operator[](Index column) { return sums_ + enter(column) * block_; }

  KOLA_DEVICE void write(Index* columns, Value* values, int length, int height, int width, RowOrder order) {
    close_gaps();
    const bool searches = order == RowOrder::sorted && length > most_sorted_by_counting;
    if (searches) write_sorted(columns, length);
    for (int i = team_.lane; i < length; i += team_.size) {
      const Index column = columns_[i];
      int place = i;
      if (order == RowOrder::sorted)
        place = searches ? first_at_least(columns, 0, length, column) : count_below(columns_, length, column);
      if (!searches) columns[place] = column;
      for (int a = 0; a < height; ++a)
        for (int b = 0; b < width; ++b) values[(a * length + place) * width + b] = sums_[i * block_ + a * width + b];
    }
  }

 private:
  KOLA_DEVICE void close_gaps() {
    int filled = 0;
    team_.sync();
    for (int slot = team_.lane; slot < capacity_; slot += team_.size) {
      const Index column = columns_[slot];
      const Tally taken = team_.tally(column != vacant);
      const int target = column != vacant ? filled + taken.before : -1;
      move(columns_, column, target);
      for (int i = 0; i < block_; ++i) move(sums_ + i, sums_[slot * block_ + i], target * block_);
      filled += taken.total;
    }
    team_.sync();
  }

  /// Batcher's bitonic sort, in the form whose comparisons all ascend, so that any length will do.
  KOLA_DEVICE void write_sorted(Index* columns, int length) const {
    for (int i = team_.lane; i < length; i += team_.size) columns[i] = columns_[i];
    team_.sync();
    for (int run = 1; run < length; run *= 2)
      for (int gap = run; gap > 0; gap /= 2) {
        for (int i = team_.lane; i < length; i += team_.size) {
          const int partner = i ^ (gap == run ? 2 * run - 1 : gap);
          if (partner < i || partner >= length || columns[i] < columns[partner]) continue;
          const Index later = columns[i];
          columns[i] = columns[partner];
          columns[partner] = later;
        }
        team_.sync();
      }
  }

  template <class T>
  KOLA_DEVICE void move(T* items, T item, int target) const {
    team_.sync();  // every lane has read its item
    if (target >= 0) items[target] = item;
  }

  Value* sums_;
  int block_;
};

struct TableShape {
  double columns;          ///< How many a typical row has.
  std::size_t slot_bytes;  ///< What one of them takes.
  int lanes;               ///< The fewest that should share a row.
};

/// Calls fits(team, row, scratch, capacity) for each row, and again with more capacity while it returns false.
/// Waits for the context.
template <class Fits>
void for_each_row_with_table(const Context& context, const char* label, Index rows, const TableShape& shape,
                             const Fits& fits) {
  constexpr double slots_per_column = on_gpu ? 1.5 : 2;
  constexpr double bytes_per_lane = 96;
  Array<Index> pending;
  for (auto capacity = static_cast<int>(power_of_two_above(larger(slots_per_column * shape.columns, 8.0))); rows > 0;
       capacity *= 4) {
    const std::size_t bytes = capacity * shape.slot_bytes;
    const double wanted = larger(static_cast<double>(bytes) / bytes_per_lane, threads_to_fill_device / rows);
    const int lanes = smaller(larger(shape.lanes, lanes_for(wanted)), capacity);
    Array<Index> failure_array(context, static_cast<std::size_t>(rows) + 1);
    Index* failures = failure_array.data();
    const Index* listed = pending.empty() ? nullptr : pending.data() + 1;
    fill(context, failures, 1, 0);
    for_each_team(
        context, label, rows, lanes, bytes, KOLA_LAMBDA(const Team& team, Index i, char* scratch) {
          const Index row = listed != nullptr ? listed[i] : i;
          if (!fits(team, row, scratch, capacity) && team.lane == 0)
            failures[1 + Kokkos::atomic_fetch_add(failures, 1)] = row;
        });
    rows = download(context, failures);
    pending = std::move(failure_array);
  }
}

template <class Columns>
struct CountRow {
  Columns enter_columns;
  Offset* counts;

  KOLA_DEVICE bool operator()(const Team& team, Index row, char* scratch, int capacity) const {
    ColumnTable table(team, reinterpret_cast<Index*>(scratch), capacity);
    enter_columns(team, row, table);
    const int size = table.size();
    if (team.lane == 0) counts[row] = size;
    return !table.has_overflowed();
  }
};

template <class Value, class Columns>
void count_rows(BlockMatrix<Value>& matrix, const char* label, double guess, const Columns& enter_columns) {
  for_each_row_with_table(matrix.context(), label, matrix.range.locally_owned_size(), {guess, sizeof(Index), 1},
                          CountRow<Columns>{enter_columns, matrix.start_counting()});
  matrix.take_counts();
}

/// Whether a table has so few slots to spare that its searches would be long.
KOKKOS_INLINE_FUNCTION bool is_crowded(int length, int capacity) { return length > capacity - capacity / 8; }

template <class Columns>
struct ListRow {
  Columns enter_columns;
  Graph graph;
  Index* columns;
  RowOrder order;

  KOLA_DEVICE bool operator()(const Team& team, Index row, char* scratch, int capacity) const {
    const auto length = static_cast<int>(graph.length(row));
    if (length == 0) return true;
    if (is_crowded(length, capacity)) return false;
    BlockTable<float> table(team, scratch, capacity, /*block=*/0);
    enter_columns(team, row, table);
    if (table.has_overflowed()) return false;
    table.write(columns + graph.begin(row), nullptr, length, 0, 0, order);
    return true;
  }
};

/// As fill_rows, but it writes no values, and nothing if the matrix has kept its columns.
template <class Value, class Columns>
void list_rows(BlockMatrix<Value>& matrix, const char* label, RowOrder order, const Columns& enter_columns) {
  const bool has_columns = matrix.graph.columns != nullptr;
  matrix.allocate_entries();
  if (has_columns) return;
  for_each_row_with_table(matrix.context(), label, matrix.graph.rows, {matrix.mean_length(), sizeof(Index), 1},
                          ListRow<Columns>{enter_columns, matrix.graph, matrix.columns.data(), order});
}

template <class Value, class Terms>
struct FillRow {
  Terms terms;
  BlockRows<Value> matrix;
  Index* columns;
  RowOrder order;

  KOLA_DEVICE bool operator()(const Team& team, Index row, char* scratch, int capacity) const {
    const int height = Terms::is_scalar ? 1 : matrix.height;
    const int width = Terms::is_scalar ? 1 : matrix.width;
    const auto length = static_cast<int>(matrix.length(row));
    if (length == 0) return true;
    if (is_crowded(length, capacity)) return false;
    BlockTable<Value> table(team, scratch, capacity, height * width);
    terms(team, row, table);
    if (table.has_overflowed()) return false;
    table.write(columns + matrix.begin(row), matrix.row(row, 0), length, height, width, order);
    return true;
  }
};

template <class Value, class Terms>
void fill_rows(BlockMatrix<Value>& matrix, const char* label, int lanes, RowOrder order, const Terms& terms) {
  matrix.allocate_entries();
  const TableShape shape{matrix.mean_length(), sizeof(Index) + sizeof(Value) * matrix.height * matrix.width, lanes};
  for_each_row_with_table(matrix.context(), label, matrix.graph.rows, shape,
                          FillRow<Value, Terms>{terms, matrix.rows(), matrix.columns.data(), order});
}

}  // namespace kola::detail

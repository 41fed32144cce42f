// The passes of row_builder.hpp as they suit a CPU: each thread has a stamp and a sum for every column of the matrix.
#pragma once

#include <algorithm>

namespace kola::detail {

/// The distinct columns of one row.
class ColumnTable {
 public:
  /// `stamps` must not yet hold this row's number plus one.
  ColumnTable(Index* stamps, Index row) : stamps_(stamps), stamp_(row + 1) {}

  void start(Index row) { *this = {stamps_, row}; }
  void enter(Index column) { size_ += std::exchange(stamps_[column], stamp_) != stamp_ ? 1 : 0; }
  std::ptrdiff_t size() const { return size_; }

 private:
  Index* stamps_;
  std::ptrdiff_t stamp_;  // these two are no Index, so that a write to a stamp cannot alias them
  std::ptrdiff_t size_ = 0;
};

/// The columns of one row, each with a block of sums.
template <class Value>
class BlockTable {
 public:
  static std::size_t bytes(std::size_t columns, int block) {
    return columns * block * sizeof(Value) + (2 * columns + 1) * sizeof(Index);
  }

  /// The scratch starts as zeros, and write() leaves the sums so.
  BlockTable(char* scratch, std::size_t columns, int block, Index row)
      : sums_(reinterpret_cast<Value*>(scratch)),
        listed_(reinterpret_cast<Index*>(sums_ + columns * block)),
        seen_(listed_ + columns + 1, row),
        block_(block) {}

  Value* operator[](Index column) {
    listed_[seen_.size()] = column;
    seen_.enter(column);
    return sums_ + column * block_;
  }

  /// Goes on to another row, after write() or discard().
  void start(Index row) { seen_.start(row); }
  std::ptrdiff_t size() const { return seen_.size(); }

  /// This and the next are for blocks of 1×1.
  void add(const Index* columns, const Value* terms, std::ptrdiff_t count) {
    BlockTable own = *this;  // which stays in registers
    own.block_ = 1;
    for (std::ptrdiff_t i = 0; i < count; ++i) *own[columns[i]] += terms[i];
    seen_ = own.seen_;
  }

  void discard() {
    for (std::ptrdiff_t i = 0; i < size(); ++i) sums_[listed_[i]] = 0;
  }

  void write(Index* columns, Value* values, int height, int width, RowOrder order) {
    const auto length = static_cast<int>(seen_.size());
    const bool counts = order == RowOrder::sorted && length <= most_sorted_by_counting;
    if (order == RowOrder::sorted && !counts) std::sort(listed_, listed_ + length);
    for (int i = 0; i < length; ++i) {
      const int place = counts ? count_below(listed_, length, listed_[i]) : i;
      const Index column = listed_[i];
      Value* sums = sums_ + std::ptrdiff_t{column} * height * width;
      columns[place] = column;
      for (int a = 0; a < height; ++a)
        for (int b = 0; b < width; ++b) values[(a * length + place) * width + b] = std::exchange(*sums++, Value(0));
    }
  }

 private:
  Value* sums_;
  Index* listed_;
  ColumnTable seen_;
  std::ptrdiff_t block_;
};

template <class Value, class Columns>
void count_rows(BlockMatrix<Value>& matrix, const char* label, double /*guess*/, const Columns& enter_columns) {
  Offset* counts = matrix.start_counting();
  for_each_team(matrix.context(), label, matrix.range.locally_owned_size(), 1, matrix.all_columns() * sizeof(Index),
                [=](const Team& team, Index row, char* scratch) {
                  ColumnTable table(reinterpret_cast<Index*>(scratch), row);
                  enter_columns(team, row, table);
                  counts[row] = static_cast<Offset>(table.size());
                });
  matrix.take_counts();
}

template <class Value, class Terms>
void fill_rows(BlockMatrix<Value>& matrix, const char* label, int /*lanes*/, RowOrder order, const Terms& terms) {
  matrix.allocate_entries();
  const BlockRows<Value> rows = matrix.rows();
  const Index all_columns = matrix.all_columns();
  Index* columns = matrix.columns.data();
  for_each_team(matrix.context(), label, rows.rows, 1, BlockTable<Value>::bytes(all_columns, rows.height * rows.width),
                [=](const Team& team, Index row, char* scratch) {
                  const int height = Terms::is_scalar ? 1 : rows.height;
                  const int width = Terms::is_scalar ? 1 : rows.width;
                  if (rows.length(row) == 0) return;
                  BlockTable<Value> table(scratch, all_columns, height * width, row);
                  terms(team, row, table);
                  table.write(columns + rows.begin(row), rows.row(row, 0), height, width, order);
                });
}

}  // namespace kola::detail

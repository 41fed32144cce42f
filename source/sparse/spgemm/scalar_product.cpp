// Products of scalar matrices on a CPU. The rows of the right factor are short, and a loop over each would end in a
// branch that no processor predicts. So a row's terms are first lined up, in runs of a fixed length that overwrite
// each other's excess, and one loop then adds them all.
#include <algorithm>
#include <cstring>
#include <limits>
#include <numeric>
#include <utility>
#include <vector>

#include "base/instantiate.hpp"
#include "sparse/spgemm/factor_graphs.hpp"

namespace kola::detail {
namespace {

template <class Value>
class TermQueue {
 public:
  TermQueue(const ScalarFactors<Value>& factors, BlockTable<Value>& table)
      : factors_(factors), table_(table), line_up_(choose_line_up(factors.graphs)) {}

  void add_row(Index row) {
    if (!factors_.graphs.leaves_out(row)) drain((this->*line_up_)(row));
  }

 private:
  using LineUp = std::ptrdiff_t (TermQueue::*)(Index row);

  static constexpr int capacity = 1024;
  static constexpr int longest_run = 16;

  /// One run should take most rows of the right factor whole.
  static LineUp choose_line_up(const FactorGraphs& graphs) {
    const double length = graphs.right.mean_length();
    if (graphs.selection.marks != nullptr)
      return length <= 1 ? &TermQueue::line_up<1, true> : &TermQueue::line_up<8, true>;
    return length <= 7 ? &TermQueue::line_up<8, false> : &TermQueue::line_up<longest_run, false>;
  }

  /// Returns how many terms wait.
  template <int run, bool selects>
  std::ptrdiff_t line_up(Index row) {
    FactorGraphs graphs = factors_.graphs;
    if (!selects) graphs.selection.marks = nullptr;
    const Value* weights = factors_.left;
    const Value* values = factors_.right;
    const std::ptrdiff_t end = graphs.left.end(row);
    const Index* ahead = graphs.left.columns + smaller<std::ptrdiff_t>(16, graphs.left.entries - end);
    const Offset last_run = graphs.right.entries - run;
    std::ptrdiff_t size = 0;
    for (std::ptrdiff_t entry = graphs.left.begin(row); entry < end; ++entry) {
      const RowStretch stretch = graphs.weighted_by(entry);
      if (run > 1) {
        __builtin_prefetch(graphs.right.columns + graphs.right.begin(ahead[entry]));
        __builtin_prefetch(values + graphs.right.begin(ahead[entry]));
      }
      if (size + stretch.length > capacity || stretch.begin + stretch.length > last_run) {
        add_without_waiting(std::exchange(size, 0), weights[entry], stretch);
        continue;
      }
      std::ptrdiff_t done = 0;
      do {
        KOLA_NO_VECTORS;
        copy_run<run>(size + done, graphs.right.columns + stretch.begin + done, weights[entry],
                      values + stretch.begin + done);
        done += run;
      } while (done < stretch.length);
      size += stretch.length;
    }
    return size;
  }

  template <int run>
  void copy_run(std::ptrdiff_t place, const Index* columns, Value weight, const Value* values) {
    std::memcpy(columns_ + place, columns, run * sizeof(Index));
    Value terms[run];
    for (int i = 0; i < run; ++i) terms[i] = weight * values[i];
    std::copy_n(terms, run, terms_ + place);
  }

  /// For a row that the queue has no room for, or whose last run would pass the end of the right factor.
  [[gnu::cold]] void add_without_waiting(std::ptrdiff_t waiting, Value weight, RowStretch stretch) {
    drain(waiting);
    for (Offset k = stretch.begin; k < stretch.begin + stretch.length; ++k)
      *table_[factors_.graphs.right.columns[k]] += weight * factors_.right[k];
  }

  void drain(std::ptrdiff_t size) { table_.add(columns_, terms_, size); }

  const ScalarFactors<Value>& factors_;
  BlockTable<Value>& table_;
  LineUp line_up_;
  Index columns_[capacity + longest_run] = {};
  Value terms_[capacity + longest_run] = {};
};

/// The rows of a product, shared among the threads.
template <class Value>
class ProductParts {
 public:
  ProductParts(const ScalarFactors<Value>& factors, const BlockPattern& product)
      : factors_(factors),
        context_(product.context()),
        columns_(product.all_columns()),
        scratch_(context_, factors.graphs.left.rows, BlockTable<Value>::bytes(columns_, 1)) {}

  int count() const { return scratch_.parts(); }
  Index begin(int part) const { return part_begin(factors_.graphs.left.rows, part, count()); }

  /// Sums one in every `stride` rows, and calls take(part, row, table) for it. False from that ends the part.
  template <class Take>
  void sum_rows(const char* label, Index stride, const Take& take) const {
    for_each_part(context_, label, count(), [&](int part) {
      BlockTable<Value> table(scratch_.cleared(part), columns_, 1, 0);
      TermQueue<Value> queue(factors_, table);
      for (Index first = begin(part), end = begin(part + 1); end - first >= stride; first += stride) {
        const Index row = stride > 1 ? first + static_cast<Index>(scramble(first) % stride) : first;
        table.start(row);
        queue.add_row(row);
        if (!take(part, row, table)) return;
      }
    });
  }

 private:
  const ScalarFactors<Value>& factors_;
  Context context_;
  Index columns_;
  PartScratch scratch_;
};

/// Where each part's room starts, and then its end.
template <class Value>
std::vector<std::int64_t> estimate_room(const ProductParts<Value>& parts) {
  constexpr int samples = 256;
  const Index stride = larger(parts.begin(1) / samples, 16);
  const std::int64_t margin = stride / 4;
  constexpr int spare = 4096;
  std::vector<std::int64_t> bounds(parts.count() + 1, spare);
  parts.sum_rows("kola::Product::sample_product", stride, [&](int part, Index /*row*/, BlockTable<Value>& table) {
    bounds[part + 1] += (stride + margin) * table.size();
    table.discard();
    return true;
  });
  bounds[0] = 0;
  std::partial_sum(bounds.begin(), bounds.end(), bounds.begin());
  return bounds;
}

}  // namespace

template <class Value>
bool ScalarFactors<Value>::try_one_pass(BlockMatrix<Value>& product, RowOrder order) const {
  const Context& context = product.context();
  const ProductParts<Value> parts(*this, product);
  const std::vector<std::int64_t> room = estimate_room(parts);
  const double most = smaller<double>(2 * graphs.selection.most_fill * larger<Offset>(graphs.left.entries, 1),
                                      static_cast<double>(std::numeric_limits<Offset>::max()));
  if (static_cast<double>(room.back()) > most) return false;

  struct alignas(128) Cursor {  // on a cache line of its own
    std::int64_t filled = 0;
    bool overflowed = false;
  };
  std::vector<Cursor> cursors(parts.count());
  const Array<Index> columns(context, room.back());
  const Array<Value> values(context, room.back());
  Offset* counts = product.start_counting();
  parts.sum_rows("kola::Product::multiply", 1, [&](int part, Index row, BlockTable<Value>& table) {
    Cursor& cursor = cursors[part];
    const std::int64_t place = room[part] + cursor.filled;
    cursor.overflowed = place + table.size() > room[part + 1];
    if (cursor.overflowed) return false;
    counts[row] = static_cast<Offset>(table.size());
    cursor.filled += table.size();
    table.write(columns.data() + place, values.data() + place, 1, 1, order);
    return true;
  });
  if (std::any_of(cursors.begin(), cursors.end(), [](const Cursor& cursor) { return cursor.overflowed; })) return false;

  product.take_counts();
  product.allocate_entries();
  for_each_part(context, "kola::Product::close_gaps", parts.count(), [&](int part) {
    const Offset place = product.graph.begin(parts.begin(part));
    std::copy_n(columns.data() + room[part], cursors[part].filled, product.columns.data() + place);
    std::copy_n(values.data() + room[part], cursors[part].filled, product.values.data() + place);
  });
  return true;
}

template <class Value>
void ScalarFactors<Value>::fill(BlockMatrix<Value>& product, RowOrder order) const {
  product.allocate_entries();
  const BlockRows<Value> rows = product.rows();
  Index* columns = product.columns.data();
  const ProductParts<Value> parts(*this, product);
  parts.sum_rows("kola::Product::multiply", 1, [=](int /*part*/, Index row, BlockTable<Value>& table) {
    table.write(columns + rows.begin(row), rows.values + rows.begin(row), 1, 1, order);
    return true;
  });
}

#define KOLA_MAKE(Value) template struct ScalarFactors<Value>;
KOLA_FOR_EACH_STORED(KOLA_MAKE)
#undef KOLA_MAKE

}  // namespace kola::detail

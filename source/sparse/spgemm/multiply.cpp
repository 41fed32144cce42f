// Sparse products by rows (Gustavson, ACM TOMS 4, 1978): row i of LR is the sum of the rows of R, weighted by row i
// of L.
#include "sparse/spgemm/multiply.hpp"

#include <kola/algebra/matrix_options.hpp>

#include "base/instantiate.hpp"
#include "sparse/spgemm/gathered_blocks.hpp"

namespace kola::detail {
namespace {

/// Order does not matter to a count, so each lane takes whole rows of the right factor.
struct ProductColumns : FactorGraphs {
  KOLA_DEVICE void operator()(const Team& team, Index row, ColumnTable& table) const {
    if (leaves_out(row)) return;
    for (Offset entry = left.begin(row) + team.lane; entry < left.end(row); entry += team.size) {
      const RowStretch stretch = weighted_by(entry);
      for (int k = 0; k < stretch.length; ++k) table.enter(right.columns[stretch.begin + k]);
    }
  }
};

#if KOLA_GPU_PATHS

/// The lanes look up as many rows of the right factor at once, and then share each in turn. The columns of such a row
/// are distinct, so no two lanes add to one value.
template <class Value>
struct ScalarTerms {
  static constexpr bool is_scalar = true;

  struct WeightedRow {
    RowStretch stretch;
    Value weight = 0;
  };

  FactorGraphs graphs;
  const Value* left;
  const Value* right;

  KOLA_DEVICE void operator()(const Team& team, Index row, BlockTable<Value>& table) const {
    const Offset end = graphs.left.end(row);
    for (Offset first = graphs.left.begin(row); first < end; first += team.size) {
      const Offset entry = first + team.lane;
      const WeightedRow own = entry < end ? WeightedRow{graphs.weighted_by(entry), left[entry]} : WeightedRow();
      for (int turn = 0; turn < smaller<Offset>(team.size, end - first); ++turn) {
        const auto [stretch, weight] = team.from(own, turn);
        for (Offset k = stretch.begin + team.lane; k < stretch.begin + stretch.length; k += team.size) {
          const Value term = weight * right[k];
          *table[graphs.right.columns[k]] += term;
        }
        team.sync();
      }
    }
  }
};

template <class Value>
void sum_terms(BlockMatrix<Value>& product, const FactorGraphs& graphs, const BlockRows<const Value>& left,
               const BlockMatrix<Value>& right, RowOrder order) {
  if (left.height * left.width * right.width == 1)
    return fill_rows(product, "kola::Product::multiply", lanes_for(0.75 * right.mean_length()), order,
                     ScalarTerms<Value>{graphs, left.values, right.values.data()});
  list_rows(product, "kola::Product::list_product", order, ProductColumns{graphs});
  gather_blocks(product, graphs, left, right.rows());
}

#else

/// Adds a product of two blocks at a time. Sizes of zero are read at run time.
template <class Value, int fixed_height, int fixed_depth, int fixed_width>
struct BlockTerms {
  static constexpr bool is_scalar = false;

  FactorGraphs graphs;
  BlockRows<const Value> left;
  BlockRows<Value> right;

  void operator()(const Team& /*team*/, Index row, BlockTable<Value>& table) const {
    const int height = fixed_height > 0 ? fixed_height : left.height;
    const int depth = fixed_depth > 0 ? fixed_depth : left.width;
    const int width = fixed_width > 0 ? fixed_width : right.width;
    const Offset length = left.length(row);
    for (Offset k = 0; k < length; ++k) {
      const RowStretch stretch = graphs.weighted_by(left.begin(row) + k);
      const Value* weights = left.row(row, 0) + k * depth;
      const Value* terms = right.values + static_cast<std::size_t>(stretch.begin) * depth * width;
      const int span = stretch.length * width;
      for (int j = 0; j < stretch.length; ++j) {
        Value* sums = table[right.columns[stretch.begin + j]];
        for (int a = 0; a < height; ++a) {
          Value sum[fixed_width > 0 ? fixed_width : most_modes] = {};
          for (int c = 0; c < depth; ++c)
            for (int b = 0; b < width; ++b) sum[b] += weights[a * length * depth + c] * terms[c * span + j * width + b];
          for (int b = 0; b < width; ++b) sums[a * width + b] += sum[b];
        }
      }
    }
  }
};

template <class Value>
void sum_terms(BlockMatrix<Value>& product, const FactorGraphs& graphs, const BlockRows<const Value>& left,
               const BlockMatrix<Value>& right, RowOrder order) {
  const auto fill_with = [&](const auto& terms) { fill_rows(product, "kola::Product::multiply", 1, order, terms); };
  const auto has_sizes = [&](int height, int depth, int width) {
    return left.height == height && left.width == depth && right.width == width;
  };
  if (has_sizes(1, 1, 1)) return ScalarFactors<Value>{graphs, left.values, right.values.data()}.fill(product, order);
  if constexpr (!is_complex<Value>) {  // the shapes of a solid in three dimensions
    if (has_sizes(3, 3, 6)) return fill_with(BlockTerms<Value, 3, 3, 6>{graphs, left, right.rows()});
    if (has_sizes(6, 3, 6)) return fill_with(BlockTerms<Value, 6, 3, 6>{graphs, left, right.rows()});
    if (has_sizes(6, 6, 6)) return fill_with(BlockTerms<Value, 6, 6, 6>{graphs, left, right.rows()});
  }
  fill_with(BlockTerms<Value, 0, 0, 0>{graphs, left, right.rows()});
}

#endif

}  // namespace

template <class Value>
void multiply(BlockMatrix<Value>& product, const BlockPattern& left, const Value* left_values,
              const GhostedRows<Value>& right, const Selection& selection, RowOrder order) {
  const FactorGraphs graphs{left.graph, right->graph, selection};
  bool is_filled = false;
  if (!product.is_counted()) {
    product.shape_like(*right);
    product.range = left.range;
    product.height = left.height;
    const double terms = left.mean_length() * right->mean_length();
    const double guess = smaller(terms, 3 * std::sqrt(terms));  // on a mesh, most terms meet others in their column
    collectively(left.ranks(), [&] {
      if constexpr (!takes_gpu_paths) {
        const ScalarFactors<Value> factors{graphs, left_values, right->values.data()};
        is_filled = left.height * left.width * right->width == 1 && factors.try_one_pass(product, order);
      }
      if (!is_filled) count_rows(product, "kola::Product::count_product", guess, ProductColumns{graphs});
    });
    const auto entries =
        join_across(left.ranks(), Sums<double, 2>{{1.0 * product.graph.entries, 1.0 * left.graph.entries}});
    if (entries[0] > selection.most_fill * entries[1]) {
      product = BlockMatrix<Value>(left.context());
      return;
    }
  }
  collectively(left.ranks(), [&] {
    if (!is_filled)
      sum_terms<Value>(product, graphs, {left.graph, left.height, left.width, left_values}, *right, order);
  });
}

#define KOLA_MAKE(Value)                                                                                    \
  template void multiply(BlockMatrix<Value>&, const BlockPattern&, const Value*, const GhostedRows<Value>&, \
                         const Selection&, RowOrder);
KOLA_FOR_EACH_STORED(KOLA_MAKE)
#undef KOLA_MAKE

}  // namespace kola::detail

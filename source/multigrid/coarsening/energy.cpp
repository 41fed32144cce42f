// Energy minimisation (Mandel, Brezina and Vaněk, Computing 62, 1999; Olson, Schroder and Tuminaro, SISC 33, 2011): a
// few steps of conjugate gradients on trace(PᴴAP), among the P with one pattern and one product P Bc.
#include "multigrid/coarsening/energy.hpp"

#include <kola/algebra/matrix_options.hpp>

#include "base/instantiate.hpp"
#include "parallel/reductions.hpp"
#include "sparse/all_columns.hpp"
#include "sparse/ghost_rows.hpp"

namespace kola::detail {
namespace {

/// The blocks of A Q that lie in the pattern of the `result`.
template <class Value>
struct MultiplyOnPattern {
  BlockRows<Value> matrix, factor, result;

  KOLA_DEVICE void operator()(const Team& team, Index node) const {
    const int height = result.height;
    const int width = result.width;
    for (Offset k = team.lane; k < result.length(node) * width; k += team.size) {
      Value sums[most_modes] = {};
      for (Offset j = 0; j < matrix.length(node); ++j) {
        const Index other = matrix.columns[matrix.begin(node) + j];
        const Offset entry = factor.find(other, result.columns[result.begin(node) + k / width]);
        for (int b = 0; b < height && entry >= 0; ++b) {
          const Value term = factor.row(other, b)[(entry - factor.begin(other)) * width + k % width];
          for (int a = 0; a < height; ++a) sums[a] += matrix.row(node, a)[j * height + b] * term;
        }
      }
      for (int a = 0; a < height; ++a) result.row(node, a)[k] = sums[a];
    }
  }
};

/// Takes from each row q the least that makes q Bc vanish: q −= (q Bc) (BcᴴBc)⁻¹ Bcᴴ, over the row's columns.
template <class Value>
struct ProjectOutModes {
  using Number = Wide<Value>;

  /// A pivot below this share of its diagonal belongs to a mode that depends on the others.
  static constexpr double independence = 1e-12;

  BlockRows<Value> rows;
  const Number* modes;

  KOLA_DEVICE const Number* mode_row(Index node, Offset k) const {
    const auto count = static_cast<std::size_t>(rows.width);
    return modes + (rows.columns[rows.begin(node) + k / rows.width] * count + k % rows.width) * count;
  }

  KOLA_DEVICE void operator()(const Team& team, Index node) const {
    const int count = rows.width;
    const Offset length = rows.length(node) * count;
    Number gram[most_modes][most_modes];  // its upper triangle becomes the U of UᴴU, with the diagonal inverted
    for (int c = 0; c < count; ++c)
      for (int b = 0; b <= c; ++b) {
        Number sum = 0;
        for (Offset k = team.lane; k < length; k += team.size) sum += inner(mode_row(node, k)[b], mode_row(node, k)[c]);
        sum = team.sum(sum);
        const double whole = real_part(sum);
        for (int i = 0; i < b; ++i) sum -= inner(gram[i][b], gram[i][c]);
        const double rest = real_part(sum);
        gram[b][c] = b < c ? sum * gram[b][b] : Number(rest > independence * whole ? 1 / std::sqrt(rest) : 0);
      }
    for (int a = 0; a < rows.height; ++a) {
      Value* q = rows.row(node, a);
      Number y[most_modes] = {};
      for (int c = 0; c < count; ++c) {
        for (Offset k = team.lane; k < length; k += team.size) y[c] += widen(q[k]) * mode_row(node, k)[c];
        y[c] = team.sum(y[c]);
        for (int b = 0; b < c; ++b) y[c] -= y[b] * gram[b][c];
        y[c] *= gram[c][c];
      }
      for (int c = count - 1; c >= 0; --c) {
        for (int b = c + 1; b < count; ++b) y[c] -= y[b] * conjugate(gram[c][b]);
        y[c] *= gram[c][c];
      }
      for (Offset k = team.lane; k < length; k += team.size) {
        Number rest = widen(q[k]);
        for (int c = 0; c < count; ++c) rest -= y[c] * conjugate(mode_row(node, k)[c]);
        q[k] = Value(rest);
      }
    }
  }
};

template <class Value>
void solve_by_nodes(const BlockMatrix<Value>& result, const BlockInverses<Value>& blocks,
                    const BlockRows<Value>& from) {
  const BlockRows<Value> to = result.rows();
  for_each_team(
      result.context(), "kola::AMG::precondition_gradient", to.rows, lanes_for(result.mean_length() * to.width),
      KOLA_LAMBDA(const Team& team, Index node) {
        for (Offset k = team.lane; k < to.length(node) * to.width; k += team.size)
          for (int a = 0; a < to.height; ++a) {
            Value sum = 0;
            for (int b = 0; b < to.height; ++b) sum += blocks[node].inverse[b * to.height + a] * from.row(node, b)[k];
            to.row(node, a)[k] = sum;
          }
      });
}

/// Re trace(XᴴY)
template <class Value>
double trace_product(const BlockMatrix<Value>& x, const BlockMatrix<Value>& y) {
  const Value* left = x.values.data();
  const Value* right = y.values.data();
  const auto add = KOLA_LAMBDA(Offset k, Sums<double> & sum) { sum[0] += real_part(inner(left[k], right[k])); };
  return reduce_over_ranks<Sums<double>>(x.context(), "kola::AMG::trace_product", static_cast<Offset>(x.values.size()),
                                         add)[0];
}

/// Y += factor X
template <class Value>
void add_multiple(const BlockMatrix<Value>& y, double factor, const BlockMatrix<Value>& x) {
  Value* sums = y.values.data();
  const Value* terms = x.values.data();
  for_each(
      y.context(), "kola::AMG::step_interpolation", static_cast<Offset>(y.values.size()),
      KOLA_LAMBDA(Offset k) { sums[k] += static_cast<RealOf<Value>>(factor) * terms[k]; });
}

}  // namespace

template <class Value>
bool has_uneven_nodes(const BlockMatrix<Value>& matrix, const Spectrum<Value>& spectrum) {
  // The geometric mean of trace(D) trace(D⁻¹) / size² is 1 for a multiple of the identity. It stays below 1.25 on each
  // level of the zoo's bulky steel, is 1.45 at a Poisson ratio of 0.499, and near 100 within its thin walls.
  constexpr double most_spread = 1.3;
  using Logarithms = Sums<double, 2>;
  const BlockInverses<Value> blocks = spectrum.blocks->view();
  const Value* diagonal = spectrum.diagonal.entries.data();
  const Index nodes = matrix.graph.rows;
  const auto add = KOLA_LAMBDA(Index sample, Logarithms & sums) {
    const auto node = static_cast<Index>(scramble(sample) % nodes);
    double trace = 0;
    double of_inverse = 0;
    int size = 0;
    for (int a = 0; a < blocks.height; ++a) {
      trace += magnitude(diagonal[node * blocks.height + a]);
      of_inverse += magnitude(blocks[node].inverse[a * blocks.height + a]);
      size += diagonal[node * blocks.height + a] != Value(0) ? 1 : 0;
    }
    if (size > 0) sums.join({{std::log(trace * of_inverse / (size * size)), 1}});
  };
  const auto sums =
      reduce_over_ranks<Logarithms>(matrix.context(), "kola::AMG::sample_nodes", smaller(nodes, 256), add);
  return sums[0] > std::log(most_spread) * sums[1];
}

template <class Value>
void minimize_energy(BlockMatrix<Value>& interpolation, const BlockMatrix<Value>& matrix,
                     const BlockDiagonal<Value>& blocks, const Modes<Wide<Value>>& coarse_modes) {
  constexpr int steps = 2;
  const Context& context = matrix.context();
  const auto modes =
      with_ghost_values(interpolation, coarse_modes.values.data(), coarse_modes.count * coarse_modes.count);
  BlockMatrix<Value> gradient(context), direction(context), work(context);
  for (BlockMatrix<Value>* each : {&gradient, &direction, &work}) {
    each->share_pattern(interpolation);
    collectively(matrix.ranks(), [&] { each->allocate_entries(); });
  }
  const auto multiply = [&](const BlockMatrix<Value>& result, const BlockMatrix<Value>& factor) {
    const GhostedRows<Value> all(factor, matrix);
    for_each_team(context, "kola::AMG::multiply_on_pattern", matrix.graph.rows,
                  lanes_for(result.mean_length() * result.width),
                  MultiplyOnPattern<Value>{matrix.rows(), all->rows(), result.rows()});
    for_each_team(context, "kola::AMG::project_out_modes", matrix.graph.rows, lanes_for(result.mean_length()),
                  ProjectOutModes<Value>{result.rows(), modes.data()});
  };

  multiply(gradient, interpolation);  // G = A P
  double last_rho = 0;
  for (int step = 0; step < steps; ++step) {
    solve_by_nodes(work, blocks.view(), gradient.rows());  // Z = D⁻¹G
    const double rho = trace_product(gradient, work);
    if (step > 0) add_multiple(work, rho / last_rho, direction);  // Q = Z + (ρ / ρ_old) Q
    std::swap(direction.values, work.values);
    multiply(work, direction);
    const double alpha = rho / trace_product(direction, work);
    if (!(alpha > 0 && is_finite(alpha))) return;
    add_multiple(interpolation, -alpha, direction);  // P −= α Q
    add_multiple(gradient, -alpha, work);            // G −= α A Q
    last_rho = rho;
  }
}

#define KOLA_MAKE(Value)                                                                                     \
  template bool has_uneven_nodes(const BlockMatrix<Value>&, const Spectrum<Value>&);                         \
  template void minimize_energy(BlockMatrix<Value>&, const BlockMatrix<Value>&, const BlockDiagonal<Value>&, \
                                const Modes<Wide<Value>>&);
KOLA_FOR_EACH_STORED(KOLA_MAKE)
#undef KOLA_MAKE

}  // namespace kola::detail

#include "precondition/incomplete/factors.hpp"

#include <array>
#include <optional>

#include "base/instantiate.hpp"
#include "precondition/incomplete/elimination.hpp"
#include "precondition/incomplete/sweeps.hpp"
#include "vector/fused_dots.hpp"
#include "vector/normalization.hpp"

namespace kola::detail {
namespace {

/// Multiplies by one block a node, or by its transpose.
template <class Stored, int B>
struct NodeWeights {
  const Block<Stored, B>* blocks;
  bool transposed;

  KOKKOS_INLINE_FUNCTION Stored operator()(Offset row, int b) const {
    const int a = row % B;
    return transposed ? blocks[row / B](b, a) : blocks[row / B](a, b);
  }
};

/// Multiplies a panel by one block a node, on its way into or out of the order of elimination.
template <class Stored, int B, class To, class From>
struct WeighPanel {
  const Block<Stored, B>* blocks;
  const Index* from_places;  ///< Of each node. One of these two is null, for the nodes' own order.
  const Index* to_places;
  const Pack<From>* from;
  Pack<To>* to;
  int packs;
  double factor;

  KOKKOS_INLINE_FUNCTION void operator()(Offset i) const {
    const Offset node = i / packs / B, a = i / packs % B;
    const std::size_t source = from_places != nullptr ? from_places[node] : node;
    const std::size_t target = to_places != nullptr ? to_places[node] : node;
    Pack<Stored> sum = {};
    for (int b = 0; b < B; ++b) {
      const Pack<From> term = from[(source * B + b) * packs + i % packs];
      for (int c = 0; c < pack_size; ++c) sum.at[c] += blocks[node](a, b) * Stored(term.at[c]);
    }
    Pack<To> result;
    for (int c = 0; c < pack_size; ++c) result.at[c] = To(widen(sum.at[c]) * factor);
    to[(target * B + a) * packs + i % packs] = result;
  }
};

/// Holds M⁻¹ = factor × right (I + U)⁻¹ (I + L)⁻¹ left. All that depends on the matrix's scale is in the
/// factor, a `double`, and in the node-wise `left` and `right`; so the rest fits a `float`.
template <class Scalar, class Stored, int B>
class BlockFactors final : public Factors<Scalar> {
 public:
  using Entry = Block<Stored, B>;
  using Real = RealOf<Stored>;

  BlockFactors(const BlockPattern& pattern, const FactorRecipe& recipe)
      : context_(pattern.context()),
        rows_(pattern.graph.rows),
        hermitian_(recipe.hermitian),
        has_fill_(recipe.has_fill()),
        jacobi_sweeps_(recipe.sweeps),
        pattern_(pattern, recipe),
        u_(context_, pattern_.upper.columns.size()),
        l_(context_, hermitian_ ? 0 : u_.size()),
        left_(context_, rows_ / B),
        right_(context_, rows_ / B),
        normalization_(context_, 1) {}

  First factorize(const BlockMatrix<Scalar>& matrix, const Scalar* diagonal, const DiagonalFacts& facts,
                  double shift) override {
    const Array<Real> scales = find_scales(diagonal, facts);
    const Array<Entry> inverse_pivots(context_, rows_ / B);
    const int lanes = lanes_per_row(pattern_.upper.graph());
    const Elimination<Scalar, Stored, B> elimination{
        {{matrix.nodes().graph, matrix.values.data()}, scales.data(), factor_, shift},
        blocks(),
        inverse_pivots.data(),
        lanes,
        has_fill_};
    const Schedule& schedule = pattern_.order.schedule;
    for_each_by_stage(context_, "kola::Factors::eliminate", schedule, 0, schedule.stages(), Direction::forward, lanes,
                      elimination);
    First failure = normalize(lanes);
    if (failure.found()) {
      failure.index = download(context_, pattern_.order.nodes.data() + failure.index / B) * B + failure.index % B;
      return failure;
    }
    absorb(scales.data());
    is_loaded_ = {};
    return {};
  }

  void prepare(bool wants_transposed) override {
    const bool transposed = wants_transposed && !is_own_transpose();
    if (is_loaded_[transposed]) return;
    if (work_.empty()) work_ = Array<Stored>(context_, rows_);
    if (!sweeps_[transposed]) sweeps_[transposed].emplace(context_, pattern_, B, jacobi_sweeps_);
    sweeps_[transposed]->load(reinterpret_cast<const Stored*>(u_.data()), reinterpret_cast<const Stored*>(l_.data()),
                              transposed);
    is_loaded_[transposed] = true;
  }

  void solve(Scalar* z, const Scalar* r, const Dots<Scalar>& dots, Application how) override {
    const bool transposed = how.transposed && !is_own_transpose();
    const double* normalization = how.any_magnitude && std::is_same_v<Real, float>
                                      ? find_normalization(context_, r, rows_, false, normalization_.data())
                                      : nullptr;
    enter(r, {(transposed ? right_ : left_).data(), transposed}, normalization);
    sweeps_[transposed]->solve(work_.data());
    leave(z, {(transposed ? left_ : right_).data(), transposed}, normalization, dots);
  }

  void solve_panel(const Panel<Scalar>& z, const Panel<Scalar>& r) override {
    const Panel<Stored> w(context_, rows_, r.width());
    const int packs = r.packs_in_row();
    for_each(context_, "kola::Factors::enter_panel", w.pack_count(),
             WeighPanel<Stored, B, Stored, Scalar>{left_.data(), nullptr, pattern_.order.positions.data(), r.packs(),
                                                   w.packs(), packs, 1});
    sweeps_[0]->solve(w, reinterpret_cast<const Stored*>(u_.data()), reinterpret_cast<const Stored*>(l_.data()));
    for_each(context_, "kola::Factors::leave_panel", w.pack_count(),
             WeighPanel<Stored, B, Scalar, Stored>{right_.data(), pattern_.order.positions.data(), nullptr, w.packs(),
                                                   z.packs(), packs, factor_});
  }

  const FactorPattern* red_black_pattern() const override {
    const bool is_plain = B == 1 && !has_fill_ && jacobi_sweeps_ == 0;
    return is_plain && pattern_.order.schedule.stages() == 2 ? &pattern_ : nullptr;
  }

  void copy_inverse_pivots(Scalar* inverses) const override {
    const FactorBlocks<Stored, B> factors = blocks();
    const Index first = pattern_.order.schedule.bounds()[1];
    const double factor = factor_;
    for_each(
        context_, "kola::Factors::copy_inverse_pivots", rows_ / B - first, KOLA_LAMBDA(Index i) {
          const Index node = factors.nodes[first + i];
          inverses[i] = Scalar(widen(factors.right[node](0, 0)) * widen(factors.left[node](0, 0)) * factor);
        });
  }

  /// Powers of two that, with `factor_`, bring the diagonal near 1. The factor takes the middle of their range.
  Array<Real> find_scales(const Scalar* diagonal, const DiagonalFacts& facts) {
    const double middle = normalizer(std::sqrt(std::sqrt(facts.sizes.least) * std::sqrt(facts.sizes.most)));
    factor_ = (hermitian_ && facts.first_negative.found() ? -middle : middle) * middle;
    Array<Real> scale_array(context_, rows_);
    Real* scales = scale_array.data();
    for_each(
        context_, "kola::Factors::find_scales", rows_, KOLA_LAMBDA(Offset row) {
          scales[row] = static_cast<Real>(normalizer(std::sqrt(magnitude(diagonal[row]))) / middle);
        });
    return scale_array;
  }

  /// Returns the first failure, as position × B + row within the node.
  First normalize(int lanes) {
    const FactorBlocks<Stored, B> factors = blocks();
    return reduce_to_host<First>(
        context_, "kola::Factors::normalize", rows_ / B * lanes, KOLA_LAMBDA(Offset thread, First & failure) {
          const Index row = thread / lanes;
          for (int a = 0; a < B && thread % lanes == 0; ++a)
            if (!is_finite(factors.left[factors.nodes[row]](a, a))) failure.add(row * B + a);
          // An entry that is not finite is blamed on the later of its two nodes.
          for (Offset entry = factors.upper.begin(row) + thread % lanes; entry < factors.upper.end(row); entry += lanes)
            if (!factors.normalize(row, entry))
              failure.add(factors.positions[factors.upper.columns[entry]] * B + B - 1);
        });
  }

  void absorb(const Real* scales) {
    const FactorBlocks<Stored, B> factors = blocks();
    for_each(
        context_, "kola::Factors::absorb_scales", rows_, KOLA_LAMBDA(Offset row) {
          for (int a = 0; a < B; ++a) {
            factors.left[row / B](a, row % B) *= scales[row];
            factors.right[row / B](row % B, a) *= scales[row];
          }
        });
  }

  void enter(const Scalar* r, NodeWeights<Stored, B> weights, const double* normalization) {
    const Index* positions = pattern_.order.positions.data();
    Stored* w = work_.data();
    for_each(
        context_, "kola::Factors::enter", rows_, KOLA_LAMBDA(Offset row) {
          const double scale = normalization != nullptr ? *normalization : 1;
          Stored sum = 0;
          for (int b = 0; b < B; ++b) sum += weights(row, b) * Stored(widen(r[row - row % B + b]) * scale);
          w[positions[row / B] * B + row % B] = sum;
        });
  }

  void leave(Scalar* z, NodeWeights<Stored, B> weights, const double* normalization, const Dots<Scalar>& dots) {
    const Index* positions = pattern_.order.positions.data();
    const Stored* w = work_.data();
    const double factor = factor_;
    const auto result = KOLA_LAMBDA(Offset row)->Scalar {
      Stored sum = 0;
      for (int b = 0; b < B; ++b) sum += weights(row, b) * w[positions[row / B] * B + b];
      return Scalar(widen(sum) * (normalization != nullptr ? factor / *normalization : factor));
    };
    compute_rows(context_, "kola::Factors::leave", rows_, each_row(result), z, dots);
  }

 private:
  bool is_own_transpose() const { return hermitian_ && !is_complex<Scalar>; }

  FactorBlocks<Stored, B> blocks() const {
    return {pattern_.lower.graph(),
            pattern_.upper.graph(),
            pattern_.mirrors.data(),
            pattern_.order.nodes.data(),
            pattern_.order.positions.data(),
            hermitian_,
            u_.data(),
            l_.data(),
            left_.data(),
            right_.data()};
  }

  Context context_;
  Index rows_;
  bool hermitian_;
  bool has_fill_;
  int jacobi_sweeps_;
  FactorPattern pattern_;
  std::array<std::optional<Sweeps<Stored>>, 2> sweeps_;  ///< Plain and transposed, each made on first use.
  std::array<bool, 2> is_loaded_ = {};
  Array<Entry> u_, l_, left_, right_;
  double factor_ = 1;
  Array<Stored> work_;
  Array<double> normalization_;
};

}  // namespace

template <class Scalar, class Stored>
std::unique_ptr<Factors<Scalar>> OwnFactors<Scalar, Stored>::make(const BlockPattern& pattern,
                                                                  const FactorRecipe& recipe) {
  std::unique_ptr<Factors<Scalar>> factors;
  with_node_size(pattern.nodes().size, [&](auto size) {
    factors = std::make_unique<BlockFactors<Scalar, Stored, decltype(size)::value>>(pattern, recipe);
  });
  return factors;
}

KOLA_INSTANTIATE_MIXED(OwnFactors);

}  // namespace kola::detail

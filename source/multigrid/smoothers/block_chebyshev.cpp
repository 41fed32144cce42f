// Chebyshev smoothing with a block diagonal D. A step needs the residual of whole blocks, and so takes two kernels:
//
//   r = b − A x;   d = momentum d + weight D⁻¹r,  x += d.
#include "base/instantiate.hpp"
#include "multigrid/smoothers/smoothing.hpp"

namespace kola::detail {
namespace {

template <class Value>
class BlockChebyshev final : public Smoothing<Value> {
 public:
  BlockChebyshev(const BlockMatrix<Value>& matrix, Product<Value>& product, const BlockDiagonal<Value>& blocks,
                 int degree)
      : Smoothing<Value>(product),
        context_(matrix.context()),
        blocks_(blocks),
        degree_(degree),
        residual_(context_, matrix.graph.rows * matrix.height) {}

  void load(const Diagonal<Value>& /*diagonal*/, double largest) override {
    steps_ = chebyshev_steps(largest, smoothing_range(degree_), degree_);
  }

  FirstStep<Value> first_step(Value* /*x*/) const override { return {}; }

  void smooth(LevelVectors<Value>& vectors, Guess guess, Direction /*direction*/) override {
    for (int step = 0; step < degree_; ++step) {
      const bool is_from_zero = step == 0 && guess == Guess::first_step;
      if (!is_from_zero) this->product().apply(vectors.x, StoreProduct<Value>{residual_.data(), vectors.b, -1});
      advance(vectors.x, vectors.spare, is_from_zero ? vectors.b : residual_.data(), step, is_from_zero);
    }
  }

  SmoothingPolynomial<Value> polynomial() const override { return {&steps_}; }
  std::size_t bytes() const override { return residual_.size() * sizeof(Value) + blocks_.bytes(); }

  void advance(Value* x, Value* d, const Value* r, int step, bool is_from_zero) {
    const BlockInverses<Value> blocks = blocks_.view();
    const auto momentum = static_cast<RealOf<Value>>(steps_[step].momentum);
    const auto weight = static_cast<RealOf<Value>>(steps_[step].weight);
    for_each(
        context_, "kola::AMG::relax_blocks", static_cast<Offset>(residual_.size()), KOLA_LAMBDA(Offset item) {
          const Index row = blocks.row_of(item);
          Value change = weight * blocks.solve(item, r);
          if (step > 0) change += momentum * d[item];
          d[item] = change;
          x[row] = is_from_zero ? change : x[row] + change;
        });
  }

 private:
  Context context_;
  const BlockDiagonal<Value>& blocks_;
  int degree_;
  Array<Value> residual_;
  std::vector<PolynomialStep> steps_;
};

}  // namespace

template <class Value>
std::unique_ptr<Smoothing<Value>> make_block_chebyshev(const BlockMatrix<Value>& matrix, Product<Value>& product,
                                                       const BlockDiagonal<Value>& blocks, int degree) {
  return made_collectively(matrix.ranks(),
                           [&] { return std::make_unique<BlockChebyshev<Value>>(matrix, product, blocks, degree); });
}

#define KOLA_MAKE(Value)                                                                                      \
  template std::unique_ptr<Smoothing<Value>> make_block_chebyshev(const BlockMatrix<Value>&, Product<Value>&, \
                                                                  const BlockDiagonal<Value>&, int);
KOLA_FOR_EACH_STORED(KOLA_MAKE)
#undef KOLA_MAKE

}  // namespace kola::detail

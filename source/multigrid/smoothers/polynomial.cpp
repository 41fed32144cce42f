// Chebyshev and l1-Jacobi smoothers (Adams, Brezina, Hu and Tuminaro, J. Comput. Phys. 188, 2003), at one fused kernel
// a step:
//
//   x_next = x + momentum (x − x_old) + weight D⁻¹(b − A x).
//
// For l1-Jacobi, dᵢ = Σⱼ |aᵢⱼ| and there is no momentum. The multistage smoother has that D too, and takes each pair
// of complex roots in two real steps.
#include "base/instantiate.hpp"
#include "multigrid/smoothers/smoothing.hpp"

namespace kola::detail {
namespace {

/// Dividing by the rows' norms brings the eigenvalues within 1 (Baker et al., SISC 33, 2011), so any weight below 2
/// converges for a definite symmetric matrix. Upwinded convection bears this one too.
constexpr double l1_weight = 1.6;

/// The error's polynomial has its roots spread evenly over an arc around the origin. With this radius and angle, those
/// of degrees 2 to 6 are near the ones that are least in square on the sector that upwinding leaves.
std::vector<PolynomialStep> multistage_steps(int degree) {
  constexpr double radius = 0.68;
  constexpr double half_angle = 85 * M_PI / 180;
  std::vector<PolynomialStep> steps(degree, {0, 1 / radius});
  for (int step = 1; step < degree; step += 2)
    steps[step].momentum = 2 * (std::cos(half_angle * (degree - step) / degree) - 1);
  return steps;
}

template <class Value>
class Polynomial final : public Smoothing<Value> {
 public:
  using Real = RealOf<Value>;

  Polynomial(const BlockMatrix<Value>& matrix, Product<Value>& product, Smoother kind, int degree)
      : Smoothing<Value>(product),
        context_(matrix.context()),
        kind_(kind),
        degree_(degree),
        scales_(context_, matrix.graph.rows * matrix.height) {}

  void load(const Diagonal<Value>& diagonal, double largest) override {
    steps_ = kind_ == Smoother::l1_jacobi    ? std::vector<PolynomialStep>(degree_, {0, l1_weight})
             : kind_ == Smoother::multistage ? multistage_steps(degree_)
                                             : chebyshev_steps(largest, smoothing_range(degree_), degree_);
    invert(diagonal);
  }

  FirstStep<Value> first_step(Value* x) const override {
    return {x, scales_.data(), static_cast<Real>(steps_[0].weight)};
  }

  void smooth(LevelVectors<Value>& vectors, Guess guess, Direction /*direction*/) override {
    const int first = guess == Guess::first_step ? 1 : 0;
    for (int step = first; step < degree_; ++step) {
      const bool has_last = step > first && steps_[step].momentum != 0;
      this->product().apply(vectors.x, Relax<Value>{vectors.spare, vectors.x, has_last ? vectors.spare : nullptr,
                                                    vectors.b, scales_.data(), static_cast<Real>(steps_[step].momentum),
                                                    static_cast<Real>(steps_[step].weight)});
      std::swap(vectors.x, vectors.spare);
    }
  }

  SmoothingPolynomial<Value> polynomial() const override { return {&steps_, scales_.data()}; }
  std::size_t bytes() const override { return scales_.size() * sizeof(Value); }

  void invert(const Diagonal<Value>& diagonal) {
    const Value* entries = diagonal.entries.data();
    const Real* norms = kind_ != Smoother::chebyshev ? diagonal.row_norms.data() : nullptr;
    Value* scales = scales_.data();
    for_each(
        context_, "kola::AMG::invert_diagonal", static_cast<Offset>(scales_.size()), KOLA_LAMBDA(Offset row) {
          const Value divisor = norms != nullptr ? phase(entries[row]) * norms[row] : entries[row];
          scales[row] = entries[row] != Value(0) ? Value(1) / divisor : Value(0);
        });
  }

 private:
  Context context_;
  Smoother kind_;
  int degree_;
  Array<Value> scales_;
  std::vector<PolynomialStep> steps_;
};

}  // namespace

template <class Value>
std::unique_ptr<Smoothing<Value>> make_polynomial(const BlockMatrix<Value>& matrix, Product<Value>& product,
                                                  Smoother kind, int degree) {
  return made_collectively(matrix.ranks(),
                           [&] { return std::make_unique<Polynomial<Value>>(matrix, product, kind, degree); });
}

#define KOLA_MAKE(Value) \
  template std::unique_ptr<Smoothing<Value>> make_polynomial(const BlockMatrix<Value>&, Product<Value>&, Smoother, int);
KOLA_FOR_EACH_STORED(KOLA_MAKE)
#undef KOLA_MAKE

}  // namespace kola::detail

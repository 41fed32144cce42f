#pragma once

#include <kola/multigrid/options.hpp>
#include <memory>

#include "multigrid/block_diagonal.hpp"
#include "precondition/chebyshev/chebyshev_steps.hpp"
#include "sparse/spmv/product.hpp"

namespace kola::detail {

/// The vectors of one level, each with room for ghosts. `x` and `spare` may trade places.
template <class Value>
struct LevelVectors {
  Value* b = nullptr;
  Value* x = nullptr;
  Value* spare = nullptr;
};

/// What `x` holds when smoothing starts.
enum class Guess { first_step, any };

/// A smoother that is a polynomial in D⁻¹A.
template <class Value>
struct SmoothingPolynomial {
  const std::vector<PolynomialStep>* steps = nullptr;
  const Value* scales = nullptr;  ///< D⁻¹, unless the level has blocks.
};

/// A smoother for one level, whose matrix and product must outlive it. Smoothing backward is the adjoint of smoothing
/// forward. All but first_step() is collective.
template <class Value>
class Smoothing {
 public:
  explicit Smoothing(Product<Value>& product) : product_(product) {}
  virtual ~Smoothing() = default;

  /// Takes the matrix's current values. `largest` bounds the eigenvalues of D⁻¹A, if this is Chebyshev.
  virtual void load(const Diagonal<Value>& diagonal, double largest) = 0;

  virtual FirstStep<Value> first_step(Value* x) const = 0;
  virtual void smooth(LevelVectors<Value>& vectors, Guess guess, Direction direction) = 0;
  virtual std::size_t bytes() const = 0;

  /// Without steps if it is none.
  virtual SmoothingPolynomial<Value> polynomial() const { return {}; }

  /// Smooths forward, and leaves b − A x in `spare`.
  virtual void smooth_and_find_residual(LevelVectors<Value>& vectors, Guess guess) {
    smooth(vectors, guess, Direction::forward);
    product_.apply(vectors.x, StoreProduct<Value>{vectors.spare, vectors.b, -1});
  }

 protected:
  Product<Value>& product() const { return product_; }

 private:
  Product<Value>& product_;
};

/// The inverse of a diagonal entry whose magnitude is raised by `lift`, or zero for zero.
template <class Value>
KOKKOS_INLINE_FUNCTION Value lifted_inverse(const Value& diagonal, double lift) {
  if (diagonal == Value(0)) return 0;
  return conjugate(phase(diagonal)) / static_cast<RealOf<Value>>(magnitude(diagonal) + lift);
}

/// The largest eigenvalue over the smallest that Chebyshev damps. At a fixed damping, it grows as the degree squared.
inline double smoothing_range(int degree) { return 1.2 * degree * (degree + 1); }

/// Chebyshev, l1-Jacobi or multistage.
template <class Value>
std::unique_ptr<Smoothing<Value>> make_polynomial(const BlockMatrix<Value>& matrix, Product<Value>& product,
                                                  Smoother kind, int degree);

/// Chebyshev over these blocks, which must outlive it, and be loaded before it.
template <class Value>
std::unique_ptr<Smoothing<Value>> make_block_chebyshev(const BlockMatrix<Value>& matrix, Product<Value>& product,
                                                       const BlockDiagonal<Value>& blocks, int degree);

/// By colours on a GPU, and in sequence on a CPU. Between ranks or threads it is Jacobi, so half of those entries lifts
/// the diagonal, which keeps it convergent (Baker et al., SISC 33, 2011).
template <class Value>
std::unique_ptr<Smoothing<Value>> make_gauss_seidel(const BlockMatrix<Value>& matrix, Product<Value>& product,
                                                    int sweeps, bool is_hermitian);

}  // namespace kola::detail

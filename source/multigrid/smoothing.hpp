#pragma once

#include <kola/multigrid/options.hpp>
#include <memory>

#include "multigrid/block_product.hpp"
#include "multigrid/diagonal.hpp"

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

/// A smoother for one level, whose matrix and product must outlive it. Smoothing backward is the adjoint of smoothing
/// forward. All but first_step() is collective.
template <class Value>
class Smoothing {
 public:
  virtual ~Smoothing() = default;

  /// Takes the matrix's current values. `largest` bounds the eigenvalues of D⁻¹A, if this is Chebyshev.
  virtual void load(const Diagonal<Value>& diagonal, double largest) = 0;

  virtual FirstStep<Value> first_step(Value* x) const = 0;
  virtual void smooth(LevelVectors<Value>& vectors, Guess guess, Direction direction) = 0;
  virtual std::size_t bytes() const = 0;
};

/// Chebyshev or l1-Jacobi.
template <class Value>
std::unique_ptr<Smoothing<Value>> make_polynomial(const BlockMatrix<Value>& matrix, BlockProduct<Value>& product,
                                                  Smoother kind, int degree);

template <class Value>
std::unique_ptr<Smoothing<Value>> make_gauss_seidel(const BlockMatrix<Value>& matrix, BlockProduct<Value>& product,
                                                    int sweeps);

}  // namespace kola::detail

// Algebraic upwinding (Kuzmin and Turek, J. Comput. Phys. 175, 2002), by a share θ of its usual amount. With N the
// skew part of A, it adds the diffusion whose entries off the diagonal are −θ|nᵢⱼ|.
//
// Each coarsening doubles the cell Péclet number, until no smoother converges on R A P. With that diffusion on every
// level, the eigenvalues stay within a sector that a polynomial can damp, whatever the streamlines.
#pragma once

#include "multigrid/diagonal.hpp"
#include "operator/near_nullspace.hpp"

namespace kola::detail {

/// Of one level. All that computes is collective.
template <class Value>
struct Upwinding {
  /// Takes over the level's matrix, as its `galerkin` form.
  explicit Upwinding(BlockMatrix<Value>& matrix)
      : galerkin(std::exchange(matrix, BlockMatrix<Value>(matrix.context()))),
        adjoint(galerkin.context()),
        hermitian(galerkin.context()) {}

  /// Makes `matrix` the upwinded form, and frees the values of the other, whose `diagonal` this is. The diffusion joins
  /// like components, and annihilates the constant in each, which `modes` give on a coarse level.
  void apply(BlockMatrix<Value>& matrix, const Diagonal<Value>& diagonal, const Modes<Wide<Value>>* modes,
             double share);

  /// As bound_eigenvalues(), for the Hermitian part.
  double bound_hermitian_part(int lanczos_steps) const;

  std::size_t bytes() const { return galerkin.bytes() + adjoint.bytes() + hermitian.bytes(); }

  BlockMatrix<Value> galerkin, adjoint;
  BlockMatrix<Value> hermitian;  ///< That part of the upwinded form, from which the level is coarsened.
};

}  // namespace kola::detail

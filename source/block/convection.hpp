#pragma once

#include "block/fields.hpp"
#include "operator/computed_matrix.hpp"
#include "vector/work_vector.hpp"

namespace kola::detail {

/// Whether the first field's block has a skew part other than that of damping or of Dirichlet columns. Collective.
template <class Scalar>
bool has_convection(Matrix<Scalar>& a);

/// The middle factor C Δ⁻¹N Δ⁻¹B of the least-squares commutator (Elman, Howle, Shadid, Shuttleworth and Tuminaro, SISC
/// 27, 2006), for the skew part N of A alone. The rest of A is left to the mass matrix, which unlike the commutator
/// needs no more iterations on finer meshes, and bears a stabilised pressure. All members are collective.
template <class Scalar>
class Convection {
 public:
  /// The fields must outlive it.
  explicit Convection(const Fields<Scalar>& fields);

  /// Takes the fields' current values.
  void update();

  /// Δ: the diagonal of A, raised by about what upwinding would add.
  const Scalar* diagonal() const { return diagonal_.data(); }

  void prepare();

  /// g −= C Δ⁻¹N Δ⁻¹B p
  void subtract(Vector<Scalar>& g, const Vector<Scalar>& p);

 private:
  const Fields<Scalar>& fields_;
  BlockMatrix<Scalar> adjoint_;
  ComputedMatrix<Scalar> scaled_skew_;
  WorkVector<Scalar> diagonal_, gradient_, convected_;
};

}  // namespace kola::detail

#pragma once

#include <functional>
#include <kola/algebra/vector.hpp>
#include <memory>
#include <vector>

namespace kola {

namespace detail {
template <class Scalar>
class Operator;
}

/// A linear map between vectors: a matrix, a preconditioner, a solver or a caller's function.
///
/// A LinearOperator made from one of those shares it, so it cannot dangle, and follows new values and refreshes.
/// It does not follow `initialize`, Solver::reinit or an assignment, which put a new operator in the object.
/// Products are queued on the operator's context. They throw UsageError if a size does not fit or if
/// `dst` overlaps `src`.
template <class Scalar>
class LinearOperator {
 public:
  using value_type = Scalar;

  /// Overwrites `dst` with the product. Its work must be ordered on `dst.context()`.
  using Function = std::function<void(Vector<Scalar>& dst, const Vector<Scalar>& src)>;

  /// A square matrix-free operator.
  LinearOperator(GlobalIndex size, Function vmult, const Context& context = {});
  LinearOperator(const Partition& partition, Function vmult);

  /// A matrix-free operator of any shape, with its transpose if Tvmult is to work.
  LinearOperator(const Partition& range, const Partition& domain, Function vmult, Function transposed_vmult = {});

  static LinearOperator identity(const Partition& partition);

  GlobalIndex m() const { return range().size(); }
  GlobalIndex n() const { return domain().size(); }
  const Partition& range() const;
  const Partition& domain() const;
  const Context& context() const { return range().context(); }

  void vmult(Vector<Scalar>& dst, const Vector<Scalar>& src) const;       ///< dst = A src
  void vmult_add(Vector<Scalar>& dst, const Vector<Scalar>& src) const;   ///< dst += A src
  void Tvmult(Vector<Scalar>& dst, const Vector<Scalar>& src) const;      ///< dst = Aᵀ src, not conjugated
  void Tvmult_add(Vector<Scalar>& dst, const Vector<Scalar>& src) const;  ///< dst += Aᵀ src

  /// Sets dst = b − A x and returns its norm. `dst` may be `b`. Waits for the context.
  RealOf<Scalar> residual(Vector<Scalar>& dst, const Vector<Scalar>& x, const Vector<Scalar>& b) const;

  /// Declares that a square matrix or matrix-free operator annihilates these vectors, which may depend on one another.
  /// Solves then leave out the part of b that no x can meet, and return the x that is orthogonal to the vectors.
  /// `left_vectors` are those that Aᴴ annihilates, if they differ. An empty list clears the null space, as reinit does.
  /// Collective, and waits for the context.
  /// @throws UsageError for over 1000 vectors, or sizes that do not fit; InputError if an entry is not finite.
  void set_nullspace(const std::vector<Vector<Scalar>>& vectors, const std::vector<Vector<Scalar>>& left_vectors = {});

  /// @cond INTERNAL
  /// For Kola's own sources. `action` throws UsageError if the operator is empty.
  explicit LinearOperator(std::shared_ptr<detail::Operator<Scalar>> action) : action_(std::move(action)) {}
  detail::Operator<Scalar>& action() const;
  /// @endcond

 protected:
  LinearOperator() = default;

 private:
  std::shared_ptr<detail::Operator<Scalar>> action_;
};

}  // namespace kola

#pragma once

#include <kola/algebra/linear_operator.hpp>
#include <memory>

namespace kola {

namespace detail {
template <class Scalar>
class SolutionRing;
}

/// The last few solutions of a sequence of systems, from which it guesses the next. Keep one for each sequence, such as
/// each component of a velocity; they may share a solver. It holds two device vectors for each solution.
///
/// guess() and remember() are collective. They throw UsageError for a vector whose partition is not that of the
/// earlier ones.
template <class Scalar>
class SolutionHistory {
 public:
  /// Remembers up to `depth` solutions. @throws UsageError unless that is from 1 to 32.
  explicit SolutionHistory(int depth = 6);

  SolutionHistory(SolutionHistory&&) noexcept;
  SolutionHistory& operator=(SolutionHistory&&) noexcept;
  ~SolutionHistory();

  /// Sets `x` to the combination of the remembered solutions that leaves the smallest ‖b − Ax‖. While there are none,
  /// `x` stays as it is. `A` may change from call to call. Waits for the context.
  void guess(const LinearOperator<Scalar>& A, Vector<Scalar>& x, const Vector<Scalar>& b);

  /// Adds a solution, in place of the oldest once there are `depth`.
  void remember(const Vector<Scalar>& x);

  /// Forgets all solutions and frees their memory, as after a change of mesh.
  void clear();

  /// How many solutions are remembered.
  int size() const;

 private:
  int depth_;
  std::unique_ptr<detail::SolutionRing<Scalar>> ring_;  // null while there are none
};

}  // namespace kola

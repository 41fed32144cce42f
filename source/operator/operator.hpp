#pragma once

#include <kola/algebra/linear_operator.hpp>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/work.hpp"
#include "operator/reduction.hpp"
#include "vector/subspace.hpp"
#include "vector/vector_kernels.hpp"

namespace kola::detail {

template <class Scalar>
class Matrix;

/// What a LinearOperator does. Only name() and apply() must be written; the rest have plain defaults that
/// an operator overrides to fuse. Arguments arrive checked, and dst never overlaps src.
template <class Scalar>
class Action : public std::enable_shared_from_this<Action<Scalar>> {
 public:
  Action(const Partition& range, const Partition& domain) : range_(range), domain_(domain) {}
  Action(const Action&) = delete;
  Action& operator=(const Action&) = delete;
  virtual ~Action() = default;

  const Partition& range() const { return range_; }
  const Partition& domain() const { return domain_; }
  const Context& context() const { return range_.context(); }
  const Communicator& ranks() const { return range_.communicator(); }

  /// What a Report calls this operator as a preconditioner.
  virtual std::string name() const = 0;

  /// Does the work that was put off until first use, so that applying allocates nothing and never waits.
  virtual void prepare() {}

  /// dst = A src, and then the `dots`. The entries of src lie well within the range of `float`, as
  /// those of a normalised residual do.
  virtual void apply(Vector<Scalar>& dst, const Vector<Scalar>& src, const Dots<Scalar>& dots) = 0;

  /// dst = A src, for src of any magnitude.
  virtual void apply_to_any(Vector<Scalar>& dst, const Vector<Scalar>& src) { apply(dst, src, {}); }

  /// dst = addend + sign × A src, for src of any magnitude. dst may be the addend.
  virtual void apply_and_add(Vector<Scalar>& dst, const Vector<Scalar>& addend, int sign, const Vector<Scalar>& src);

  /// Aᵀ, which lives as long as this. @throws UsageError unless overridden.
  virtual Action& transposed();

  /// Whether apply() only launches Kola's own kernels, and the same ones each time.
  virtual bool can_replay() const { return true; }

  /// Redoes the numeric setup.
  virtual void refresh() {}

  /// Of a preconditioner, since its last setup.
  virtual Work work() { return {}; }

  /// Whether a preconditioner leaves the residuals of its system as they are.
  virtual bool is_identity() const { return false; }

  /// Whether a preconditioner stores its numbers in less than the scalar's precision.
  virtual bool is_narrowed() const { return false; }

  /// Grows with each change of the values. None if they may change unseen.
  virtual std::optional<std::uint64_t> revision() const { return std::nullopt; }

  /// This operator with its entries, or null if it has none to look at.
  virtual Matrix<Scalar>* assembled() { return nullptr; }

  /// Whether this may be the matrix of a system, and so take a null space: not a solver or a preconditioner.
  virtual bool is_system() const { return false; }
  Nullspace<Scalar>& nullspace() { return nullspace_; }
  const Nullspace<Scalar>& nullspace() const { return nullspace_; }

  /// A cheaper way to the same steps, if this preconditioner knows one for that matrix as it is now.
  virtual Reduction<Scalar>* reduction_of(const Action& /*matrix*/) { return nullptr; }

  /// The operator that does most of this one's work, if that is another.
  virtual Action* core() { return nullptr; }

  /// Appends what a Report should say of this operator.
  virtual void add_notes(std::vector<std::string>& /*notes*/) {}

 protected:
  void reshape(const Partition& range, const Partition& domain) {
    range_ = range;
    domain_ = domain;
  }

 private:
  Partition range_;
  Partition domain_;
  Nullspace<Scalar> nullspace_;
};

/// @throws UsageError, which says who needs a square operator.
template <class Scalar>
const Partition& square_partition(const LinearOperator<Scalar>& matrix, const char* user) {
  if (matrix.m() != matrix.n())
    throw UsageError(user, " needs a square matrix, but this one is ", matrix.m(), " by ", matrix.n(), ".");
  if (matrix.range() != matrix.domain())
    throw UsageError(user, " needs a matrix whose rows and columns are shared among the ranks in the same way.");
  return matrix.range();
}

}  // namespace kola::detail

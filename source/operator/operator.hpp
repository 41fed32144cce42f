#pragma once

#include <kola/algebra/linear_operator.hpp>
#include <memory>

#include "vector/panel.hpp"
#include "vector/vector_kernels.hpp"

namespace kola::detail {

/// A linear map, as it stands behind a LinearOperator. Only apply() must be written; the rest have plain defaults that
/// an operator overrides to fuse. Arguments arrive checked, and dst never overlaps src.
template <class Scalar>
class Operator : public std::enable_shared_from_this<Operator<Scalar>> {
 public:
  Operator(const Partition& range, const Partition& domain) : range_(range), domain_(domain) {}
  Operator(const Operator&) = delete;
  Operator& operator=(const Operator&) = delete;
  virtual ~Operator() = default;

  const Partition& range() const { return range_; }
  const Partition& domain() const { return domain_; }
  const Context& context() const { return range_.context(); }
  const Communicator& ranks() const { return range_.communicator(); }

  /// Does the work that was put off until first use, so that applying allocates nothing and never waits.
  virtual void prepare() {}

  /// dst = A src, and then the `dots`.
  virtual void apply(Vector<Scalar>& dst, const Vector<Scalar>& src, const Dots<Scalar>& dots) = 0;

  /// The same, if the entries of src lie well within the range of `float`, as those of a normalised residual do.
  virtual void apply_to_normalized(Vector<Scalar>& dst, const Vector<Scalar>& src, const Dots<Scalar>& dots) {
    apply(dst, src, dots);
  }

  /// dst = addend + sign × A src. dst may be the addend.
  virtual void apply_and_add(Vector<Scalar>& dst, const Vector<Scalar>& addend, int sign, const Vector<Scalar>& src);

  /// As apply_to_normalized(), for each column. Unlike that, it may allocate and wait.
  virtual void apply_to_panel(const Panel<Scalar>& dst, const Panel<Scalar>& src);

  /// Whether that is cheaper than taking the columns in turn.
  virtual bool takes_panels() const { return false; }

  /// Aᵀ, which lives as long as this. @throws UsageError unless overridden.
  virtual Operator& transposed();

  /// Whether applying it only launches Kola's own kernels, and the same ones each time.
  virtual bool can_replay() const { return true; }

 protected:
  void reshape(const Partition& range, const Partition& domain) {
    range_ = range;
    domain_ = domain;
  }

 private:
  Partition range_;
  Partition domain_;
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

#pragma once

#include "base/work.hpp"
#include "operator/system.hpp"

namespace kola::detail {

/// What is left of A e = r once some unknowns are eliminated exactly. Any answer to it extends to an answer to the
/// whole with the same residual, so a method may iterate on the smaller system instead.
template <class Scalar>
class Reduction {
 public:
  virtual ~Reduction() = default;
  virtual Operator<Scalar>& matrix() = 0;
  virtual Operator<Scalar>& preconditioner() = 0;
  virtual void restrict_load(Scalar* reduced, const Scalar* r) = 0;
  virtual void extend_answer(Scalar* e, const Scalar* reduced, const Scalar* r) = 0;
};

/// An operator as the preconditioner M⁻¹ ≈ A⁻¹.
template <class Scalar>
class ApproximateInverse : public Operator<Scalar> {
 public:
  ApproximateInverse(const Partition& partition, std::string name)
      : ApproximateInverse(partition, partition, std::move(name)) {}
  ApproximateInverse(const Partition& range, const Partition& domain, std::string name)
      : Operator<Scalar>(range, domain), name_(std::move(name)) {}

  /// What a Report calls it.
  const std::string& name() const { return name_; }

  /// Redoes the numeric setup.
  virtual void refresh() {}

  /// As of its last setup.
  virtual Work work() { return {}; }

  /// Whether it leaves the residuals of its system as they are.
  virtual bool is_identity() const { return false; }

  /// Whether it stores its numbers in less than the scalar's precision.
  virtual bool is_narrowed() const { return false; }

  /// A cheaper way to the same steps, if it knows one for that matrix as it is now.
  virtual Reduction<Scalar>* reduction_of(const System<Scalar>& /*matrix*/) { return nullptr; }

  /// The inner preconditioner that does most of its work, if it has one.
  virtual ApproximateInverse* core() { return nullptr; }

  /// Appends what a Report should say of it.
  virtual void add_notes(std::vector<std::string>& /*notes*/) {}

 private:
  std::string name_;
};

template <class Scalar>
using SharedInverse = std::shared_ptr<ApproximateInverse<Scalar>>;

/// The operator itself if it is an ApproximateInverse, or else one named "user" that only applies it.
template <class Scalar>
SharedInverse<Scalar> as_preconditioner(const LinearOperator<Scalar>& inverse);

}  // namespace kola::detail

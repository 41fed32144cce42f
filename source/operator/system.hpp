#pragma once

#include <optional>
#include <string>

#include "operator/operator.hpp"
#include "vector/subspace.hpp"

namespace kola::detail {

template <class Scalar>
class Matrix;

/// An operator as the A of A x = b: what a verdict needs to know beyond its products.
template <class Scalar>
class System : public Operator<Scalar> {
 public:
  using Operator<Scalar>::Operator;

  /// This operator with its entries, or null if it has none to look at.
  virtual Matrix<Scalar>* assembled() { return nullptr; }

  /// Grows with each change of the values. None if they may change unseen.
  virtual std::optional<std::uint64_t> revision() const { return std::nullopt; }

  /// Appends what a Report should say of it.
  virtual void add_notes(std::vector<std::string>& /*notes*/) {}

  Nullspace<Scalar>& nullspace() { return nullspace_; }
  const Nullspace<Scalar>& nullspace() const { return nullspace_; }

 private:
  Nullspace<Scalar> nullspace_;
};

/// The operator itself if it is a System, or else one that only applies it.
template <class Scalar>
std::shared_ptr<System<Scalar>> as_system(const LinearOperator<Scalar>& matrix);

}  // namespace kola::detail

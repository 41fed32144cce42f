#pragma once

namespace kola::detail {

template <class Scalar>
class Action;

/// What is left of A e = r once some unknowns are eliminated exactly. Any answer to it extends to an answer to the
/// whole with the same residual, so a method may iterate on the smaller system instead.
template <class Scalar>
class Reduction {
 public:
  virtual ~Reduction() = default;

  virtual Action<Scalar>& matrix() = 0;
  virtual Action<Scalar>& preconditioner() = 0;

  virtual void restrict_load(Scalar* reduced, const Scalar* r) = 0;
  virtual void extend_answer(Scalar* e, const Scalar* reduced, const Scalar* r) = 0;
};

}  // namespace kola::detail

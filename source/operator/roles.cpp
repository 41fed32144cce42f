// Any LinearOperator may be passed as a system or as a preconditioner.
#include "base/instantiate.hpp"
#include "operator/approximate_inverse.hpp"

namespace kola::detail {
namespace {

template <class Scalar, class Role>
class InRole final : public Role {
 public:
  template <class... Arguments>
  explicit InRole(const LinearOperator<Scalar>& given, Arguments... arguments)
      : Role(given.range(), given.domain(), arguments...), given_(given.action().shared_from_this()) {}

  void prepare() override { given_->prepare(); }
  Operator<Scalar>& transposed() override { return given_->transposed(); }
  bool can_replay() const override { return given_->can_replay(); }

  void apply(Vector<Scalar>& dst, const Vector<Scalar>& src, const Dots<Scalar>& dots) override {
    given_->apply(dst, src, dots);
  }

  void apply_to_panel(const Panel<Scalar>& dst, const Panel<Scalar>& src) override { given_->apply_to_panel(dst, src); }
  bool takes_panels() const override { return given_->takes_panels(); }

 private:
  std::shared_ptr<Operator<Scalar>> given_;
};

template <class Role, class Scalar, class... Arguments>
std::shared_ptr<Role> in_role(const LinearOperator<Scalar>& given, Arguments... arguments) {
  const auto own = std::dynamic_pointer_cast<Role>(given.action().shared_from_this());
  return own ? own : std::make_shared<InRole<Scalar, Role>>(given, arguments...);
}

}  // namespace

template <class Scalar>
std::shared_ptr<System<Scalar>> as_system(const LinearOperator<Scalar>& matrix) {
  return in_role<System<Scalar>>(matrix);
}

template <class Scalar>
SharedInverse<Scalar> as_preconditioner(const LinearOperator<Scalar>& inverse) {
  return in_role<ApproximateInverse<Scalar>>(inverse, "user");
}

#define KOLA_MAKE(Scalar)                                                            \
  template std::shared_ptr<System<Scalar>> as_system(const LinearOperator<Scalar>&); \
  template SharedInverse<Scalar> as_preconditioner(const LinearOperator<Scalar>&);
KOLA_FOR_EACH_SCALAR(KOLA_MAKE)
#undef KOLA_MAKE

}  // namespace kola::detail

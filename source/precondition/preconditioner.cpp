#include <kola/precondition/preconditioners.hpp>

#include "base/instantiate.hpp"
#include "operator/operator.hpp"

namespace kola {

template <class Scalar>
void Preconditioner<Scalar>::refresh() {
  this->action().refresh();
}

KOLA_INSTANTIATE(Preconditioner);

}  // namespace kola

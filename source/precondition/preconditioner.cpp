#include <kola/precondition/preconditioners.hpp>

#include "algebra/action.hpp"
#include "base/instantiate.hpp"

namespace kola {

template <class Scalar>
void Preconditioner<Scalar>::refresh() {
  this->action().refresh();
}

KOLA_INSTANTIATE(Preconditioner);

}  // namespace kola

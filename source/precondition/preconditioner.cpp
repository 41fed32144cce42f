#include <kola/precondition/preconditioners.hpp>

#include "base/instantiate.hpp"
#include "operator/approximate_inverse.hpp"

namespace kola {

template <class Scalar>
void Preconditioner<Scalar>::refresh() {
  detail::as_preconditioner(*this)->refresh();
}

KOLA_INSTANTIATE(Preconditioner);

}  // namespace kola

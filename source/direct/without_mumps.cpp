#include <complex>

#include "direct/host_solver.hpp"

namespace kola::detail {

bool has_mumps(const Communicator& /*ranks*/) { return false; }

template <class Value>
std::shared_ptr<HostSolver<Value>> make_mumps(const Communicator& /*ranks*/) {
  return nullptr;
}

template std::shared_ptr<HostSolver<double>> make_mumps(const Communicator&);
template std::shared_ptr<HostSolver<std::complex<double>>> make_mumps(const Communicator&);

}  // namespace kola::detail

#pragma once

#include <kola/base/communicator.hpp>

namespace kola::cli {

/// Runs MPI while it lives, if a launcher such as mpirun started the process. Otherwise it leaves MPI alone,
/// which is slow to start by itself.
class Launch {
 public:
  Launch();
  Launch(const Launch&) = delete;
  Launch& operator=(const Launch&) = delete;
  ~Launch();

  const Communicator& ranks() const { return ranks_; }

  /// Prints rank 0's message once, and returns its status on every rank. If the others do not fail too, they are
  /// waiting for this rank somewhere: it then prints its own message and ends them all.
  int fail(int status, const char* program, const char* message) const;

 private:
  Communicator ranks_;
};

}  // namespace kola::cli

// Runs an example on all ranks, or alone in a build without MPI.
#pragma once

#include "program.hpp"

#if KOLA_WITH_MPI
#include <mpi.h>
#endif

namespace example {

/// As run(), with a context that spans the ranks.
inline int run_on_ranks(int argc, char** argv, void (*body)(const kola::Context&, const Arguments&)) {
#if KOLA_WITH_MPI
  int threads = 0;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &threads);
  const kola::Communicator ranks(MPI_COMM_WORLD);
#else
  const kola::Communicator ranks;
#endif
  const int status = run(argc, argv, [&](const Arguments& arguments) { body(kola::Context(ranks), arguments); });
#if KOLA_WITH_MPI
  // A file can fail on one rank alone, which would leave the others waiting.
  if (status != 0 && ranks.size() > 1) MPI_Abort(MPI_COMM_WORLD, status);
  MPI_Finalize();
#endif
  return status;
}

}  // namespace example

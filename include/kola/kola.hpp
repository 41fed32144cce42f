// All of Kola.
#pragma once

#include <kola/algebra/linear_operator.hpp>
#include <kola/algebra/sparse_matrix.hpp>
#include <kola/algebra/vector.hpp>
#include <kola/assembly/assembler.hpp>
#include <kola/assembly/constraints.hpp>
#include <kola/assembly/dirichlet.hpp>
#include <kola/base/error.hpp>
#include <kola/base/short_vectors.hpp>
#include <kola/block/schur.hpp>
#include <kola/device/buffer.hpp>
#include <kola/device/context.hpp>
#include <kola/device/event.hpp>
#include <kola/device/mirrored_buffer.hpp>
#include <kola/eigen/modes.hpp>
#include <kola/gallery/gallery.hpp>
#include <kola/io/matrix_market.hpp>
#include <kola/krylov/solution_history.hpp>
#include <kola/krylov/solvers.hpp>
#include <kola/multigrid/amg.hpp>
#include <kola/multigrid/auxiliary.hpp>
#include <kola/multigrid/prolonged.hpp>
#include <kola/precondition/preconditioners.hpp>
#include <kola/solver/solver.hpp>

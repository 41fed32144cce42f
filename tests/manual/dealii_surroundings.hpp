// What the manual's page on deal.II takes for granted.
#pragma once

#include <deal.II/dofs/dof_tools.h>
#include <deal.II/lac/solver_cg.h>

namespace manual {

using namespace dealii;

extern DoFHandler<3> dof_handler;
extern SparseMatrix<double> matrix;
extern Vector<double> solution, rhs;
extern SolverControl control;

}  // namespace manual

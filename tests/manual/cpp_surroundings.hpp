// What the manual's code takes for granted.
#pragma once

#include <iostream>
#include <kola/kola.hpp>
#include <vector>

#if KOLA_WITH_MPI
#include <mpi.h>
#endif

namespace manual {

extern int argc, n, nodes, steps, my_rows;
extern char** argv;
extern std::vector<int> offsets, columns, connectivity, fixed, constrained, masters, pressure_rows, global_columns;
extern std::vector<double> values, new_values, rhs, element_matrices, element_vectors, displacements, weights, gaps,
    coordinates, xyz, my_rhs;
extern kola::Partition unknowns;
extern kola::SparseMatrix<double> A, K, M, mass_over_viscosity, quartic_from_quadratic, quadratic_from_linear,
    linear_matrix;
extern kola::LinearOperator<double> any_operator, laplacian, prolongation;
extern kola::Vector<double> x, b, ones, left_vector, diagonal;
extern std::vector<kola::Vector<double>> rigid_body_modes;
extern kola::Control control;
extern kola::Options options;

#if KOLA_WITH_TEUCHOS
extern Teuchos::ParameterList list;
#endif

}  // namespace manual

// Solves with multigrid, checked against the host's residual.
#pragma once

#include "support/iteration_limits.hpp"
#include "support/meshes.hpp"
#include "support/on_device.hpp"

namespace kola::test {

inline Options multigrid_with(const char* solver) {
  return Options().set("preconditioner", "amg").set("solver", solver);
}

/// With the model's coordinates, if it has any.
template <class Scalar = double>
SparseMatrix<Scalar> model_matrix(const Model& model) {
  auto matrix = device_matrix<Scalar>(model.A);
  if (!model.coordinates.empty()) matrix.set_coordinates(model.coordinates, model.dimension);
  return matrix;
}

/// The iterations of a solve from zero, which is expected to succeed. `matrix` holds the model's.
template <class Scalar>
int iterations_with(const SparseMatrix<Scalar>& matrix, const Model& model,
                    const Options& options = multigrid_with("cg")) {
  Vector<Scalar> x(matrix.domain());
  const Report report = solve(matrix, x, device_vector<Scalar>(model.b, matrix.context()), options);
  const double rtol = std::is_same_v<Scalar, float> ? 1e-5 : 1e-8;
  EXPECT_TRUE(has_solved(report, model.A, numbers(x), model.b, rtol, epsilon_of<Scalar>));
  return report.iterations;
}

template <class Scalar = double>
int iterations_for(const Model& model, const Options& options = multigrid_with("cg")) {
  return iterations_with(model_matrix<Scalar>(model), model, options);
}

}  // namespace kola::test

// Laplace's equation on an L-shaped domain, in deal.II, with Kola as its solver. The solution r^(2/3) sin(2φ/3) is
// singular at the inner corner. Uniform meshes would lower its energy error like N^(−1/3); adaptive ones, with their
// hanging nodes, approach N^(−1/2) from above. Only solve() knows of Kola.
#include <deal.II/dofs/dof_tools.h>
#include <deal.II/fe/fe_q.h>
#include <deal.II/grid/grid_generator.h>
#include <deal.II/grid/grid_refinement.h>
#include <deal.II/lac/dynamic_sparsity_pattern.h>
#include <deal.II/numerics/data_out.h>
#include <deal.II/numerics/error_estimator.h>
#include <deal.II/numerics/matrix_tools.h>
#include <deal.II/numerics/vector_tools.h>

#include <cmath>
#include <cstdio>
#include <fstream>
#include <kola/interop/dealii.hpp>

namespace {

using namespace dealii;

/// The domain lacks the quadrant x > 0, y > 0, so φ counts from the y axis.
class CornerSolution : public Function<2> {
 public:
  double value(const Point<2>& p, unsigned /*component*/) const override {
    return std::pow(p.norm(), 2.0 / 3) * std::sin(2 * angle(p) / 3);
  }

  Tensor<1, 2> gradient(const Point<2>& p, unsigned /*component*/) const override {
    return Point<2>(-std::cos(angle(p) / 3), -std::sin(angle(p) / 3)) * 2 / (3 * std::cbrt(p.norm()));
  }

 private:
  static double angle(const Point<2>& p) { return std::atan2(p[0] - p[1], -p[0] - p[1]) + 0.75 * numbers::PI; }
};

/// Returns the iterations. In a program without Kola, this would be SolverCG with a preconditioner.
unsigned solve(const SparseMatrix<double>& matrix, Vector<double>& solution, const Vector<double>& rhs) {
  SolverControl control(1000, 1e-10 * rhs.l2_norm());
  kola::deal_ii::Solver<double> solver(control);
  solver.solve(matrix, solution, rhs);
  return control.last_step();
}

unsigned assemble_and_solve(const DoFHandler<2>& dofs, Vector<double>& solution) {
  AffineConstraints<double> constraints;
  DoFTools::make_hanging_node_constraints(dofs, constraints);
  VectorTools::interpolate_boundary_values(dofs, 0, CornerSolution(), constraints);
  constraints.close();

  DynamicSparsityPattern places(dofs.n_dofs());
  DoFTools::make_sparsity_pattern(dofs, places, constraints, false);
  SparsityPattern pattern;
  pattern.copy_from(places);
  SparseMatrix<double> matrix(pattern);
  Vector<double> rhs(dofs.n_dofs());
  MatrixCreator::create_laplace_matrix(dofs, QGauss<2>(2), matrix, Functions::ZeroFunction<2>(), rhs,
                                       static_cast<const Function<2>*>(nullptr), constraints);
  solution.reinit(dofs.n_dofs());
  const unsigned iterations = solve(matrix, solution, rhs);
  constraints.distribute(solution);
  return iterations;
}

double energy_error(const DoFHandler<2>& dofs, const Vector<double>& solution) {
  Vector<double> errors;
  VectorTools::integrate_difference(dofs, solution, CornerSolution(), errors, QGauss<2>(3), VectorTools::H1_seminorm);
  return errors.l2_norm();
}

void refine(Triangulation<2>& mesh, const DoFHandler<2>& dofs, const Vector<double>& solution) {
  Vector<float> estimates(mesh.n_active_cells());
  KellyErrorEstimator<2>::estimate(dofs, QGauss<1>(2), {}, solution, estimates);
  GridRefinement::refine_and_coarsen_fixed_number(mesh, estimates, 0.3, 0);
  mesh.execute_coarsening_and_refinement();
}

}  // namespace

int main() try {
  Triangulation<2> mesh;
  GridGenerator::hyper_L(mesh);
  mesh.refine_global(3);
  const FE_Q<2> element(1);
  DoFHandler<2> dofs(mesh);
  Vector<double> solution;
  double order = 0;

  std::printf("unknowns  iterations  energy error  order\n");
  for (int cycle = 0; cycle < 8; ++cycle) {
    const double last_size = solution.size();
    const double last_error = cycle > 0 ? energy_error(dofs, solution) : 0;
    if (cycle > 0) refine(mesh, dofs, solution);
    dofs.distribute_dofs(element);
    const unsigned iterations = assemble_and_solve(dofs, solution);
    const double error = energy_error(dofs, solution);
    if (cycle > 0) order = std::log(last_error / error) / std::log(dofs.n_dofs() / last_size);
    std::printf("%8u  %10u  %12.3e  %5.2f\n", dofs.n_dofs(), iterations, error, order);
  }

  DataOut<2> output;
  output.add_data_vector(dofs, solution, "u");
  output.build_patches();
  std::ofstream file("adaptive_refinement.vtk");
  output.write_vtk(file);
  return order >= 0.5 ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}

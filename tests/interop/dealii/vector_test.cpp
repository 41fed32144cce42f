#include <deal.II/lac/precondition.h>
#include <deal.II/lac/solver_bicgstab.h>
#include <deal.II/lac/solver_cg.h>
#include <deal.II/lac/solver_gmres.h>
#include <gtest/gtest.h>

#include <kola/interop/dealii_vector.hpp>
#include <kola/kola.hpp>

#include "systems.hpp"

namespace kola::test {
namespace {

/// With Kola's types the method takes the steps that it takes with deal.II's, and far fewer with Kola's multigrid.
template <template <class> class Method>
void expect_to_solve(double wind) {
  const DealIISystem system(24, wind);
  dealii::SolverControl control(1000, 1e-6);
  dealii::Vector<double> on_host(system.b.size());
  Method<dealii::Vector<double>>(control).solve(system.A, on_host, system.b, dealii::PreconditionIdentity());
  const unsigned steps = control.last_step();

  const SparseMatrix<double> A = deal_ii::to_device(system.A);
  const Vector<double> b = deal_ii::to_device(system.b);
  Vector<double> x(A.domain());
  Method<Vector<double>> method(control);
  method.solve(A, x, b, dealii::PreconditionIdentity());
  EXPECT_NEAR(control.last_step(), steps, 2);
  EXPECT_LE(system.residual_of(deal_ii::to_host(x)), 2e-6);

  x = 0;
  method.solve(A, x, b, PreconditionAMG<double>(A));
  EXPECT_LT(control.last_step(), steps / 3);
  EXPECT_LE(system.residual_of(deal_ii::to_host(x)), 1e-4);  // GMRES measures the preconditioned residual
}

TEST(DealIIMethods, CGTakesKolasTypes) { expect_to_solve<dealii::SolverCG>(0); }
TEST(DealIIMethods, GMRESTakesKolasTypes) { expect_to_solve<dealii::SolverGMRES>(1); }
TEST(DealIIMethods, BicgstabTakesKolasTypes) { expect_to_solve<dealii::SolverBicgstab>(1); }

TEST(DealIIVectors, NameTheirCommunicatorInDealIIsType) {
  using namespace dealii;
  const kola::Vector<double> x(3);
  static_assert(std::is_same_v<decltype(x.get_mpi_communicator()), MPI_Comm>);
  EXPECT_EQ(x.get_mpi_communicator(), MPI_COMM_SELF);
}

TEST(DealIIMatrices, GiveNewValuesToTheirCopyOnTheDevice) {
  const DealIISystem calm(6);
  const DealIISystem windy(6, 1);
  SparseMatrix<double> A = deal_ii::to_device(calm.A);
  deal_ii::update_values(A, windy.A);
  EXPECT_THROW(deal_ii::update_values(A, DealIISystem(5).A), UsageError);
  EXPECT_THROW(deal_ii::update_values(A, DealIISystem(3, 0, 4).A), InputError);  // as many rows, fewer entries
  Vector<double> residual(A.range());
  EXPECT_LE(A.residual(residual, deal_ii::to_device(windy.x), deal_ii::to_device(windy.b)), 1e-13);
}

}  // namespace
}  // namespace kola::test

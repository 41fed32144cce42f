#include <gtest/gtest.h>

#include <kola/interop/mfem.hpp>

namespace kola::test {
namespace {

/// With hanging nodes, so that the true unknowns are not all unknowns.
mfem::Mesh beam() {
  mfem::Mesh mesh = mfem::Mesh::MakeCartesian2D(80, 8, mfem::Element::QUADRILATERAL, false, 10, 1);
  mesh.EnsureNCMesh();
  mesh.GeneralRefinement(mfem::Array<int>({3, 50, 51, 400}));
  return mesh;
}

/// The end at x = 0 is turned rigidly, and so is then the whole beam.
template <class Space, class Form, class Function, class Matrix>
struct TurnedBeam {
  template <class Mesh>
  TurnedBeam(Mesh& mesh, int ordering) : space(&mesh, &elements, 2, ordering) {
    mfem::VectorFunctionCoefficient turn(2, [](const mfem::Vector& at, mfem::Vector& u) {
      u = mfem::Vector({-at(1), at(0)});
    });
    Function displacement(&space);
    displacement.ProjectCoefficient(turn);
    displacement.GetTrueDofs(exact);
    mfem::Array<int> fixed;
    space.GetEssentialTrueDofs(mfem::Array<int>({0, 0, 0, 1}), fixed);
    form.AddDomainIntegrator(new mfem::ElasticityIntegrator(one, one));
    form.Assemble();
    mfem::Vector load(space.GetVSize());
    load = 0.0;
    form.FormLinearSystem(fixed, displacement, load, A, x, b);
  }

  int expect_solution(const MfemSolver& solver, double factor = 1) {
    x = 0.0;
    solver.Mult(b, x);
    EXPECT_TRUE(solver.GetConverged()) << solver.GetReport().text;
    EXPECT_LT(x.Add(-factor, exact).Normlinf(), 1e-4);
    return solver.GetNumIterations();
  }

  mfem::ConstantCoefficient one{1};
  mfem::H1_FECollection elements{2, 2};
  Space space;
  Form form{&space};
  Matrix A;
  mfem::Vector x, b, exact;
};

using OwnBeam = TurnedBeam<mfem::FiniteElementSpace, mfem::BilinearForm, mfem::GridFunction, mfem::SparseMatrix>;
using SharedBeam =
    TurnedBeam<mfem::ParFiniteElementSpace, mfem::ParBilinearForm, mfem::ParGridFunction, mfem::HypreParMatrix>;

template <class Beam, class Mesh>
void expect_hints_in_either_ordering(Mesh& mesh) {
  for (const int ordering : {mfem::Ordering::byNODES, mfem::Ordering::byVDIM}) {
    Beam problem(mesh, ordering);
    const std::vector<double> points = detail::from_mfem::points_of(problem.space);
    const std::vector<std::int32_t> components = detail::from_mfem::components_of(problem.space);
    for (int row = 0; row < problem.exact.Size(); ++row)
      ASSERT_NEAR(problem.exact(row), components[row] == 0 ? -points[2 * row + 1] : points[2 * row], 1e-12);

    MfemSolver hinted(problem.A, &problem.space);
    MfemSolver plain(problem.A);
    EXPECT_LT(problem.expect_solution(hinted.Set("preconditioner", "amg")),
              problem.expect_solution(plain.Set("preconditioner", "amg")));
  }
}

TEST(MfemSolver, TakesHintsForASparseMatrix) {
  mfem::Mesh mesh = beam();
  expect_hints_in_either_ordering<OwnBeam>(mesh);
}

TEST(MfemSolver, TakesHintsForAHypreParMatrix) {
  mfem::Mesh whole = beam();
  mfem::ParMesh mesh(MPI_COMM_WORLD, whole);
  expect_hints_in_either_ordering<SharedBeam>(mesh);
}

TEST(MfemSolver, TakesTheBlocksOfABlockMatrixAsFields) {
  mfem::Mesh mesh = beam();
  OwnBeam solid(mesh, mfem::Ordering::byNODES);
  mfem::Vector ones(50);
  ones = 1.0;
  mfem::SparseMatrix identity(ones);
  const mfem::Array<int> offsets({0, solid.A.Height(), solid.A.Height() + ones.Size()});
  mfem::BlockMatrix A(offsets);
  A.SetBlock(0, 0, &solid.A);
  A.SetBlock(1, 1, &identity);
  identity(0, 0) = 2;
  mfem::BlockVector x(offsets), b(offsets);
  b.GetBlock(0) = solid.b;
  b.GetBlock(1) = ones;

  MfemSolver solver(&solid.space);
  solver.Set("preconditioner", "split").Set("split.0.preconditioner", "amg").SetOperator(A);
  solver.Mult(b, x = 0.0);
  EXPECT_LT(x.GetBlock(0).Add(-1, solid.exact).Normlinf(), 1e-4) << solver.GetReport().text;
  EXPECT_NEAR(x.GetBlock(1)(0), 0.5, 1e-8);
  EXPECT_LT(solver.GetNumIterations(), 40);
}

template <class Space, class Form, class Matrix, class Integrator, class Mesh>
void expect_auxiliary_spaces(Mesh& mesh, const mfem::FiniteElementCollection& elements) {
  Space space(&mesh, &elements);
  Form form(&space);
  form.AddDomainIntegrator(new Integrator);
  form.AddDomainIntegrator(new mfem::VectorFEMassIntegrator);
  form.Assemble();
  mfem::Array<int> fixed;
  space.GetBoundaryTrueDofs(fixed);
  Matrix A;
  form.FormSystemMatrix(fixed, A);
  mfem::Vector b(A.Height()), x(A.Height());
  b.Randomize(1);
  MfemSolver solver(A, &space);
  solver.iterative_mode = false;
  solver.Set("auto.direct", "false").Mult(b, x);
  EXPECT_TRUE(solver.GetConverged());
  EXPECT_STREQ(solver.GetReport().preconditioner, "auxiliary");
  EXPECT_LE(solver.GetNumIterations(), 50) << elements.Name();
}

template <class Space, class Form, class Matrix, class Mesh>
void expect_auxiliary_spaces(Mesh& mesh) {
  for (const int order : {1, 2}) {
    expect_auxiliary_spaces<Space, Form, Matrix, mfem::CurlCurlIntegrator>(mesh, mfem::ND_FECollection(order, 3));
    expect_auxiliary_spaces<Space, Form, Matrix, mfem::DivDivIntegrator>(mesh, mfem::RT_FECollection(order - 1, 3));
  }
}

TEST(MfemSolver, MakesTheAuxiliarySpacesOfEdgesAndFaces) {
  mfem::Mesh whole = mfem::Mesh::MakeCartesian3D(6, 6, 6, mfem::Element::HEXAHEDRON);
  whole.EnsureNCMesh();
  whole.GeneralRefinement(mfem::Array<int>({3, 100}));
  expect_auxiliary_spaces<mfem::FiniteElementSpace, mfem::BilinearForm, mfem::SparseMatrix>(whole);
  mfem::ParMesh mesh(MPI_COMM_WORLD, whole);
  expect_auxiliary_spaces<mfem::ParFiniteElementSpace, mfem::ParBilinearForm, mfem::HypreParMatrix>(mesh);
}

TEST(MfemSolver, KeepsItsSetupForNewValuesAndTellsOfAFailure) {
  mfem::Mesh whole = beam();
  mfem::ParMesh mesh(MPI_COMM_WORLD, whole);
  SharedBeam problem(mesh, mfem::Ordering::byNODES);
  MfemSolver solver(problem.A, &problem.space);
  problem.expect_solution(solver.Set("upkeep", "refresh").Set("preconditioner", "amg"));
  problem.A *= 2;
  solver.SetOperator(problem.A);
  problem.expect_solution(solver, 0.5);
  EXPECT_STREQ(solver.GetReport().upkeep, "refresh");

  solver.iterative_mode = false;
  solver.SetMaxIter(2);
  solver.SetPrintLevel(-1);
  solver.Mult(problem.b, problem.x);
  EXPECT_FALSE(solver.GetConverged());
  EXPECT_EQ(solver.GetNumIterations(), 2);
}

}  // namespace
}  // namespace kola::test

int main(int argc, char** argv) {
  mfem::Mpi::Init(argc, argv);
  mfem::Hypre::Init();
  testing::InitGoogleTest(&argc, argv);
  return RUN_ALL_TESTS();
}

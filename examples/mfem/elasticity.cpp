// A cantilever under its own weight in MFEM, with quadratic elements, solved by BoomerAMG and by Kola.
//   mpiexec -n 2 mfem_elasticity [cells across]
#include <kola/interop/mfem.hpp>

int main(int argc, char** argv) {
  mfem::Mpi::Init(argc, argv);
  mfem::Hypre::Init();
  const int cells = argc > 1 ? std::atoi(argv[1]) : 4;
  mfem::Mesh whole = mfem::Mesh::MakeCartesian3D(4 * cells, cells, cells, mfem::Element::TETRAHEDRON, 4, 1, 1);
  mfem::ParMesh mesh(MPI_COMM_WORLD, whole);
  mfem::H1_FECollection elements(2, 3);
  mfem::ParFiniteElementSpace space(&mesh, &elements, 3, mfem::Ordering::byVDIM);

  mfem::Array<int> is_clamped({0, 0, 0, 0, 1, 0});
  mfem::Array<int> fixed;
  space.GetEssentialTrueDofs(is_clamped, fixed);
  mfem::ConstantCoefficient lambda(1.5);
  mfem::ConstantCoefficient mu(1);
  mfem::VectorConstantCoefficient weight(mfem::Vector({0.0, 0.0, -1e-3}));
  mfem::ParBilinearForm stiffness(&space);
  mfem::ParLinearForm load(&space);
  stiffness.AddDomainIntegrator(new mfem::ElasticityIntegrator(lambda, mu));
  load.AddDomainIntegrator(new mfem::VectorDomainLFIntegrator(weight));
  stiffness.Assemble();
  load.Assemble();

  mfem::ParGridFunction displacement(&space);
  displacement = 0.0;
  mfem::HypreParMatrix A;
  mfem::Vector x;
  mfem::Vector b;
  stiffness.FormLinearSystem(fixed, displacement, load, A, x, b);
  if (mfem::Mpi::Root()) mfem::out << A.GetGlobalNumRows() << " rows\n";

  const auto solve = [&](const char* name, mfem::IterativeSolver& solver) {
    mfem::HypreBoomerAMG multigrid;
    multigrid.SetSystemsOptions(3);
    multigrid.SetPrintLevel(0);
    x = 0.0;
    const double start = MPI_Wtime();
    solver.SetRelTol(1e-8);
    solver.SetMaxIter(1000);
    solver.SetPreconditioner(multigrid);
    solver.SetOperator(A);
    solver.Mult(b, x);
    const double seconds = MPI_Wtime() - start;
    const double work = mfem::InnerProduct(MPI_COMM_WORLD, b, x);
    if (mfem::Mpi::Root())
      mfem::out << name << ": " << solver.GetNumIterations() << " iterations, " << seconds << " s, work " << work
                << '\n';
    return solver.GetConverged() ? work : NAN;
  };
  mfem::CGSolver before(MPI_COMM_WORLD);
  kola::MfemSolver after(&space);  // the one line that changes
  const double expected = solve("BoomerAMG", before);
  return std::abs(solve("Kola", after) - expected) <= 1e-6 * expected ? 0 : 1;
}

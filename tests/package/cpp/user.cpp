#include <iostream>
#include <kola/kola.hpp>

#ifdef WITH_TEUCHOS
#include <kola/interop/teuchos.hpp>
#endif

int main(int argc, char** argv) {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  const kola::gallery::Problem problem = kola::gallery::make("poisson:10");
  const kola::SparseMatrix<double> A(problem.rows, problem.rows, problem.offsets, problem.columns, problem.values);
  kola::Vector<double> expected(A.domain());
  Kokkos::deep_copy(expected.view(), 2.0);  // this program's Kokkos and Kola's are one
  kola::Vector<double> b(A.range());
  A.vmult(b, expected);

  kola::Options options;
#ifdef WITH_TEUCHOS
  options = kola::options_from(Teuchos::ParameterList().set("solver", "gmres"));
#endif
  kola::Vector<double> x(A.domain());
  std::cout << kola::solve(A, x, b, options);
  x -= expected;
  return x.linfty_norm() < 1e-6 && b.l2_norm() > 0 ? 0 : 1;
}

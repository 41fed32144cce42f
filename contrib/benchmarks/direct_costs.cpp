// Sets the forecast of a direct solve beside what it takes, and Kola's ordering beside that of METIS. The rates in
// source/direct/cost.cpp are fitted to this table, for the systems that contrib/zoo keeps.
//
//   kola_direct_costs FILE.mtx...
#include <cstdio>
#include <kola/kola.hpp>

#include "base/stopwatch.hpp"
#include "base/work.hpp"
#include "direct/factorization.hpp"
#include "direct/forecast.hpp"
#include "metis_order.hpp"
#include "sparse/input/coordinates.hpp"

namespace kola::benchmark {
namespace {

using namespace detail;

/// In ms.
template <class Task>
double time_for(const Context& context, const Task& task) {
  const Stopwatch stopwatch;
  task();
  context.fence();
  return 1000 * stopwatch.seconds();
}

void print_orderings(const Context& context, const Graph& pattern) {
  Dissection own;
  const double time = time_for(context, [&] { own = dissect(context, pattern); });
  const std::optional<GraphArrays> symmetrized = symmetrize(context, pattern);
  const HostGraph graph = to_host(context, symmetrized ? symmetrized->graph() : pattern);
  const FactorSize by_kola = count_cholesky(graph, download(context, own.rows.data(), own.rows.size()));
  const FactorSize by_metis = count_cholesky(graph, order_by_metis(graph));
  std::printf(" | %6.0f %5.2f %5.2f", time, by_kola.entries / by_metis.entries,
              by_kola.operations / by_metis.operations);
}

template <class Scalar>
void print_costs(const SparseMatrix<Scalar>& A) {
  const Context& context = A.context();
  if (on_gpu) static_cast<void>(PreconditionLU<Scalar>(SparseMatrix<Scalar>(A)));  // which loads the kernels
  Matrix<Scalar>& matrix = *A.storage();
  Vector<Scalar> x(A.range()), b(A.range());
  b = 1;
  double forecast = 0;
  const double to_forecast =
      time_for(context, [&] { forecast = 1000 * forecast_direct_work(matrix) / work_in_a_second; });
  const auto factors = make_factorization(direct_library(matrix), matrix);
  const double with_analysis = time_for(context, [&] { factors->factorize(matrix); });
  const double without = time_for(context, [&] { factors->factorize(matrix); });
  const double to_solve = time_for(context, [&] { factors->solve(x.data(), b.data(), 1); });
  std::printf("%8.3g %8.3g | %8.3g %8.3g | %6.0f %6.0f %6.0f %6.1f | %6.0f", static_cast<double>(A.m()),
              static_cast<double>(matrix.entries()), factors->size().entries, factors->size().operations, to_forecast,
              with_analysis - without, without, to_solve, forecast);
  print_orderings(context, matrix.rows().graph);
}

void print_costs(const CoordinateMatrix& file) {
  if (file.m != file.n || file.m == 0) throw InputError("the matrix must be square, and have rows.");
  if (const auto* values = std::get_if<std::vector<double>>(&file.values))
    return print_costs(SparseMatrix<double>::from_coo(file.m, file.n, file.rows, file.columns, *values));
#if KOLA_WITH_COMPLEX
  const auto& values = std::get<std::vector<std::complex<double>>>(file.values);
  print_costs(SparseMatrix<Complex>::from_coo(file.m, file.n, file.rows, file.columns,
                                              std::vector<Complex>(values.begin(), values.end())));
#endif
}

}  // namespace
}  // namespace kola::benchmark

int main(int argc, char** argv) try {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  std::puts(
      "rows, entries | factors' entries, operations | ms to forecast, analyse, factorise, solve | forecast ms | "
      "ms to dissect, and its entries and operations over METIS's");
  for (int argument = 1; argument < argc; ++argument) {
    kola::benchmark::print_costs(kola::read_matrix(argv[argument]));
    std::printf(" | %s\n", argv[argument]);
  }
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "kola_direct_costs: %s\n", error.what());
  return 2;
}

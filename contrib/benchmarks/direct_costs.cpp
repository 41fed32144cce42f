// Sets the forecast of a direct solve beside what it takes. The rates in source/direct/cost.cpp are fitted to this
// table.
//
//   kola_direct_costs FILE.mtx...
#include <Eigen/SparseCore>
#include <cstdio>
#include <kola/base/error.hpp>
#include <kola/io/matrix_market.hpp>

#include "base/stopwatch.hpp"
#include "base/work.hpp"
#include "direct/host_solver.hpp"

namespace {

using namespace kola::detail;

template <class Work>
double seconds_for(const Work& work) {
  const Stopwatch stopwatch;
  work();
  return stopwatch.seconds();
}

template <class Value>
void print_costs(const kola::CoordinateMatrix& file, const std::vector<Value>& values) {
  using Rows = Eigen::SparseMatrix<Value, Eigen::RowMajor>;
  std::vector<Eigen::Triplet<Value>> triplets;
  triplets.reserve(values.size());
  for (std::size_t k = 0; k < values.size(); ++k) triplets.emplace_back(file.rows[k], file.columns[k], values[k]);
  Rows A(file.m, file.m);
  A.setFromTriplets(triplets.begin(), triplets.end());
  const HostGraph graph{{A.outerIndexPtr(), A.outerIndexPtr() + A.rows() + 1},
                        {A.innerIndexPtr(), A.innerIndexPtr() + A.nonZeros()}};

  const DirectLibrary library = direct_library({});
  const bool is_mumps = library == DirectLibrary::mumps;
  const bool is_symmetric = (A - Rows(A.transpose())).norm() <= 1e-14 * A.norm();
  const DirectCost cost(library, static_cast<double>(A.nonZeros()), 1);
  FactorSize forecast;
  const double to_forecast = seconds_for(
      [&] { forecast = cost.forecast(estimate_cholesky(graph, 1), is_symmetric, !std::is_same_v<Value, double>); });

  HostEntries<Value> entries{graph.rows(), is_mumps && is_symmetric, {}, {}, {}};
  for (const auto& entry : triplets) {
    if (entries.is_lower_triangle && entry.col() > entry.row()) continue;
    entries.rows.push_back(entry.row());
    entries.columns.push_back(entry.col());
    entries.values.push_back(entry.value());
  }
  const auto solver = is_mumps ? make_mumps<Value>({}) : make_eigen_lu<Value>({});
  const double with_analysis = seconds_for([&] { solver->factorize(entries); });
  const double without = seconds_for([&] { solver->factorize(entries); });
  std::printf("%8d %9.3g | %9.3g %9.3g | %9.3g %9.3g | %6.3f %6.2f %6.2f | %5.2f", graph.rows(),
              static_cast<double>(A.nonZeros()), forecast.entries, solver->size().entries, forecast.operations,
              solver->size().operations, to_forecast, with_analysis - without, without,
              (cost.analysis(forecast) + cost.factorization(forecast)) / work_in_a_second / with_analysis);
}

}  // namespace

int main(int argc, char** argv) try {
  std::puts(
      "rows, entries | factors' entries, forecast and true | operations, the same | seconds to forecast, analyse and "
      "factorise | forecast time over true");
  for (int argument = 1; argument < argc; ++argument) {
    const kola::CoordinateMatrix file = kola::read_matrix(argv[argument]);
    if (file.m != file.n || file.m == 0) throw kola::InputError("the matrix must be square, and have rows.");
    std::visit([&file](const auto& values) { print_costs(file, values); }, file.values);
    std::printf(" | %s\n", argv[argument]);
  }
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "kola_direct_costs: %s\n", error.what());
  return 2;
}

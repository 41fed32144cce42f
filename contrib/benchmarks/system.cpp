#include <cmath>
#include <filesystem>

#include "base/messages.hpp"
#include "benchmark.hpp"
#include "mesh.hpp"
#include "stored.hpp"

namespace kola::benchmark {
namespace {

gallery::Problem generate_share(const std::string& name, const Communicator& team) {
  return detail::made_collectively(team, [&] {
    const gallery::Part part{team.rank(), team.size()};
    if (std::filesystem::is_directory(name)) return stored_problem(name, part);
    return std::filesystem::path(name).extension() == ".msh" ? poisson_on_mesh(name, part) : gallery::make(name, part);
  });
}

std::vector<double> whole_copy(const Communicator& team, const std::vector<double>& own) {
  std::vector<double> whole;
  for (int rank = 0; rank < team.size(); ++rank) {
    std::vector<double> entries = own;
    detail::broadcast(team, rank, entries);
    whole.insert(whole.end(), entries.begin(), entries.end());
  }
  return whole;
}

}  // namespace

System::System(const std::string& name, const Communicator& ranks)
    : team(ranks),
      part(generate_share(name, team)),
      rows(static_cast<Index>(part.rhs.size())),
      symmetric(part.symmetric),
      all_entries(sum_on(team, static_cast<double>(part.values.size()))),
      has_coordinates(detail::on_any_rank(team, !part.coordinates.empty())),
      partition(Partition::from_owned_size(rows, Context(team))),
      offsets(upload("offsets", part.offsets)),
      columns(upload("columns", part.columns)),
      values(upload("values", part.values)),
      coordinates(upload("coordinates", part.coordinates)),
      rhs(partition, part.rhs) {}

SparseMatrix<double> System::wrap(const Partition& shares) const {
  SparseMatrix<double> matrix = SparseMatrix<double>::wrap(shares, shares, offsets, columns, values);
  if (has_coordinates) matrix.set_coordinates(coordinates, 3);
  return matrix;
}

double System::relative_residual(const Vector<double>& x, const Vector<double>& b) const {
  const std::vector<double> whole_x = whole_copy(team, x.to_host());
  const std::vector<double> own_b = b.to_host();
  double residual = 0;
  double reference = 0;
  for (Index row = 0; row < rows; ++row) {
    long double difference = own_b[row];
    for (Offset k = part.offsets[row]; k < part.offsets[row + 1]; ++k)
      difference -= static_cast<long double>(part.values[k]) * whole_x[part.columns[k]];
    residual += static_cast<double>(difference * difference);
    reference += own_b[row] * own_b[row];
  }
  residual = sum_on(team, residual);
  return std::sqrt(residual / sum_on(team, reference));
}

}  // namespace kola::benchmark

#include "stored.hpp"

#include <algorithm>
#include <numeric>

#include "cli/metis.hpp"
#include "host_system.hpp"

namespace kola::benchmark {
namespace {

const std::vector<double>& real_numbers(const HostValues& values) {
  if (const auto* numbers = std::get_if<std::vector<double>>(&values)) return *numbers;
  throw InputError("the benchmark takes real systems only.");
}

std::vector<int> owners_of_nodes(const cli::CompressedMatrix& matrix, int node_size, int ranks) {
  std::vector<int> owners = ranks > 1 ? cli::owners_by_metis(matrix, node_size, ranks) : std::vector<int>();
  const GlobalIndex nodes = matrix.m / node_size;
  for (auto node = static_cast<GlobalIndex>(owners.size()); node < nodes; ++node)
    owners.push_back(static_cast<int>(node * ranks / nodes));
  return owners;
}

}  // namespace

gallery::Problem stored_problem(const std::filesystem::path& folder, gallery::Part part) {
  const CoordinateMatrix file = read_matrix(folder / "A.mtx");
  if (file.m != file.n || real_numbers(file.values).empty()) throw InputError("A.mtx must be square, with entries.");
  const std::vector<double> rhs = real_numbers(read_vector(folder / "b.mtx", file.m));
  cli::CompressedMatrix matrix = cli::compress(file);
  gallery::Problem problem;
  problem.rows = file.m;
  problem.symmetric = equals_its_transpose(host_matrix<double>(file));
  problem.block_size = cli::node_block_size(matrix);
  const int size = problem.block_size;
  std::vector<HostValues> axes;
  if (size == 3 && exists(folder / "coordinates.mtx")) axes = read_vectors(folder / "coordinates.mtx", file.m);

  const std::vector<int> owners = owners_of_nodes(matrix, size, part.ranks);
  std::vector<Index> order(file.m);
  std::iota(order.begin(), order.end(), 0);
  std::stable_sort(order.begin(), order.end(), [&](Index a, Index b) { return owners[a / size] < owners[b / size]; });
  matrix = cli::reorder(matrix, order);
  const std::vector<double>& values = real_numbers(matrix.values);

  problem.offsets = {0};
  for (Index row = 0; row < file.m; ++row) {
    const int owner = owners[order[row] / size];
    problem.first_row += owner < part.rank ? 1 : 0;
    if (owner != part.rank) continue;
    const Offset begin = matrix.offsets[row], end = matrix.offsets[row + 1];
    problem.columns.insert(problem.columns.end(), matrix.columns.begin() + begin, matrix.columns.begin() + end);
    problem.values.insert(problem.values.end(), values.begin() + begin, values.begin() + end);
    problem.offsets.push_back(static_cast<Offset>(problem.values.size()));
    problem.rhs.push_back(rhs[order[row]]);
    if (row % size != 0) continue;
    for (const HostValues& axis : axes) problem.coordinates.push_back(real_numbers(axis)[order[row]]);
  }
  return problem;
}

}  // namespace kola::benchmark

#include "cli/system.hpp"

#include <algorithm>
#include <kola/base/error.hpp>
#include <kola/gallery/gallery.hpp>
#include <numeric>
#include <type_traits>
#include <utility>

#include "cli/first_rank.hpp"
#include "cli/progress.hpp"

namespace kola::cli {
namespace {

using RealValues = std::vector<double>;
using ComplexValues = std::vector<std::complex<double>>;

/// Memory grows with a matrix's dimensions, so a tiny file with a mistyped size could exhaust it. The limit is
/// arbitrary.
void check_plausible(const CoordinateMatrix& matrix, const std::string& file) {
  constexpr GlobalIndex most_empty_lines = 10'000'000;
  const auto entries = static_cast<GlobalIndex>(matrix.rows.size());
  if (std::max(matrix.m, matrix.n) > entries + most_empty_lines)
    throw FileError("", file, " declares a ", matrix.m, " x ", matrix.n, " matrix with only ", entries,
                    " entries. Check its size line.");
}

HostValues row_sums(const CoordinateMatrix& matrix) {
  return std::visit(
      [&](const auto& values) -> HostValues {
        std::decay_t<decltype(values)> sums(matrix.m);
        for (std::size_t k = 0; k < values.size(); ++k) sums[matrix.rows[k]] += values[k];
        return sums;
      },
      matrix.values);
}

CoordinateMatrix read_plausible_matrix(const std::string& file) {
  CoordinateMatrix matrix = read_matrix(file, Progress().of_reading("the matrix"));
  check_plausible(matrix, file);
  return matrix;
}

/// Gives the system the whole table that a flag names, if one does.
void read_tables(System& system, const Arguments& arguments, GlobalIndex rows) {
  if (!arguments.near_nullspace.empty()) system.near_nullspace = read_near_nullspace(arguments.near_nullspace, rows);
  if (!arguments.fields.empty()) system.fields = read_fields(arguments.fields, rows);
  if (!arguments.curl.empty()) system.curl = read_incidence(arguments.curl, "the curl", rows);
  if (!arguments.gradient.empty()) {
    system.gradient =
        read_incidence(arguments.gradient, "the gradient", arguments.curl.empty() ? rows : system.curl.entries.n);
    system.vertices = read_vertices(arguments.coordinates, system.gradient.entries.n);
  } else if (!arguments.coordinates.empty()) {
    system.coordinates = read_coordinates(arguments.coordinates, rows);
  }
}

System read_system(const Arguments& arguments) {
  CoordinateMatrix matrix = read_plausible_matrix(arguments.file);
  const GlobalIndex size = matrix.m;
  if (size != matrix.n)
    throw InputError("", arguments.file, " holds a ", size, " x ", matrix.n,
                     " matrix, and only a square one can be solved.");
  System system;
  system.rhs = arguments.rhs.empty() ? std::vector{row_sums(matrix)}
                                     : read_vectors(arguments.rhs, size, Progress().of_reading("b"));
  system.initial = arguments.initial.empty()
                       ? std::vector<HostValues>(system.rhs.size(), RealValues(size))
                       : read_vectors(arguments.initial, size, Progress().of_reading("the initial guess"));
  system.matrix = std::move(matrix);
  if (!arguments.mass.empty()) {
    system.mass = compress(read_plausible_matrix(arguments.mass));
    if (system.mass->m != size || system.mass->n != size)
      throw InputError("", arguments.mass, " holds a ", system.mass->m, " x ", system.mass->n, " matrix, but ",
                       arguments.file, " has ", size, " rows.");
  }
  read_tables(system, arguments, size);
  return system;
}

System generate_part(const std::string& name, const Communicator& ranks) {
  System system;
  detail::collectively(ranks, [&] {
    gallery::Problem part = gallery::make(name, {ranks.rank(), ranks.size()});
    const auto owned = static_cast<Index>(part.rhs.size());
    system.matrix = CompressedMatrix{
        part.rows, part.rows, owned, std::move(part.offsets), std::move(part.columns), std::move(part.values)};
    system.rhs.emplace_back(std::move(part.rhs));
    system.initial.emplace_back(RealValues(owned));
    system.coordinates = {3, part.block_size, std::move(part.coordinates)};
  });
  if (!detail::on_any_rank(ranks, !std::get<RealValues>(system.coordinates.values).empty())) system.coordinates = {};
  return system;
}

/// Where the ranks' rows start. Collective.
Starts starts_of_shares(const CompressedMatrix& rows, const Communicator& ranks) {
  const std::vector<GlobalIndex> sizes = detail::gather_numbers(ranks, rows.owned_rows());
  Starts starts(sizes.size() + 1);
  std::partial_sum(sizes.begin(), sizes.end(), starts.begin() + 1);
  return starts;
}

/// The entries of a file's vectors that go with this rank's rows.
std::vector<HostValues> read_part(const std::string& file, const char* what, const CompressedMatrix& rows,
                                  const Communicator& ranks) {
  std::vector<HostValues> vectors;
  on_first_rank(ranks, [&] { vectors = read_vectors(file, rows.m, Progress().of_reading(what)); });
  if (ranks.size() == 1) return vectors;
  vectors.resize(detail::gather_numbers(ranks, static_cast<GlobalIndex>(vectors.size())).front());
  const Starts starts = starts_of_shares(rows, ranks);
  for (HostValues& vector : vectors) vector = scatter(ranks, vector, starts);
  return vectors;
}

/// Gives this rank its part of the tables that flags name. Modes or coordinates replace a model problem's own.
void read_parts_of_tables(System& part, const Arguments& arguments, const Communicator& ranks) {
  const auto& rows = std::get<CompressedMatrix>(part.matrix);
  const Starts starts = starts_of_shares(rows, ranks);
  System whole;
  on_first_rank(ranks, [&] {
    read_tables(whole, arguments, rows.m);
    const int size = whole.coordinates.node_size;
    if (std::any_of(starts.begin(), starts.end(), [size](auto start) { return start % size != 0; }))
      throw InputError("", arguments.coordinates, " has nodes of ", size, " rows, which the ranks' shares of ",
                       arguments.problem, " would split. Write the problem with 'kola generate', and solve that file.");
  });
  part.near_nullspace = scatter(ranks, whole.near_nullspace, starts);
  part.fields = scatter(ranks, whole.fields, starts);
  if (!arguments.near_nullspace.empty() || !arguments.coordinates.empty())
    part.coordinates = scatter(ranks, whole.coordinates, starts);
}

/// Makes all values complex if any are, and compresses the matrix on several ranks.
System in_common_form(System system, const Communicator& ranks) {
  HostValues* const matrix_values = std::visit([](auto& matrix) { return &matrix.values; }, system.matrix);
  std::vector<HostValues*> arrays = {matrix_values, &system.near_nullspace.values, &system.gradient.entries.values,
                                     &system.curl.entries.values};
  for (std::vector<HostValues>* vectors : {&system.rhs, &system.initial})
    for (HostValues& vector : *vectors) arrays.push_back(&vector);
  if (system.mass) arrays.push_back(&system.mass->values);
  const auto holds_complex = [](const HostValues* values) { return std::holds_alternative<ComplexValues>(*values); };
  const bool complex = detail::on_any_rank(ranks, std::any_of(arrays.begin(), arrays.end(), holds_complex));
  detail::collectively(ranks, [&] {
    for (HostValues* values : arrays) {
      const auto* real = std::get_if<RealValues>(values);
      if (complex && real != nullptr) *values = ComplexValues(real->begin(), real->end());
    }
    const auto* entries = std::get_if<CoordinateMatrix>(&system.matrix);
    if (entries != nullptr && ranks.size() > 1) system.matrix = compress(*entries);
  });
  return system;
}

}  // namespace

bool System::is_complex() const {
  return std::visit([](const auto& host) { return std::holds_alternative<ComplexValues>(host.values); }, matrix);
}

System load_matrix(const Arguments& arguments, const Communicator& ranks) {
  if (arguments.file.empty()) return generate_part(arguments.problem, ranks);
  System system;
  on_first_rank(ranks, [&] { system.matrix = read_plausible_matrix(arguments.file); });
  return in_common_form(std::move(system), ranks);
}

System load_system(const Arguments& arguments, const Communicator& ranks) {
  System system;
  if (arguments.file.empty()) {
    if (!arguments.gradient.empty())
      throw UsageError("--gradient goes with a file, as no model problem has edge elements.");
    system = generate_part(arguments.problem, ranks);
    const auto& rows = std::get<CompressedMatrix>(system.matrix);
    if (!arguments.rhs.empty()) system.rhs = read_part(arguments.rhs, "b", rows, ranks);
    system.initial.resize(system.rhs.size(), RealValues(rows.owned_rows()));
    if (!arguments.initial.empty()) system.initial = read_part(arguments.initial, "the initial guess", rows, ranks);
    if (!arguments.near_nullspace.empty() || !arguments.coordinates.empty() || !arguments.fields.empty())
      read_parts_of_tables(system, arguments, ranks);
  } else {
    on_first_rank(ranks, [&] { system = read_system(arguments); });
  }
  on_first_rank(ranks, [&] {
    if (system.initial.size() != system.rhs.size())
      throw InputError("", arguments.initial, " holds ", system.initial.size(), " initial guesses, but there are ",
                       system.rhs.size(), " right-hand sides.");
  });
  return in_common_form(std::move(system), ranks);
}

}  // namespace kola::cli

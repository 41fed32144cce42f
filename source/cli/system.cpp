#include "cli/system.hpp"

#include <algorithm>
#include <kola/base/error.hpp>
#include <kola/gallery/gallery.hpp>
#include <type_traits>
#include <utility>

#include "cli/progress.hpp"

namespace kola::cli {
namespace {

using RealValues = std::vector<double>;
using ComplexValues = std::vector<std::complex<double>>;

/// Memory grows with a matrix's dimensions, so a mistyped one would fill it on the word of a tiny file.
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

void share_one_scalar(std::initializer_list<HostValues*> arrays) {
  const auto is_real = [](const HostValues* values) { return std::holds_alternative<RealValues>(*values); };
  if (std::all_of(arrays.begin(), arrays.end(), is_real)) return;
  for (HostValues* values : arrays)
    if (const auto* real = std::get_if<RealValues>(values)) *values = ComplexValues(real->begin(), real->end());
}

}  // namespace

bool System::is_complex() const {
  return std::visit([](const auto& host) { return std::holds_alternative<ComplexValues>(host.values); }, matrix);
}

System load_matrix(const Arguments& arguments) {
  if (arguments.file.empty()) {
    gallery::Problem problem = gallery::make(arguments.problem);
    CompressedMatrix matrix{problem.rows, std::move(problem.offsets), std::move(problem.columns),
                            std::move(problem.values)};
    return {std::move(matrix), std::move(problem.rhs), {}};
  }
  CoordinateMatrix matrix = read_matrix(arguments.file, Progress().of_reading("the matrix"));
  check_plausible(matrix, arguments.file);
  return {std::move(matrix), {}, {}};
}

System load_system(const Arguments& arguments) {
  System system = load_matrix(arguments);
  if (const auto* file = std::get_if<CoordinateMatrix>(&system.matrix)) {
    if (file->m != file->n)
      throw InputError("", arguments.file, " holds a ", file->m, " x ", file->n,
                       " matrix, and only a square one can be solved.");
    if (arguments.rhs.empty()) system.rhs = row_sums(*file);
  }

  const GlobalIndex size = std::visit([](const auto& matrix) { return matrix.m; }, system.matrix);
  if (!arguments.rhs.empty()) system.rhs = read_vector(arguments.rhs, size, Progress().of_reading("b"));
  system.initial = arguments.initial.empty()
                       ? RealValues(size)
                       : read_vector(arguments.initial, size, Progress().of_reading("the initial guess"));

  HostValues* const matrix_values = std::visit([](auto& matrix) { return &matrix.values; }, system.matrix);
  share_one_scalar({matrix_values, &system.rhs, &system.initial});
  return system;
}

}  // namespace kola::cli

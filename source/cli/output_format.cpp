#include "cli/output_format.hpp"

#include <kola/base/error.hpp>
#include <map>
#include <set>

#include "base/option_table.hpp"
#include "cli/plot.hpp"
#include "io/fields.hpp"
#include "io/output_file.hpp"
#include "io/table.hpp"

namespace kola::cli {
namespace {

/// In lower case, and without a final .gz.
std::string format_ending(const std::filesystem::path& path) {
  const std::filesystem::path name = detail::lower_case(path.filename().string());
  return (name.extension() == ".gz" ? name.stem() : name).extension().string();
}

bool is_svg(const std::filesystem::path& path) { return path.extension() == ".svg" || path.extension() == ".SVG"; }

bool names_other_format(const std::string& ending) {
  static const std::set<std::string> endings = {
      ".npy",     ".npz", ".pkl", ".pickle", ".mat", ".h5",  ".hdf",  ".hdf5", ".nc",   ".petsc",
      ".bin",     ".hb",  ".rb",  ".rua",    ".rsa", ".cua", ".csa",  ".xls",  ".xlsx", ".ods",
      ".json",    ".xml", ".yml", ".yaml",   ".vtk", ".vtu", ".xdmf", ".svg",  ".png",  ".pdf",
      ".parquet", ".zip", ".7z",  ".tar",    ".tgz", ".bz2", ".xz",   ".zst"};
  return endings.count(ending) > 0;
}

}  // namespace

void check_name_for_vectors(const std::filesystem::path& path) {
  if (const std::string ending = format_ending(path); names_other_format(ending))
    throw UsageError("", path.string(), ": Kola writes no ", ending,
                     " files. End the name in .mtx for Matrix Market, which scipy.io.mmread reads, or in .csv or .txt "
                     "for a column of numbers, which numpy.loadtxt, MATLAB and spreadsheets read.");
}

void check_name_for_matrix(const std::filesystem::path& path) {
  // Matrix Market is text, so .txt is allowed.
  const std::string ending = format_ending(path);
  if (ending == ".csv" || ending == ".tsv" || names_other_format(ending))
    throw UsageError("", path.string(), ": Kola writes no matrix as ", ending,
                     ". End the name in .mtx or .mtx.gz for Matrix Market, which scipy.io.mmread reads.");
}

void check_name_for_history(const std::filesystem::path& path) {
  if (!is_svg(path) && path.extension() != ".csv" && path.extension() != ".CSV")
    throw UsageError("--history takes a name that ends in .csv or .svg, not '", path.string(), "'.");
}

void write_history(const std::filesystem::path& path, const Report& report, const std::string& title) {
  detail::OutputFile file(path);
  if (is_svg(path)) {
    file.write(plot_convergence(report, title));
  } else {
    file.write("iteration,relative_residual\n");
    for (std::size_t i = 0; i < report.history.size(); ++i)
      file.write(std::to_string(i) + ',' + detail::format_number(report.history[i]) + '\n');
  }
  file.commit();
}

void write_vectors_as_named(const std::filesystem::path& path, const std::vector<HostValues>& columns) {
  static const std::map<std::string, char> separators = {{".csv", ','}, {".tsv", '\t'}, {".txt", ' '}};
  const auto separator = separators.find(format_ending(path));
  if (separator == separators.end()) return write_vectors(path, columns);
  detail::write_table(path, columns, separator->second);
}

}  // namespace kola::cli

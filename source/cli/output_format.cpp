#include "cli/output_format.hpp"

#include <kola/base/error.hpp>
#include <map>
#include <set>

#include "io/fields.hpp"
#include "io/table.hpp"

namespace kola::cli {
namespace {

/// In lower case, and without a final .gz.
std::string format_ending(const std::filesystem::path& path) {
  const std::filesystem::path name = detail::lower_case(path.filename().string());
  return (name.extension() == ".gz" ? name.stem() : name).extension().string();
}

bool promises_other_format(const std::string& ending) {
  static const std::set<std::string> endings = {
      ".npy",     ".npz", ".pkl", ".pickle", ".mat", ".h5",  ".hdf",  ".hdf5", ".nc",   ".petsc",
      ".bin",     ".hb",  ".rb",  ".rua",    ".rsa", ".cua", ".csa",  ".xls",  ".xlsx", ".ods",
      ".json",    ".xml", ".yml", ".yaml",   ".vtk", ".vtu", ".xdmf", ".svg",  ".png",  ".pdf",
      ".parquet", ".zip", ".7z",  ".tar",    ".tgz", ".bz2", ".xz",   ".zst"};
  return endings.count(ending) > 0;
}

}  // namespace

void check_name_for_vectors(const std::filesystem::path& path) {
  if (const std::string ending = format_ending(path); promises_other_format(ending))
    throw UsageError("", path.string(), ": Kola writes no ", ending,
                     " files. End the name in .mtx for Matrix Market, which scipy.io.mmread reads, or in .csv or .txt "
                     "for a column of numbers, which numpy.loadtxt, MATLAB and spreadsheets read.");
}

void check_name_for_matrix(const std::filesystem::path& path) {
  // Matrix Market is text, so .txt is no false promise.
  const std::string ending = format_ending(path);
  if (ending == ".csv" || ending == ".tsv" || promises_other_format(ending))
    throw UsageError("", path.string(), ": Kola writes no matrix as ", ending,
                     ". End the name in .mtx or .mtx.gz for Matrix Market, which scipy.io.mmread reads.");
}

void write_vectors_as_named(const std::filesystem::path& path, const std::vector<HostValues>& columns) {
  static const std::map<std::string, char> separators = {{".csv", ','}, {".tsv", '\t'}, {".txt", ' '}};
  const auto separator = separators.find(format_ending(path));
  if (separator == separators.end()) return write_vectors(path, columns);
  detail::write_table(path, columns, separator->second);
}

}  // namespace kola::cli

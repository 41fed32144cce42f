#include "io/other_formats.hpp"

#include <regex>

#include "io/fields.hpp"

namespace kola::detail {
namespace {

using namespace std::string_view_literals;

bool has_at(std::string_view text, std::size_t place, std::string_view wanted) {
  return place <= text.size() && text.substr(place, wanted.size()) == wanted;
}

std::string shell_word(const std::filesystem::path& path) {
  std::string word = "'";
  for (const char letter : path.string()) word += letter == '\'' ? "'\\''" : std::string(1, letter);
  return word + "'";
}

/// A command that runs `statements` with the file's name as f.
std::string with_python(const std::string& statements, const std::string& file) {
  constexpr const char* imports = "import sys, numpy as np, scipy.io as io, scipy.sparse as sp";
  return join("Convert it with: python3 -c \"", imports, "; f = sys.argv[1]; ", statements, "\" ", file);
}

std::string saving(const std::string& array) { return "io.mmwrite(f + '.mtx', " + array + ")"; }

/// By the name of the first member.
OtherFormat zip_format(std::string_view start, const std::string& file) {
  constexpr std::size_t name_length = 26, name = 30;  // offsets in a zip file's local header
  const std::string_view member =
      start.size() > name ? start.substr(name, static_cast<unsigned char>(start[name_length])) : "";
  for (const char* sparse : {"indices.npy", "row.npy", "coords.npy", "offsets.npy"})
    if (member == sparse) return {"a SciPy .npz matrix", with_python(saving("sp.load_npz(f)"), file)};
  if (member.find(".npy") != std::string_view::npos)
    return {"a NumPy .npz archive",
            with_python("[io.mmwrite(f + '.' + k + '.mtx', a.reshape(len(a), -1)) for k, a in np.load(f).items() if "
                        "a.ndim]",
                        file)};
  for (const char* office : {"[Content_Types]", "_rels/", "docProps/", "xl/", "mimetype"})
    if (has_at(member, 0, office)) return {"a spreadsheet (.xlsx or .ods)", "Save the sheet as CSV."};
  return {"a zip archive", "Unpack it with: unzip " + file};
}

/// A big-endian class number, the sizes, and for a matrix the rows' lengths and the columns; then the values.
std::optional<OtherFormat> petsc_format(std::string_view start, const std::string& file) {
  const int width = has_at(start, 0, "\0\0\0\0"sv) ? 8 : 4;
  const std::string integers = join("np.fromfile(f, '>i", width, "', ");
  if (has_at(start, width - 4, "\0\x12\x7B\x4E"sv))
    return OtherFormat{"a PETSc binary vector",
                       "Its values must be real doubles. " +
                           with_python(saving(join("np.fromfile(f, '>f8', ", integers, "2)[1], offset=", 2 * width,
                                                   ").astype(float)[:, None]")),
                                       file)};
  if (!has_at(start, width - 4, "\0\x12\x7B\x50"sv)) return std::nullopt;
  return OtherFormat{
      "a PETSc binary matrix",
      "Its values must be real doubles. " +
          with_python(
              join("_, m, n, z = ", integers, "4).tolist(); k = ", integers,
                   "4 + m + z).astype(int); v = np.fromfile(f, '>f8', z, offset=", width, " * len(k)).astype(float); ",
                   saving("sp.coo_matrix((v, (np.repeat(range(m), k[4:4 + m]), k[4 + m:])), (m, n))")),
              file)};
}

/// A title, the counts of lines, the type with the sizes, and Fortran formats. scipy.io.hb_read would take only
/// unsymmetric matrices without right-hand sides, so the command cuts the fields itself. Fortran may write
/// an exponent as D+08, E 08 or +008.
std::optional<OtherFormat> harwell_boeing_format(std::string_view start, const std::string& file) {
  static const std::regex header(R"(.*\r?\n[ \d]+\r?\n([rcpi][suhzr][ae]) [ \d]+\r?\n *\()", std::regex::icase);
  const std::string first_lines(start.substr(0, 400));
  std::smatch match;
  if (!std::regex_search(first_lines, match, header, std::regex_constants::match_continuous)) return std::nullopt;
  const std::string name = "a Harwell-Boeing or Rutherford-Boeing matrix";
  const std::string type = lower_case(match.str(1));
  if (type != "rua" && type != "rra" && type != "rsa")
    return OtherFormat{name, "Download it as Matrix Market, which the SuiteSparse and NIST collections also offer."};
  return OtherFormat{
      name,
      with_python(R"(import re; t = open(f).read().upper().splitlines(); c = [*map(int, t[1].split()), 0]; )"
                  R"(w = re.findall('I([0-9]+)', t[3]); d = t[4 + (c[4] > 0):]; )"
                  R"(g = lambda d, w: [int(l[p:p + w]) - 1 for l in d for p in range(0, len(l.rstrip()), w)]; )"
                  R"(v = ' '.join(d[c[1] + c[2]:c[0] - c[4]]).replace('D', 'E').replace('E ', 'E+') + ' '; )"
                  R"(v = re.findall('-?[0-9.]+(?:E.[0-9]+)?', re.sub('(?<=[0-9])(?=[-+][0-9]{3}[ -])', 'E', v)); )"
                  R"(a = sp.csc_matrix((np.array(v, float), )"
                  R"(g(d[c[1]:c[1] + c[2]], int(w[1])), g(d[:c[1]], int(w[0]))), [*map(int, t[2].split()[1:3])]); )" +
                      saving(type == "rsa" ? "a + a.T - sp.diags(a.diagonal())" : "a"),
                  file)};
}

}  // namespace

std::optional<OtherFormat> other_format(std::string_view start, const std::filesystem::path& path) {
  const std::string file = shell_word(path);
  const auto begins = [start](std::string_view signature) { return has_at(start, 0, signature); };
  if (begins("\x93NUMPY"))
    return OtherFormat{"a NumPy .npy array", with_python("a = np.load(f); " + saving("a.reshape(len(a), -1)"), file)};
  if (begins("PK\3\4")) return zip_format(start, file);
  if (begins("MATLAB 7.3"))
    return OtherFormat{"a MATLAB .mat file of version 7.3",
                       "Save it again with save(..., '-v7'), which SciPy can convert."};
  if (begins("MATLAB 5.0"))
    return OtherFormat{
        "a MATLAB .mat file",
        with_python("d = io.loadmat(f, simplify_cells=True); [io.mmwrite(f + '.' + k + '.mtx', a if a.ndim > 1 "
                    "else a[:, None]) for k, a in d.get('Problem', d).items() if getattr(a, 'ndim', 0) and "
                    "a.dtype.kind in 'iufc']",
                    file)};
  if (begins("\x89HDF"))
    return OtherFormat{
        "an HDF5 file",
        "Put the data set's path for NAME. " +
            with_python("import h5py; a = h5py.File(f)['NAME'][()]; " + saving("a.reshape(len(a), -1)"), file)};
  if (begins("\xD0\xCF\x11\xE0")) return OtherFormat{"a spreadsheet (.xls)", "Save the sheet as CSV."};
  if (begins("BZh")) return OtherFormat{"a bzip2 file", "Unpack it with: bunzip2 -k " + file};
  if (begins("\3757zXZ")) return OtherFormat{"an xz file", "Unpack it with: unxz -k " + file};
  if (begins("\x28\xB5\x2F\xFD")) return OtherFormat{"a Zstandard file", "Unpack it with: unzstd " + file};
  if (begins("\xFF\xFE") || begins("\xFE\xFF"))
    return OtherFormat{"UTF-16 text", "Save it as UTF-8, or convert it with: iconv -f UTF-16 -t UTF-8 " + file + " > " +
                                          file + ".txt"};
  if (auto petsc = petsc_format(start, file)) return petsc;
  if (start.substr(0, 512).find('\0') == std::string_view::npos) return harwell_boeing_format(start, file);
  if (has_at(start, /*place=*/257, "ustar")) return OtherFormat{"a tar archive", "Unpack it with: tar xf " + file};
  return OtherFormat{"binary data, or text that is not UTF-8",
                     "Save it as Matrix Market, as scipy.io.mmwrite does, or a vector as a column of numbers."};
}

OtherFormat matrix_table_format(bool has_triplets, char separator, std::int64_t skipped_lines,
                                const std::filesystem::path& path) {
  const std::string delimiter = separator == ',' || separator == ';' ? join(", delimiter='", separator, "'") : "";
  const std::string load =
      join("t = np.loadtxt(f, ndmin=2, encoding='utf-8-sig', skiprows=", skipped_lines, delimiter, "); ");
  if (!has_triplets)
    return {"a dense table of numbers", with_python(load + saving("sp.coo_matrix(t)"), shell_word(path))};
  return {
      "a table of triplets (row, column, value)",
      "(If its first row gives the sizes, it lacks only '%%MatrixMarket matrix coordinate real general'.) " +
          with_python(load + "k = t[:, :2].T.astype(int); k -= k.min() > 0; " + saving("sp.coo_matrix((t[:, 2], k))"),
                      shell_word(path))};
}

}  // namespace kola::detail

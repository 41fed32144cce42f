// Matrix Market files, plain or gzipped. Vectors are also read from tables of numbers, such as CSV, but what is written
// is Matrix Market under any name. Nothing here needs Kokkos or depends on the process's locale.
#pragma once

#include <complex>
#include <filesystem>
#include <functional>
#include <kola/base/index.hpp>
#include <optional>
#include <variant>
#include <vector>

namespace kola {

/// Numbers on the host: complex if their file says so, otherwise real.
using HostValues = std::variant<std::vector<double>, std::vector<std::complex<double>>>;

/// A whole m×n matrix as zero-based entries, for SparseMatrix::from_coo, which sums the duplicates.
struct CoordinateMatrix {
  GlobalIndex m = 0;
  GlobalIndex n = 0;
  std::vector<Index> rows;
  std::vector<Index> columns;
  HostValues values;
};

/// Hears what fraction of a file's entries has been read, every 65,536 entries. It may throw.
using ReadProgress = std::function<void(double fraction)>;

/// Reads a matrix, and mirrors a stored triangle. A pattern's entries are 1; an array's zeros are left out.
/// @throws FileError, which names the file, the line and the cause.
CoordinateMatrix read_matrix(const std::filesystem::path& path, const ReadProgress& progress = {});

/// Reads a `vector` object, or a matrix or table of one column or one row. Duplicates are summed.
/// @throws FileError as read_matrix does, and if `size` is given and the file's differs.
HostValues read_vector(const std::filesystem::path& path, std::optional<GlobalIndex> size = {},
                       const ReadProgress& progress = {});

/// Reads the columns of a matrix or table of `size` rows, up to 1000, or one vector of that size in any form.
/// @throws FileError as read_vector does.
std::vector<HostValues> read_vectors(const std::filesystem::path& path, GlobalIndex size,
                                     const ReadProgress& progress = {});

/// Writes zero-based compressed rows of `n` columns, with the fewest digits that read back exactly, and
/// gzipped if the name ends in .gz. `Value` is `double` or `std::complex<double>`.
/// @throws InputError if the arrays form no matrix of finite values; FileError. An existing file then stays whole.
template <class Value>
void write_matrix(const std::filesystem::path& path, GlobalIndex n, const std::vector<Offset>& offsets,
                  const std::vector<Index>& columns, const std::vector<Value>& values);

/// Writes an array of one column, in the manner of write_matrix.
template <class Value>
void write_vector(const std::filesystem::path& path, const std::vector<Value>& values);

/// Writes an array with these columns, which have one size and one scalar, in the manner of write_matrix.
void write_vectors(const std::filesystem::path& path, const std::vector<HostValues>& columns);

}  // namespace kola

#include <gmock/gmock.h>

#include <kola/base/error.hpp>
#include <kola/io/matrix_market.hpp>

#include "io/scratch_folder.hpp"

namespace kola {
namespace {

using namespace std::string_literals;

auto refusal_with(const std::string& format, const std::string& advice) {
  using namespace testing;
  return ThrowsMessage<FileError>(AllOf(HasSubstr(format), HasSubstr(advice), Not(HasSubstr("\n"))));
}

std::string zip_that_starts_with(const std::string& member) {
  return "PK\3\4" + std::string(22, '\0') + static_cast<char>(member.size()) + std::string(3, '\0') + member + "data";
}

TEST(FileFormats, AreNamedWithAWayToConvertThem) {
  const test::ScratchFolder folder;
  const std::string counts = "A title\n  3  1  1  1  0\n", sizes = "   2  2  2  0\n(3I2) (2I2) (2E9.2)\n";
  for (const auto& [content, format, advice] : std::vector<std::tuple<std::string, std::string, std::string>>{
           {"\x93NUMPY\1\0"s, "NumPy .npy", "np.load(f)"},
           {zip_that_starts_with("indices.npy"), "SciPy .npz", "load_npz"},
           {zip_that_starts_with("b.npy"), "NumPy .npz", "np.load(f).items()"},
           {zip_that_starts_with("[Content_Types].xml"), ".xlsx", "CSV"},
           {zip_that_starts_with("a.mtx"), "zip archive", "unzip"},
           {"PK\3\4", "zip archive", "unzip"},
           {"MATLAB 5.0 MAT-file", "MATLAB .mat", "loadmat"},
           {"MATLAB 7.3 MAT-file", "version 7.3", "-v7"},
           {"\x89HDF\r\n\x1A\n", "HDF5", "h5py"},
           {"\0\x12\x7B\x50"s, "PETSc binary matrix", "'>i4'"},
           {"\0\0\0\0\0\x12\x7B\x4E"s, "PETSc binary vector", "'>i8'"},
           {counts + "RUA" += sizes, "Harwell-Boeing", "mmwrite(f + '.mtx', a)"},
           {counts + "rsa" += sizes, "Rutherford-Boeing", "a + a.T"},
           {"BZh9", "bzip2", "bunzip2"},
           {std::string(257, '\0') + "ustar", "tar archive", "tar xf"},
           {"\xFF\xFE%\0%\0"s, "UTF-16", "iconv"},
           {"\0\0\0\0\0\0\xF0\x3F"s, "binary data", "mmwrite"},
       }) {
    const std::string file = folder.add("a", content);
    EXPECT_THAT([&] { read_matrix(file); }, refusal_with(format, advice));
    EXPECT_THAT([&] { read_vectors(file, 3); }, refusal_with(format, advice));
  }
}

TEST(FileFormats, ATableIsNoMatrix) {
  const test::ScratchFolder folder;
  EXPECT_THAT([&] { read_matrix(folder.add("a", "row,column,value\n0,0,1.5\n")); },
              refusal_with("triplets", "skiprows=1, delimiter=','"));
  EXPECT_THAT([&] { read_matrix(folder.add("it's", "2 -1\n-1 2\n")); }, refusal_with("dense table", "it'\\''s'"));
  EXPECT_THAT([&] { read_matrix(folder.add("a", "2 1 0\n1 2 1\n0 1 2\n")); }, refusal_with("triplets", "dense 3 x 3"));
  EXPECT_THAT([&] { read_matrix(folder.add("a", "Dear reader,\n")); }, refusal_with("'Dear reader,'", "banner"));
}

TEST(FileFormats, DoNotDependOnTheName) {
  const test::ScratchFolder folder;
  const std::vector<double> values = {1, 2};
  write_vector(folder / "x.csv", values);
  EXPECT_THAT(test::content_of(folder / "x.csv"), testing::StartsWith("%%MatrixMarket"));
  EXPECT_EQ(read_vector(folder / "x.csv"), HostValues(values));
  EXPECT_EQ(read_vector(folder.add("x.mtx", "1\n2\n")), HostValues(values));
}

}  // namespace
}  // namespace kola

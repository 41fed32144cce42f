#include <gmock/gmock.h>

#include <kola/base/error.hpp>
#include <kola/io/matrix_market.hpp>
#include <locale>

#include "io/scratch_folder.hpp"

namespace kola {
namespace {

using namespace std::complex_literals;
using testing::AllOf;
using testing::HasSubstr;
using testing::ThrowsMessage;
using Dense = std::vector<std::vector<std::complex<double>>>;

/// `rest` runs from the banner's format on.
std::string matrix(const std::string& rest) { return "%%MatrixMarket matrix " + rest; }

class Reading : public testing::Test {
 protected:
  Dense dense(const std::string& content) const {
    const CoordinateMatrix read = read_matrix(folder.add("a.mtx", content));
    Dense sums(read.m, Dense::value_type(read.n));
    std::visit(
        [&](const auto& values) {
          for (std::size_t k = 0; k < values.size(); ++k) sums.at(read.rows[k]).at(read.columns[k]) += values[k];
        },
        read.values);
    return sums;
  }

  void expect_refusal(const std::string& content, int line, const std::string& cause) const {
    EXPECT_THAT([&] { dense(content); }, ThrowsMessage<FileError>(AllOf(
                                             HasSubstr("a.mtx, line " + std::to_string(line) + ":"), HasSubstr(cause))))
        << content.substr(0, 200);
  }

  test::ScratchFolder folder;
};

TEST_F(Reading, UntidyTextEqualsTheCleanFile) {
  for (const char* content : {
           "%%MatrixMarket matrix coordinate real general\n2 2 2\n1 1 0.5\n2 1 -0.001\n",
           "%%MatrixMarket matrix coordinate real general\r\n\r\n2 2 2\r\n1 1 0.5\r\n2 1 -0.001\r\n\r\n",
           "%%MatrixMarket matrix coordinate real general\r% a\r\r2 2 2\r1 1 0.5\r\n2 1 -0.001\r",
           "%%MatrixMarket matrix coordinate real general\r\n2 2 2\r\n1\r\t1\r\t0.5\r\n2\r\t1\r\t-0.001\r\n",
           "\xEF\xBB\xBF%%matrixmarket MATRIX Coordinate REAL General\n2 2 2\n1 1 .5\n2 1 -1E-3",
           "\n  %MatrixMarket\tmatrix coordinate double general \n % a\n\n 2\t2 2\n\t1  1 +.5 \n% b\n2 1 -1D-3 % c\n",
           "%%MatrixMarket matrix coordinate real general\n2 2 2\n+1 01 5.d-1\n2.0 1.000e+00 -1e-03\n",
       })
    EXPECT_EQ(dense(content), (Dense{{0.5, 0}, {-0.001, 0}})) << content;
}

TEST_F(Reading, CountsLinesThatEndInCarriageReturnsAcrossBlocks) {
  // With three lengths of padding, a block ends once at each byte of a line.
  for (const char* padding : {"", " ", "  "})
    for (const char* line : {"11\r", "1\r\n"}) {
      std::string content = matrix("array real general\r400001 1\r") + padding;
      for (int row = 0; row < 400'000; ++row) content += line;
      expect_refusal(content + "last\r", 400'003, "'last'");
    }
}

TEST_F(Reading, IgnoresALocaleWithDecimalCommas) {
  struct Commas : std::numpunct<char> {
    char do_decimal_point() const override { return ','; }
  };
  const std::locale previous = std::locale::global(std::locale(std::locale::classic(), new Commas));
  EXPECT_EQ(dense(matrix("array real general\n1 1\n1.5\n")), (Dense{{1.5}}));
  std::locale::global(previous);
}

TEST_F(Reading, RoundsLongAndTinyNumbersCorrectly) {
  EXPECT_EQ(dense(matrix("array real general\n1 4\n123456789012345678901\n-999999999999999\n5e-324\n1e-400\n")),
            (Dense{{123456789012345678901.0, -999999999999999.0, 5e-324, 0}}));
}

TEST_F(Reading, MirrorsEitherTriangle) {
  EXPECT_EQ(dense(matrix("coordinate integer symmetric\n2 2 2\n1 1 3\n2 1 4\n")), (Dense{{3, 4}, {4, 0}}));
  EXPECT_EQ(dense(matrix("coordinate integer symmetric\n2 2 2\n1 1 3\n1 2 4\n")), (Dense{{3, 4}, {4, 0}}));
  EXPECT_EQ(dense(matrix("coordinate pattern symmetric\n2 2 1\n2 1\n")), (Dense{{0, 1}, {1, 0}}));
  EXPECT_EQ(dense(matrix("coordinate real skew-symmetric\n2 2 1\n2 1 4\n")), (Dense{{0, -4}, {4, 0}}));
  EXPECT_EQ(dense(matrix("coordinate complex symmetric\n2 2 1\n2 1 1 2\n")), (Dense{{0, 1. + 2i}, {1. + 2i, 0}}));
  EXPECT_EQ(dense(matrix("coordinate complex hermitian\n2 2 1\n2 1 1 2\n")), (Dense{{0, 1. - 2i}, {1. + 2i, 0}}));
}

TEST_F(Reading, FillsArraysColumnByColumn) {
  EXPECT_EQ(dense(matrix("array real general\n2 3\n1\n2\n3\n4\n5\n6\n")), (Dense{{1, 3, 5}, {2, 4, 6}}));
  EXPECT_EQ(dense(matrix("array real symmetric\n2 2\n1\n2\n3\n")), (Dense{{1, 2}, {2, 3}}));
  EXPECT_EQ(dense(matrix("array real skew-symmetric\n3 3\n1\n2\n3\n")), (Dense{{0, -1, -2}, {1, 0, -3}, {2, 3, 0}}));
}

TEST_F(Reading, KeepsDuplicatesAndStoredZeros) {
  const CoordinateMatrix read =
      read_matrix(folder.add("a", matrix("coordinate real general\n2 2 3\n2 1 1\n2 1 2\n1 2 0")));
  EXPECT_EQ(read.rows, (std::vector<Index>{1, 1, 0}));
  EXPECT_EQ(read.values, HostValues(std::vector<double>{1, 2, 0}));
}

TEST_F(Reading, RefusesABadEntryByLineAndCause) {
  for (const auto& [entry, cause] : std::vector<std::pair<std::string, std::string>>{
           {"0 1 1", "counts from 1"},
           {"3 1 1", "row index is 3, outside 1 to 2"},
           {"1 -1 1", "column index is -1"},
           {"1 99999999999999999999 1", "too large"},
           {"1.5 1 1", "not a whole number"},
           {"1 1 1,5", "'1,5', which is not a number"},
           {"1 1 one", "'one'"},
           {"1 1 -", "'-'"},
           {"1 1 \x1b", "'\\x1B'"},
           {"1 1 NaN", "not finite"},
           {"1 1 -inf", "not finite"},
           {"1 1 1e999", "range of a double"},
           {"1 1", "ends before the value"},
           {"1 1 1 2", "more fields"},
       })
    expect_refusal(matrix("coordinate real general\n% comment\n2 2 1\n" + entry + "\n"), 4, cause);
}

TEST_F(Reading, RefusesABadHeader) {
  expect_refusal("", 1, "empty");
  expect_refusal("1 1 1\n1 1 1\n", 1, "banner");
  expect_refusal("%%MatirxMarket matrix array real general\n1 1\n1\n", 1, "begins with '%%Matirx");
  expect_refusal(std::string(2'000'000, 'x'), 1, "megabyte");
  expect_refusal(matrix("coordinate real\n1 1 0\n"), 1, "symmetry is missing");
  expect_refusal(matrix("coordinate rael general\n1 1 0\n"), 1, "'rael'");
  expect_refusal(matrix("array pattern general\n1 1\n"), 1, "pattern");
  expect_refusal(matrix("coordinate real general\n"), 1, "size line");
  expect_refusal(matrix("coordinate real general\n-1 1 0\n"), 2, "negative");
  expect_refusal(matrix("array real general\n1 1 1\n1\n"), 2, "more fields");
  expect_refusal(matrix("coordinate real symmetric\n2 3 0\n"), 2, "square");
}

TEST_F(Reading, RefusesAWrongCountOfEntries) {
  expect_refusal(matrix("coordinate real general\n2 2 2\n1 1 1\n"), 3, "after 1 of the 2 entries");
  expect_refusal(matrix("coordinate real general\n2 2 1\n1 1 1\n2 2 1\n"), 4, "past the 1 entries");
}

TEST_F(Reading, RefusesHugeClaimsWithoutAllocatingThem) {
  expect_refusal(matrix("coordinate complex general\n9 9 2000000000\n1 1 1 0\n"), 3, "of the 2000000000 entries");
  expect_refusal(matrix("coordinate real general\n3000000000 1 1\n1 1 1\n"), 2, "at most 2147483646");
  if (KOLA_WIDE_OFFSETS == 0) {
    expect_refusal(matrix("coordinate real general\n9 9 3000000000\n1 1 1\n"), 2, "KOLA_WIDE_OFFSETS");
    expect_refusal(matrix("coordinate real symmetric\n9 9 2000000000\n1 1 1\n"), 2, "KOLA_WIDE_OFFSETS");
  }
}

TEST_F(Reading, RefusesEntriesThatContradictTheSymmetry) {
  expect_refusal(matrix("coordinate real symmetric\n2 2 2\n2 1 5\n1 2 5\n"), 4, "the one on line 3");
  expect_refusal(matrix("coordinate real skew-symmetric\n2 2 1\n1 1 5\n"), 3, "diagonal");
  expect_refusal(matrix("coordinate complex hermitian\n2 2 1\n1 1 5 1\n"), 3, "diagonal");
}

TEST_F(Reading, RefusesACutOffOrDamagedGzipStream) {
  write_vector(folder / "b.gz", std::vector<double>(1000, 0.25));
  std::string bytes = test::content_of(folder / "b.gz");
  for (const std::size_t kept : {bytes.size() / 2, bytes.size() - 1})
    EXPECT_THAT([&] { dense(bytes.substr(0, kept)); }, ThrowsMessage<FileError>(HasSubstr("cut off")));
  bytes[bytes.size() - 6] ^= 1;  // within the checksum
  EXPECT_THAT([&] { dense(bytes); }, ThrowsMessage<FileError>(HasSubstr("damaged")));
}

TEST_F(Reading, NamesAFileThatCannotBeOpened) {
  EXPECT_THAT([&] { read_matrix(folder / "absent"); }, ThrowsMessage<FileError>(HasSubstr("absent: No such file")));
  EXPECT_THAT([&] { read_matrix(folder.path()); }, ThrowsMessage<FileError>(HasSubstr("Is a directory")));
}

TEST_F(Reading, TakesAVectorInEveryForm) {
  for (const char* content : {
           "%%MatrixMarket matrix array real general\n4 1\n1\n0\n3\n0\n",
           "%%MatrixMarket matrix array integer general\n1 4\n1\n0\n3\n0\n",
           "%%MatrixMarket matrix coordinate real general\n4 1 3\n3 1 2\n1 1 1\n3 1 1\n",
           "%%MatrixMarket matrix coordinate real general\n1 4 2\n1 3 3\n1 1 1\n",
           "%%MatrixMarket vector coordinate real general\n4 2\n1 1\n3 3\n",
           "%%MatrixMarket vector array real\n4\n1\n0\n3\n0\n",
       })
    EXPECT_EQ(read_vector(folder.add("b", content), 4), HostValues(std::vector<double>{1, 0, 3, 0})) << content;
}

TEST_F(Reading, RefusesAVectorOfTheWrongShape) {
  EXPECT_THAT([&] { read_vector(folder.add("b", matrix("coordinate real general\n2 3 0\n"))); },
              ThrowsMessage<FileError>(HasSubstr("2 x 3")));
  EXPECT_THAT([&] { read_vector(folder.add("b", matrix("coordinate real general\n2000000000 1 0\n")), 4); },
              ThrowsMessage<FileError>(HasSubstr("where 4 are needed")));
}

TEST_F(Reading, CrossesBlocksAndReportsRisingProgress) {
  std::vector<double> values(150'000);
  for (std::size_t i = 0; i < values.size(); ++i) values[i] = 1.0 / static_cast<double>(i + 1);
  write_vector(folder / "b", values);
  std::vector<double> fractions;
  EXPECT_TRUE(read_vector(folder / "b", {}, [&](double f) { fractions.push_back(f); }) == HostValues(values));
  EXPECT_EQ(fractions, (std::vector<double>{0, 65536 / 150e3, 131072 / 150e3}));
}

}  // namespace
}  // namespace kola

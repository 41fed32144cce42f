#include "io/table.hpp"

#include <gmock/gmock.h>

#include <cstring>
#include <kola/base/error.hpp>
#include <limits>

#include "io/scratch_folder.hpp"

namespace kola {
namespace {

class Tables : public testing::Test {
 protected:
  using Reals = std::vector<double>;
  using Complexes = std::vector<std::complex<double>>;
  using Columns = std::vector<HostValues>;

  Columns read(const std::string& content, GlobalIndex size = 3) const {
    return read_vectors(folder.add("b.csv", content), size);
  }

  void expect_refusal(const std::string& content, int line, const std::string& cause) const {
    const auto message =
        testing::AllOf(testing::HasSubstr("b.csv, line " + std::to_string(line) + ":"), testing::HasSubstr(cause));
    EXPECT_THAT([&] { read(content); }, testing::ThrowsMessage<FileError>(message)) << content.substr(0, 200);
  }

  template <class Values>
  void expect_same_bits_back(const std::vector<Values>& columns) const {
    for (const char separator : {',', '\t', ' '}) {
      detail::write_table(folder / "x", {columns.begin(), columns.end()}, separator);
      const Columns back = read_vectors(folder / "x", columns.front().size());
      ASSERT_EQ(back.size(), columns.size());
      for (std::size_t c = 0; c < columns.size(); ++c)
        EXPECT_EQ(
            std::memcmp(std::get<Values>(back[c]).data(), columns[c].data(), columns[c].size() * sizeof(columns[c][0])),
            0)
            << test::content_of(folder / "x");
    }
  }

  test::ScratchFolder folder;
};

TEST_F(Tables, AColumnIsAVectorHoweverItWasSaved) {
  for (const char* content : {
           "1\n-2.5\n0.125\n",
           "# load\n1.000000000000000000e+00\n-2.500000000000000000e+00\n1.250000000000000000e-01\n",
           "% MATLAB\n   1.0000000e+00\t\n  -2.5000000e+00\t\n   1.2500000e-01\t\n",
           "\357\273\2771\r\n-2.5\r\n0.125",
           "# comment\r1\r-2.5\r0.125\r",
           "Load case 1\n\n\"Kraft, in N\"\r\n\"1\"\r\n\r\n\"-2.5\"\n'.125'\n\"\"\n",
           "b\n+1 # first\n# between\n-25D-1\n0.125\n",
           ",,\n,b,\n,1,\n,-2.5,\n,0.125,\n,,\n",
           ",0\n0,1.0\n1,-2.5\n2,0.125\n",
           "\"\",\"x\"\n\"1\",1\n\"2\",-2.5\n\"3\",0.125\n",
           "Node\tb\n1\t1\n2\t-2.5\n3\t0.125\n",
           "1, -2.5, 0.125\n",
           "1 -2.5 0.125",
       }) {
    EXPECT_EQ(read(content), (Columns{Reals{1, -2.5, 0.125}})) << content;
    EXPECT_EQ(read_vector(folder / "b.csv"), HostValues(Reals{1, -2.5, 0.125})) << content;
  }
  EXPECT_EQ(read(",0\n,1\n,2\n"), (Columns{Reals{0, 1, 2}}));
}

TEST_F(Tables, SeveralColumnsAreSeveralVectors) {
  for (const char* content : {
           "1 4\n2 5\n3 6.5\n",
           "1,4\n2,5\n3,6.5\n",
           "x,y\n1,4\n2,5\n3,6.5\n",
           "  1 ,  4\n  2 ,  5\n  3 ,  6.5\n",
           "1,\t4,\n2,\t5,\n3,\t6.5,\n",
           "1\t4\n2\t5\n3\t6,5\n",
           "1,0 4,0\n2,0 5,0\n3,0 6,5\n",
           "sep=;\r\nx;y\r\n1;4\r\n2;5\r\n3;6,500\r\n",
           "\"1\",\"4\"\n\"2\",\"5\"\n\"3\",\"6,5\"\n",
           ",0,1\n0,1,4\n1,2,5\n2,3,6.5\n",
       })
    EXPECT_EQ(read(content), (Columns{Reals{1, 2, 3}, Reals{4, 5, 6.5}})) << content;
  EXPECT_EQ(read("x,y\n1,4\n2,5\n3,6\n"), (Columns{Reals{1, 2, 3}, Reals{4, 5, 6}}));
}

TEST_F(Tables, ADecimalCommaIsReadWhereNothingElseIsPossible) {
  EXPECT_EQ(read("1,5\n2\n3,05\n"), (Columns{Reals{1.5, 2, 3.05}}));
  EXPECT_EQ(read("1,250\n-0,5\n3,5E-03\n"), (Columns{Reals{1.25, -0.5, 0.0035}}));
  EXPECT_EQ(read("1\n\"2,5\"\n3\n"), (Columns{Reals{1, 2.5, 3}}));
}

TEST_F(Tables, WhatCanBeReadInTwoWaysIsRefused) {
  expect_refusal("1,5\n2,5\n3,5\n", 1, "'1,5' is ambiguous");
  expect_refusal("Force, N\n1\n2,5\n3\n", 3, "'2,5' is ambiguous");
  expect_refusal("1.234,5\n2,5\n3,5\n", 1, "ambiguous");
  expect_refusal("1,234.5\n2,000.0\n3,500.5\n", 1, "ambiguous");
  expect_refusal("1\n\"2,500\"\n3\n", 2, "thousands");
  expect_refusal("\"1,234.5\"\n2\n3\n", 1, "thousands");
  expect_refusal("1;1.234\n2;2,5\n3;3\n", 2, "'1.234' on line 1");
}

TEST_F(Tables, ComplexNumbersAreReadAsNumPyAndMatlabWriteThem) {
  for (const char* content :
       {" (1.0e+00+0.0e+00j)\n (2.0e+00-5.0e-01j)\n (0.0e+00+3.0e+00j)\n", "1\n2-0.5i\n0+3i\n", "1\n(2+-0.5j)\n3j\n"})
    EXPECT_EQ(read(content), (Columns{Complexes{{1, 0}, {2, -0.5}, {0, 3}}})) << content;
  EXPECT_EQ(read("1j,2\n3,4\n", 2), (Columns{Complexes{{0, 1}, {3, 0}}, Complexes{{2, 0}, {4, 0}}}));
}

TEST_F(Tables, AFaultIsNamedWithItsLine) {
  expect_refusal("1\n2\n", 2, "2 entries, where 3 are needed");
  expect_refusal("0\n1\n2\n3\nnever read\n", 4, "more than 3 rows");
  expect_refusal("1\ntwo\n3\n", 2, "'two', which is not a number");
  expect_refusal("b\nn/a\n2\n3\n", 4, "'n/a' above them is not a number");
  expect_refusal("1\n#DIV/0!\n3\n", 2, "'#DIV/0!', which is not a number");
  expect_refusal("1.O\n1\n2\n", 1, "'1.O'");
  expect_refusal("NaN\n1\n2\n", 1, "not finite");
  expect_refusal("1\n2\n1e999\n", 3, "range of a double");
  expect_refusal("5%\n6%\n7%\n", 1, "'5%'");
  expect_refusal("1 2\n3\n4 5\n", 2, "column 2 is empty");
  expect_refusal("1\t\t\n\t1\t\n\t\t1\n", 2, "column 1 is empty");
  expect_refusal("1\n2 3\n4\n", 2, "column 2 holds '3'");
  expect_refusal("id,b\n1,0.5\n3,0.5\n2,0.5\n", 3, "where 2 is due");
  expect_refusal("words\nonly\n", 2, "no row");
  expect_refusal("", 1, "no row");
  expect_refusal("% c\n%%MatrixMarket matrix coordinate real general\n3 1 2\n1 1 5\n2 1 6\n", 1, "banner");
  std::string wide;
  for (int column = 0; column < 1001; ++column) wide += "1 ";
  expect_refusal(wide + '\n' + wide + "\nnever read\n", 2, "1 to 1000 columns");
}

TEST_F(Tables, AreWrittenWithNothingButTheirNumbers) {
  detail::write_table(folder / "x", {Reals{1, 0.1}, Reals{5, -1e-30}}, ',');
  EXPECT_EQ(test::content_of(folder / "x"), "1.0,5.0\n0.1,-1e-30\n");
  detail::write_table(folder / "x", {Complexes{{1, -2}, {0.5, 1e30}}}, ',');
  EXPECT_EQ(test::content_of(folder / "x"), "1.0-2.0j\n0.5+1e+30j\n");
  detail::write_table(folder / "x", {Reals()}, ',');
  EXPECT_EQ(read_vectors(folder / "x", 0), Columns{Reals()});
}

TEST_F(Tables, ReadBackBitForBit) {
  using Limits = std::numeric_limits<double>;
  expect_same_bits_back<Reals>({{-0.0, 1. / 3, -Limits::min(), Limits::lowest(), Limits::denorm_min(), 0x1p70}});
  expect_same_bits_back<Reals>({{1, 2, 1.125}, {500, 234.5, 1e20}});
  expect_same_bits_back<Reals>({{1}, {5}});
  expect_same_bits_back<Complexes>({{{-0.0, -0.0}, {1e-7, Limits::max()}}, {{1, 0}, {-1e22, -1. / 3}}});
}

}  // namespace
}  // namespace kola

// The formats that the program reads and writes.
#include <iterator>

#include "cli/solid_files.hpp"

namespace kola::test {
namespace {

class ProgramFiles : public SolidFiles {
 protected:
  template <class Value>
  std::string add_table(int m, int n, Value entry) const {
    std::ostringstream text;
    text << "\xEF\xBB\xBFsaved by a spreadsheet";
    for (int row = 0; row < m; ++row)
      for (int column = 0; column < n; ++column) text << (column == 0 ? "\r\n" : ",") << entry(row, column);
    return folder.add("table.csv", text.str());
  }

  const std::string diagonal =
      folder.add("d.mtx", "%%MatrixMarket matrix coordinate real general\n2 2 2\n1 1 2\n2 2 4\n");
};

TEST_F(ProgramFiles, ColumnsGoInAndComeOutAsTheNameSays) {
  const std::string loads = folder.add("b.csv", "first,second\r\n2,1\r\n8,-1\r\n");
  const std::string exact = folder.add("guess.txt", "1 0.5\n2 -0.25\n");
  const auto written = [&](const char* name) {
    const Outcome outcome =
        run_kola({"solve", diagonal, "--rhs", loads, "--initial", exact, "--output", folder / name});
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    return content_of(folder / name);
  };
  EXPECT_EQ(written("x.csv"), "1.0,0.5\n2.0,-0.25\n");
  EXPECT_EQ(written("x.TXT"), "1.0 0.5\n2.0 -0.25\n");
  EXPECT_EQ(written("x.tsv"), "1.0\t0.5\n2.0\t-0.25\n");
  EXPECT_THAT(written("x.dat"), testing::StartsWith("%%MatrixMarket"));
  EXPECT_THAT(written("x.csv.GZ"), testing::StartsWith("\x1f\x8b"));
  EXPECT_EQ(read_vectors(folder / "x.csv.GZ", 2), read_vectors(exact, 2));
}

TEST_F(ProgramFiles, TablesServeMultigridAsMatrixMarketDoes) {
  const auto residual = [&](const char* flag, const std::string& file) {
    const Outcome outcome = run_amg({matrix, flag, file});
    EXPECT_TRUE(used_rigid_motions(outcome));
    return outcome.number("relative_residual");
  };
  EXPECT_EQ(residual("--coordinates", add_table(nodes, 3, [&](int node, int axis) { return position(node, axis); })),
            residual("--coordinates", add_coordinates()));
  EXPECT_EQ(
      residual("--near-nullspace", add_table(rows, 6, [&](int row, int mode) { return rigid_motion(row, mode); })),
      residual("--near-nullspace", add_modes()));
}

TEST_F(ProgramFiles, GenerateWritesTheRightHandSideAsAColumn) {
  ASSERT_EQ(run_kola({"generate", problem, "--output", folder / "a.txt", "--rhs", folder / "b.csv"}).status, 0);
  EXPECT_EQ(content_of(folder / "a.txt"), content_of(matrix));
  std::ifstream column(folder / "b.csv");
  EXPECT_EQ(std::vector<double>(std::istream_iterator<double>(column), {}), solid.rhs);
}

TEST_F(ProgramFiles, ANameThatPromisesAnotherFormatIsRefusedBeforeTheSolve) {
  for (const char* name : {"x.npy", "x.NPZ", "x.mat", "x.h5", "x.xlsx", "x.npy.gz", "x.mtx.bz2"}) {
    expect_refused(run_kola({"solve", folder / "absent", "--output", folder / name}), "End the name in .mtx");
    expect_refused(run_kola({"generate", "poisson:2", "--output", folder / name}), "End the name in .mtx");
    expect_refused(run_kola({"generate", "poisson:2", "--output", matrix, "--rhs", folder / name}), ".csv or .txt");
    EXPECT_FALSE(std::filesystem::exists(folder / name));
  }
  expect_refused(run_kola({"generate", "poisson:2", "--output", folder / "a.csv"}), "no matrix as .csv");
}

TEST_F(ProgramFiles, APlotsTitleHasOnlyTheCharactersOfXml) {
  // U+FFFF, U+FFFE, a surrogate, an overlong slash, a cut-off sequence, two controls; U+FFFC and U+1FFFF are allowed.
  const std::string name =
      "\xEF\xBF\xBF|\xEF\xBF\xBE|\xED\xA0\x80|\xC0\xAF|\xE2\x82|\x1B\x0B|]]>|\xEF\xBF\xBC\xF0\x9F\xBF\xBF";
  ASSERT_EQ(run_kola({"solve", folder.add(name, content_of(diagonal)), "--history", folder / "h.svg"}).status, 0);
  std::string title;
  for (const char letter : std::string("*|*|***|**|*|  |]]&gt;|\xEF\xBF\xBC\xF0\x9F\xBF\xBF"))
    title += letter == '*' ? "\xEF\xBF\xBD" : std::string(1, letter);
  EXPECT_THAT(content_of(folder / "h.svg"), testing::AllOf(testing::HasSubstr("<title>" + title + "</title>"),
                                                           testing::HasSubstr(">" + title + "</text>")));
}

}  // namespace
}  // namespace kola::test

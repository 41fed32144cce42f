// What the program does without a device.
#include <gmock/gmock.h>

#include <kola/gallery/gallery.hpp>
#include <kola/io/matrix_market.hpp>

#include "cli/program.hpp"
#include "io/scratch_folder.hpp"

namespace kola::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::StartsWith;

void expect_refusal(const std::vector<std::string>& arguments, const std::string& cause) {
  const Outcome outcome = run_kola(arguments);
  EXPECT_EQ(outcome.status, 2) << cause;
  EXPECT_EQ(outcome.out, "") << cause;
  EXPECT_THAT(outcome.err, AllOf(StartsWith("kola: "), HasSubstr(cause)));
}

TEST(ProgramUsage, HelpListsTheMethodsOfTheOptionTable) {
  const Outcome outcome = run_kola({"solve", "--help"});
  EXPECT_EQ(outcome.status, 0);
  EXPECT_THAT(outcome.out, AllOf(HasSubstr("--max-iterations"), HasSubstr("bicgstab"), HasSubstr("elasticity")));
}

TEST(ProgramUsage, BadArgumentsNameTheirCause) {
  expect_refusal({}, "name a command");
  expect_refusal({"slove"}, "slove");
  expect_refusal({"solve"}, "name one matrix");
  expect_refusal({"info", "a.mtx", "--problem", "poisson:2"}, "name one matrix");
  expect_refusal({"solve", "a.mtx", "--fast"}, "--fast");
  expect_refusal({"solve", "a.mtx", "--solver", "magic"}, "cg|gmres");
  expect_refusal({"solve", "a.mtx", "--rtol", "-1"}, "rtol");
  expect_refusal({"solve", "a.mtx", "--repeat", "0"}, "--repeat");
  expect_refusal({"solve", "a.mtx", "--rhs", ""}, "empty");
  expect_refusal({"solve", "a.mtx", "--set", "rtol"}, "KEY=VALUE");
  expect_refusal({"solve", "--set", "ic.orderng=natural", "a.mtx"}, "Did you mean ic.ordering?");
  expect_refusal({"solve", "a.mtx", "--history", "h.png"}, ".csv or .svg");
  expect_refusal({"solve", "--problem", "poison:2", "--json"}, "Did you mean poisson?");
  expect_refusal({"generate", "poisson:2"}, "--output");
}

TEST(ProgramUsage, BadFilesNameTheirCause) {
  const ScratchFolder folder;
  const std::string banner = "%%MatrixMarket matrix coordinate real general\n";
  expect_refusal({"solve", folder / "absent"}, "No such file");
  expect_refusal({"info", folder.add("a", banner + "1 1 1\n1 1 nan\n")}, "line 3");
  expect_refusal({"solve", folder.add("a", banner + "2 3 0\n")}, "square");
  expect_refusal({"info", folder.add("a", banner + "2000000000 2000000000 0\n")}, "size line");
  expect_refusal({"solve", "--problem", "poisson:2", "--rhs", folder.add("b", banner + "3 1 0\n")}, "8 are needed");
}

TEST(ProgramUsage, OutputsAreCheckedBeforeTheMatrixIsRead) {
  const ScratchFolder folder;
  const std::string matrix = folder.add("a", "not read");
  expect_refusal({"solve", matrix, "--output", folder / "absent/x"}, "cannot write");
  expect_refusal({"solve", matrix, "--history", folder / "absent/h.csv"}, "cannot write");
  expect_refusal({"solve", matrix, "--output", folder / "./a"}, "named twice");
  expect_refusal({"generate", "poisson:2", "--output", folder / "new", "--rhs", folder / "new"}, "named twice");
}

TEST(ProgramUsage, GenerateWritesTheGallerysProblem) {
  const ScratchFolder folder;
  ASSERT_EQ(run_kola({"generate", "elasticity:2", "--output", folder / "a.gz", "--rhs", folder / "b"}).status, 0);
  const gallery::Problem problem = gallery::make("elasticity:2");
  const CoordinateMatrix matrix = read_matrix(folder / "a.gz");
  EXPECT_EQ(matrix.columns, problem.columns);
  EXPECT_EQ(matrix.values, HostValues(problem.values));
  EXPECT_EQ(read_vector(folder / "b"), HostValues(problem.rhs));
}

TEST(ProgramUsage, GenerateWritesToStandardOutput) {
  EXPECT_EQ(run_kola({"generate", "poisson:1", "--output", "/dev/stdout"}).out,
            "%%MatrixMarket matrix coordinate real general\n1 1 1\n1 1 6\n");
}

TEST(ProgramUsage, TheReferencePageEndsWithTheOptionTable) {
  const std::string page = content_of("doc/options.md");
  const std::size_t table = page.find("| Key ");
  ASSERT_NE(table, std::string::npos) << "Run the tests from the root of the checkout.";
  EXPECT_EQ(page.substr(table), run_kola({"options"}).out) << "Replace the table with the output of 'kola options'.";
}

}  // namespace
}  // namespace kola::test

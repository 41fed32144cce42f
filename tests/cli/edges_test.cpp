#include <gmock/gmock.h>

#include <kola/base/config.hpp>

#include "cli/matrix_files.hpp"
#include "cli/program.hpp"
#include "io/scratch_folder.hpp"
#include "support/staggered_grid.hpp"

namespace kola::test {
namespace {

class EdgeFiles : public testing::Test {
 protected:
  using Words = std::vector<std::string>;

  std::string add(const std::string& name, const HostMatrix& A) const {
    return folder.add(name, matrix_market_text(A));
  }

  std::string add_points() const {
    std::ostringstream text;
    for (std::size_t k = 0; k < grid.points.size(); ++k) text << grid.points[k] << (k % 3 == 2 ? '\n' : ',');
    return folder.add("points.csv", text.str());
  }

  Words solve(const HostMatrix& A, const Words& more = {}) const {
    Words words = {"solve", add("A.mtx", A), "--gradient",        gradient, "--coordinates",
                   points,  "--set",         "auto.direct=false", "--json"};
    words.insert(words.end(), more.begin(), more.end());
    return words;
  }

  static double iterations_of(const Outcome& outcome) {
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    EXPECT_EQ(outcome.json().at("preconditioner"), "\"auxiliary\"");
    return outcome.number("iterations");
  }

  static void expect_refused(const Words& words, const char* cause) {
    const Outcome outcome = run_kola(words);
    EXPECT_EQ(outcome.status, 2);
    EXPECT_THAT(outcome.err, testing::HasSubstr(cause));
  }

  ScratchFolder folder;
  StaggeredGrid grid{9};
  HostMatrix edges = grid.curl_curl(1e-3, 1e-6);
  HostMatrix faces = grid.grad_div(1e-3);
  std::string gradient = add("gradient.mtx", grid.gradient);
  std::string curl = add("curl.mtx", grid.curl);
  std::string points = add_points();
};

using ProgramEdges = EdgeFiles;

TEST_F(ProgramEdges, TakesAGradientAndACurl) {
  EXPECT_LE(iterations_of(run_kola(solve(edges))), 30);
  EXPECT_LE(iterations_of(run_kola(solve(faces, {"--curl", curl}))), 25);
}

TEST_F(ProgramEdges, RefusesFilesThatDoNotFit) {
  expect_refused(solve(faces), "the gradient needs 1728 rows");
  expect_refused(solve(edges, {"--output", gradient}), "named twice");
  expect_refused({"solve", add("A.mtx", edges), "--gradient", gradient}, "--coordinates");
  points = folder.add("few.csv", "0,0,0\n1,1,1\n");
  expect_refused(solve(edges), "729 columns of the gradient");
}

#if KOLA_WITH_MPI
using ProgramEdgesOnRanks = EdgeFiles;

TEST_F(ProgramEdgesOnRanks, NeedAboutTheIterationsOfOne) {
  EXPECT_LE(iterations_of(run_kola_on(3, solve(edges))), iterations_of(run_kola(solve(edges))) + 4);
  const Words words = solve(faces, {"--curl", curl});
  EXPECT_LE(iterations_of(run_kola_on(4, words)), iterations_of(run_kola(words)) + 4);
}
#endif

}  // namespace
}  // namespace kola::test

#include <gmock/gmock.h>

#include <kola/base/config.hpp>

#include "cli/program.hpp"
#include "io/scratch_folder.hpp"

namespace kola::test {
namespace {

#if KOLA_WITH_TEUCHOS

TEST(ProgramConfiguration, SetsWhatNoFlagDoes) {
  const ScratchFolder folder;
  const std::string file = folder.add("kola.yaml", "solver: gmres\npreconditioner: jacobi\nmax_iterations: 3");
  const Outcome outcome =
      run_kola({"solve", "--problem", "poisson:8", "--preconditioner", "auto", "--config", file, "--json"});
  EXPECT_EQ(outcome.status, 1) << outcome.err;
  EXPECT_EQ(outcome.json().at("solver"), "\"gmres\"");
  EXPECT_NE(outcome.json().at("preconditioner"), "\"jacobi\"");
  EXPECT_EQ(outcome.number("iterations"), 3);
  EXPECT_THAT(run_kola({"solve", "--problem", "poisson:8", "--config", file, "--output", file}).err,
              testing::HasSubstr("named twice"));
}

#else

TEST(ProgramConfiguration, SaysThatTeuchosIsMissing) {
  const Outcome outcome = run_kola({"solve", "--problem", "poisson:8", "--config", "kola.yaml"});
  EXPECT_EQ(outcome.status, 2);
  EXPECT_THAT(outcome.err, testing::HasSubstr("without Teuchos"));
}

#endif

}  // namespace
}  // namespace kola::test

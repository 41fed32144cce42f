// Input past a stated limit is refused before it is allocated. Each run may map 1 GB at most.
#include <gmock/gmock.h>

#include <kola/base/config.hpp>

#include "cli/program.hpp"
#include "io/scratch_folder.hpp"

namespace kola::test {
namespace {

TEST(ProgramLimits, AreKeptUnderAMemoryCap) {
#ifdef __SANITIZE_ADDRESS__
  GTEST_SKIP() << "the address sanitizer maps more than any cap";
#endif
  const ScratchFolder folder;
  const std::string banner = "%%MatrixMarket matrix coordinate real general\n";
  const std::string small = folder.add("small.mtx", banner + "2 2 2\n1 1 1\n2 2 1\n");
  const std::vector<std::pair<std::vector<std::string>, std::string>> cases = {
      {{"info", folder.add("a", banner + "2000000000 2000000000 1\n1 1 1\n")}, "size line"},
      {{"info", folder.add("b", banner + "3000000000 3 1\n1 1 1\n")}, "line 2"},
      {{"info", folder.add("c", banner + "9 9 2000000000\n1 1 1\n")}, "ends after 1"},
      {{"info", folder.add("d", "%%MatrixMarket matrix array real general\n40000 40000\n1\n")}, "ends after 1"},
      {{"info", folder.add("e", banner + std::string(2 << 20, '1'))}, "megabyte"},
      {{"solve", small, "--rhs", folder.add("f", banner + "2 2000000000 0\n")}, "1 to 1000 columns"},
      {{"solve", small, "--initial", folder.add("g", banner + "2000000000 1 0\n")}, "2 are needed"},
      {{"solve", small, "--near-nullspace", folder.add("h", banner + "2 2000000000 0\n")}, "1 to 12"},
      {{"solve", small, "--set", "gmres.restart=2000000000"}, "1 to 1000"},
      {{"solve", small, "--set", "ilu.level=1000"}, "0 to 10"},
      {{"solve", "--problem", "poisson:2000"}, "smaller size"},
      {{"solve", "--problem", "stokes:2000000000"}, "smaller size"},
  };
  for (const auto& [arguments, cause] : cases) {
    const Outcome outcome = run_kola_within(1 << 20, arguments);
    EXPECT_EQ(outcome.status, 2) << cause;
    EXPECT_THAT(outcome.err, testing::HasSubstr(cause));
  }
  const Outcome too_much = run_kola_within(1 << 20, {"generate", "poisson:600", "--output", folder / "out"});
  EXPECT_EQ(too_much.status, 3);
  EXPECT_THAT(too_much.err, testing::HasSubstr("out of memory"));
}

TEST(ProgramLimits, OnMemoryEndADirectSolveWithWhatItNeeds) {
#if defined(__SANITIZE_ADDRESS__) || KOLA_ON_GPU
  GTEST_SKIP() << "the address sanitizer and a GPU's runtime map more than these caps";
#endif
  for (const int megabytes : {200, 300, 600}) {
    const Outcome outcome =
        run_kola_within(megabytes << 10, {"solve", "--problem", "poisson:55", "--solver", "direct"});
    EXPECT_EQ(outcome.status, 3) << megabytes << " MB";
    EXPECT_THAT(outcome.err, testing::ContainsRegex("needs [0-9]+ MB"));
  }
}

}  // namespace
}  // namespace kola::test

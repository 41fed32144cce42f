// What a write leaves behind when a signal ends the process.
#include <gmock/gmock.h>
#include <unistd.h>

#include <csignal>

#include "io/output_file.hpp"
#include "io/scratch_folder.hpp"

namespace kola::detail {
namespace {

class InterruptedWriting : public testing::Test {
 protected:
  void expect_only_the_target(const char* content) const {
    EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder.path()), {}), 1);
    EXPECT_EQ(test::content_of(target), content);
  }

  test::ScratchFolder folder;
  const std::string target = folder.add("x", "old");
};

TEST_F(InterruptedWriting, LeavesTheOldFileAndNoOther) {
  if (!TemporaryFile(target).open_unnamed()) GTEST_SKIP() << "this file system has no unnamed files";
  for (const int number : {SIGINT, SIGTERM, SIGHUP, SIGKILL}) {
    const auto write_until_killed = [&] {
      OutputFile replacing(target), creating(folder / "new");
      for (OutputFile* file : {&replacing, &creating}) file->write(std::string(1 << 20, '1'));
      std::signal(number, SIG_DFL);
      std::raise(number);
    };
    EXPECT_EXIT(write_until_killed(), testing::KilledBySignal(number), "");
    expect_only_the_target("old");
  }
}

TEST_F(InterruptedWriting, LetsAHandlerRemoveAFileThatNeedsAName) {
  const auto write_until_killed = [&] {
    std::signal(SIGTERM, [](int) {
      TemporaryFile::remove_named();
      _exit(7);
    });
    TemporaryFile file(target);
    if (file.open_named()) std::raise(SIGTERM);
  };
  EXPECT_EXIT(write_until_killed(), testing::ExitedWithCode(7), "");
  expect_only_the_target("old");
}

TEST_F(InterruptedWriting, ANamedFileReplacesTheTargetOrDisappears) {
  EXPECT_TRUE(TemporaryFile(target).open_named());
  expect_only_the_target("old");
  TemporaryFile file(target);
  ASSERT_TRUE(file.open_named());
  ASSERT_EQ(write(file.descriptor(), "new", 3), 3);
  EXPECT_TRUE(file.replace_target());
  expect_only_the_target("new");
}

TEST_F(InterruptedWriting, KeepsTheProgramsHandlerAndMask) {
  static volatile std::sig_atomic_t calls = 0;
  calls = 0;
  const auto previous = std::signal(SIGTERM, [](int) { calls = calls + 1; });
  OutputFile file(target);
  file.write("new");
  std::raise(SIGTERM);
  EXPECT_EQ(calls, 1);
  file.commit();
  expect_only_the_target("new");
  sigset_t blocked;
  pthread_sigmask(SIG_BLOCK, nullptr, &blocked);
  EXPECT_EQ(sigismember(&blocked, SIGTERM), 0);
  std::signal(SIGTERM, previous);
}

}  // namespace
}  // namespace kola::detail

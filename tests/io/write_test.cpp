#include <fcntl.h>
#include <gmock/gmock.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cmath>
#include <csignal>
#include <future>
#include <kola/base/error.hpp>
#include <kola/io/matrix_market.hpp>
#include <limits>

#include "io/output_file.hpp"
#include "io/scratch_folder.hpp"

namespace kola {
namespace {

namespace fs = std::filesystem;
using test::content_of;
using Reals = std::vector<double>;

constexpr const char* one_half = "%%MatrixMarket matrix array real general\n1 1\n0.5\n";

/// Makes writes past a size fail, as on a full disk.
class FileSizeLimit {
 public:
  explicit FileSizeLimit(rlim_t bytes) : handler_(std::signal(SIGXFSZ, SIG_IGN)) {
    getrlimit(RLIMIT_FSIZE, &previous_);
    const rlimit limit{bytes, previous_.rlim_max};
    setrlimit(RLIMIT_FSIZE, &limit);
  }

  ~FileSizeLimit() {
    setrlimit(RLIMIT_FSIZE, &previous_);
    std::signal(SIGXFSZ, handler_);
  }

 private:
  void (*handler_)(int);
  rlimit previous_{};
};

class Writing : public testing::Test {
 protected:
  std::ptrdiff_t files() const { return std::distance(fs::directory_iterator(folder.path()), {}); }

  test::ScratchFolder folder;
};

TEST_F(Writing, CountsFromOneAndUsesTheFewestDigits) {
  write_matrix(folder / "a", 4, {0, 2, 2, 3}, {0, 3, 1}, Reals{0.1, -2, 1e-30});
  EXPECT_EQ(content_of(folder / "a"),
            "%%MatrixMarket matrix coordinate real general\n3 4 3\n1 1 0.1\n1 4 -2\n3 2 1e-30\n");
}

TEST_F(Writing, ExtremeComplexValuesReadBackExactlyPlainOrGzipped) {
  using Limits = std::numeric_limits<double>;
  const std::vector<std::complex<double>> values = {{-Limits::min(), Limits::lowest()}, {Limits::denorm_min(), 1. / 3}};
  for (const char* name : {"a.mtx", "a.mtx.gz"}) {
    write_matrix(folder / name, 2, {0, 1, 2}, {1, 0}, values);
    EXPECT_EQ(read_matrix(folder / name).values, HostValues(values));
    write_vector(folder / name, values);
    EXPECT_EQ(read_vector(folder / name), HostValues(values));
  }
  EXPECT_THAT(content_of(folder / "a.mtx.gz"), testing::StartsWith("\x1f\x8b"));
}

TEST_F(Writing, RefusesArraysThatFormNoMatrix) {
  EXPECT_THROW(write_matrix(folder / "a", 2, {}, {}, Reals{}), InputError);
  EXPECT_THROW(write_matrix(folder / "a", 2, {0, 2, 1}, {0}, Reals{1}), InputError);
  EXPECT_THROW(write_matrix(folder / "a", 2, {0, 1}, {2}, Reals{1}), InputError);
  EXPECT_THROW(write_matrix(folder / "a", 2, {0, 1}, {}, Reals{1}), InputError);
  EXPECT_THROW(write_vector(folder / "a", Reals{NAN}), InputError);
  EXPECT_EQ(files(), 0);
}

TEST_F(Writing, AFailureLeavesTheOldFileWholeAndNoOther) {
  const std::string path = folder.add("x", "old");
  for (const std::size_t size : {100, 100'000}) {
    const auto write = [&] {
      const FileSizeLimit limit(64);
      write_vector(path, Reals(size, 0.125));
    };
    EXPECT_THAT(write, testing::ThrowsMessage<FileError>(testing::HasSubstr(path + ": File too large")));
    EXPECT_EQ(content_of(path), "old");
    EXPECT_EQ(files(), 1);
  }
}

TEST_F(Writing, FollowsALinkAndKeepsPermissions) {
  fs::create_symlink("target", folder / "link");
  write_vector(folder / "link", Reals{1});
  fs::permissions(folder / "target", fs::perms::owner_all);
  write_vector(folder / "link", Reals{0.5});
  EXPECT_TRUE(fs::is_symlink(folder / "link"));
  EXPECT_EQ(content_of(folder / "target"), one_half);
  EXPECT_EQ(fs::status(folder / "target").permissions(), fs::perms::owner_all);
}

TEST_F(Writing, FeedsANamedPipe) {
  ASSERT_EQ(mkfifo((folder / "pipe").c_str(), 0600), 0);
  detail::check_writable(folder / "pipe");
  auto received = std::async(std::launch::async, [&] { return read_vector(folder / "pipe"); });
  write_vector(folder / "pipe", Reals{0.5});
  EXPECT_EQ(received.get(), HostValues(Reals{0.5}));
}

TEST_F(Writing, ContinuesAtAnOpenDescriptor) {
  const int descriptor = open(folder.add("log", "before\n").c_str(), O_WRONLY | O_APPEND);
  write_vector("/dev/fd/" + std::to_string(descriptor), Reals{0.5});
  close(descriptor);
  EXPECT_EQ(content_of(folder / "log"), std::string("before\n") + one_half);
}

TEST_F(Writing, ATrialFindsBadPathsAndLeavesNoTrace) {
  detail::check_writable(folder / "new");
  EXPECT_EQ(files(), 0);
  fs::create_symlink("loop", folder / "loop");
  for (const std::string& path : {folder / "absent/x", folder / "", folder / "loop", std::string()})
    EXPECT_THROW(detail::check_writable(path), FileError) << path;
}

}  // namespace
}  // namespace kola

#include "io/output_file.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <kola/base/error.hpp>
#include <utility>

#include "io/fields.hpp"

namespace kola::detail {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void fail(const fs::path& path, int error = errno) {
  throw FileError("cannot write ", path.string(), ": ", std::strerror(error), ".");
}

/// Whether `path` is /dev/fd/N, to which /dev/stdout and a shell's >(command) lead.
bool names_open_descriptor(const fs::path& path) {
  std::error_code error;
  return fs::equivalent(path.parent_path(), "/dev/fd", error) && fs::is_symlink(path, error);
}

/// Unlike fs::canonical, this follows a link whose target is yet to be made, and stops at a descriptor.
fs::path follow_links(const fs::path& path) {
  constexpr int most_links = 40;  // as in Linux
  fs::path target = path;
  std::error_code error;
  for (int links = 0; fs::is_symlink(target, error) && !names_open_descriptor(target); ++links) {
    if (links == most_links) fail(path, ELOOP);
    target = target.parent_path() / fs::read_symlink(target, error);
  }
  return target;
}

}  // namespace

OutputFile::OutputFile(fs::path path) : path_(std::move(path)), target_(follow_links(path_)) {
  const int descriptor = open_descriptor();
  if (descriptor < 0) fail(path_);
  // Level 1 is several times as fast as zlib's default, and digits compress little better. T is plain text.
  stream_.reset(gzdopen(descriptor, lower_case(path_.extension().string()) == ".gz" ? "wb1" : "wT"));
  if (!stream_) {
    ::close(descriptor);
    fail(path_, ENOMEM);
  }
}

int OutputFile::open_descriptor() {
  // Opening it anew would lose the position that it shares with the program's other output.
  if (names_open_descriptor(target_)) return ::dup(std::stoi(target_.filename().string()));

  struct stat existing = {};
  const bool exists = ::stat(target_.c_str(), &existing) == 0;
  if (!exists && (errno != ENOENT || !target_.has_filename())) return -1;
  if (exists && !S_ISREG(existing.st_mode)) return ::open(target_.c_str(), O_WRONLY | O_CLOEXEC);
  // A rename would get past the file's own write protection.
  if (exists && ::access(target_.c_str(), W_OK) != 0) return -1;

  temporary_.emplace(target_);
  if (!temporary_->open_unnamed() && !temporary_->open_named()) return -1;
  if (exists) ::fchmod(temporary_->descriptor(), existing.st_mode & 0777);
  return ::fcntl(temporary_->descriptor(), F_DUPFD_CLOEXEC, 0);
}

void OutputFile::flush() {
  if (gzfwrite(pending_.data(), 1, pending_.size(), stream_.get()) != pending_.size()) fail(path_);
  pending_.clear();
}

void OutputFile::commit() {
  flush();
  if (gzclose(stream_.release()) != Z_OK) fail(path_);
  if (temporary_ && !temporary_->replace_target()) fail(path_);
}

void check_writable(const fs::path& path) {
  // The reader of a named pipe would take a trial for the whole output.
  std::error_code error;
  if (!fs::is_fifo(path, error)) {
    const OutputFile trial(path);
  } else if (::access(path.c_str(), W_OK) != 0) {
    fail(path);
  }
}

}  // namespace kola::detail

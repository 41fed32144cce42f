#include "io/temporary_file.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <cstdio>
#include <kola/base/error.hpp>
#include <random>

namespace kola::detail {
namespace {

std::atomic<const char*> latest_temporary_name = nullptr;

/// The only path by which a process without privileges can link an unnamed file.
std::string path_of_descriptor(int descriptor) { return join("/proc/self/fd/", descriptor); }

/// Holds back this thread's signals while it lives. Unlike pthread_sigmask, this call needs no further library.
class DeferredSignals {
 public:
  DeferredSignals() {
    sigset_t all;
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, &previous_);
  }
  DeferredSignals(const DeferredSignals&) = delete;
  DeferredSignals& operator=(const DeferredSignals&) = delete;
  ~DeferredSignals() { sigprocmask(SIG_SETMASK, &previous_, nullptr); }

 private:
  sigset_t previous_{};
};

}  // namespace

TemporaryFile::~TemporaryFile() {
  if (descriptor_ >= 0) ::close(descriptor_);
  if (!name_.empty()) ::unlink(name_.c_str());
  forget_name();
}

bool TemporaryFile::open_unnamed() {
#ifdef O_TMPFILE
  descriptor_ = ::open((target_.parent_path() / ".").c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, 0666);
  if (descriptor_ >= 0 && ::access(path_of_descriptor(descriptor_).c_str(), F_OK) != 0)
    ::close(std::exchange(descriptor_, -1));
#endif
  return descriptor_ >= 0;
}

bool TemporaryFile::open_named() {
  choose_name();
  descriptor_ = ::open(name_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
  if (descriptor_ < 0) forget_name();
  return descriptor_ >= 0;
}

bool TemporaryFile::replace_target() {
  // A link cannot replace a file, so an unnamed one has a hidden name for a moment.
  const DeferredSignals deferred;
  if (name_.empty()) {
    if (link_as(target_)) return true;
    choose_name();
    if (!link_as(name_)) {
      forget_name();
      return false;
    }
  }
  if (std::rename(name_.c_str(), target_.c_str()) != 0) return false;
  forget_name();
  return true;
}

void TemporaryFile::remove_named() noexcept {
  if (const char* name = latest_temporary_name.load()) ::unlink(name);
}

void TemporaryFile::choose_name() {
  name_ = target_.parent_path() / join(".kola-", std::random_device()(), ".tmp");
  latest_temporary_name = name_.c_str();
}

void TemporaryFile::forget_name() {
  const char* own = name_.c_str();
  latest_temporary_name.compare_exchange_strong(own, nullptr);
  name_.clear();
}

bool TemporaryFile::link_as(const std::filesystem::path& name) const {
  return ::linkat(AT_FDCWD, path_of_descriptor(descriptor_).c_str(), AT_FDCWD, name.c_str(), AT_SYMLINK_FOLLOW) == 0;
}

}  // namespace kola::detail

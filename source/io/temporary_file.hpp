#pragma once

#include <filesystem>
#include <utility>

namespace kola::detail {

/// A file in the folder of `target`, which either takes the target's place or disappears.
/// Members that return false have set errno.
class TemporaryFile {
 public:
  explicit TemporaryFile(std::filesystem::path target) : target_(std::move(target)) {}
  TemporaryFile(const TemporaryFile&) = delete;
  TemporaryFile& operator=(const TemporaryFile&) = delete;
  ~TemporaryFile();

  /// Makes a file without a name, which the system removes however the process ends. NFS, for one, has no such files.
  bool open_unnamed();

  /// Makes a hidden file, which would outlive a killed process but for remove_named().
  bool open_named();

  int descriptor() const { return descriptor_; }

  /// In one step, so that the target is always whole.
  bool replace_target();

  /// Removes the hidden file of the latest TemporaryFile, if it has one. For the handler of a signal that ends the
  /// process. The library installs none, since signals belong to the program.
  static void remove_named() noexcept;

 private:
  void choose_name();
  void forget_name();
  bool link_as(const std::filesystem::path& name) const;

  std::filesystem::path target_;
  std::filesystem::path name_;
  int descriptor_ = -1;
};

}  // namespace kola::detail

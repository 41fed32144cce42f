#pragma once

#include <zlib.h>

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "io/temporary_file.hpp"

namespace kola::detail {

/// A file that is replaced whole or not at all, and gzipped if its name ends in .gz.
///
/// Text goes to a TemporaryFile, which commit() puts in place of the target of any symbolic links. Pipes,
/// devices and open descriptors such as /dev/stdout cannot be replaced, and are written in place.
/// All failures are FileErrors.
class OutputFile {
 public:
  explicit OutputFile(std::filesystem::path path);

  void write(std::string_view text) {
    pending_ += text;
    if (pending_.size() >= block_bytes) flush();
  }

  /// Without this call, an existing file stays as it was.
  void commit();

 private:
  static constexpr std::size_t block_bytes = 1 << 18;

  int open_descriptor();
  void flush();

  std::filesystem::path path_;
  std::filesystem::path target_;  // `path_`, with links followed
  std::optional<TemporaryFile> temporary_;
  std::unique_ptr<gzFile_s, int (*)(gzFile)> stream_{nullptr, gzclose};
  std::string pending_;
};

/// Throws the FileError that opening `path` for output would, and leaves no trace.
void check_writable(const std::filesystem::path& path);

}  // namespace kola::detail

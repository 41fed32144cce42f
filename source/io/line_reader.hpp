#pragma once

#include <zlib.h>

#include <cstdint>
#include <filesystem>
#include <kola/base/error.hpp>
#include <memory>
#include <optional>
#include <string_view>
#include <vector>

namespace kola::detail {

/// Some editors put one before the first line of a UTF-8 file.
inline std::string_view without_byte_order_mark(std::string_view line) {
  constexpr std::string_view mark = "\xEF\xBB\xBF";
  return line.substr(0, mark.size()) == mark ? line.substr(mark.size()) : line;
}

/// The lines of a plain or gzipped file, read block by block, so that pipes work and memory stays flat.
class LineReader {
 public:
  /// @throws FileError
  explicit LineReader(std::filesystem::path path);

  /// The next line without its line feed, valid until the next call; or nothing at the end. @throws FileError
  std::optional<std::string_view> next() {
    const std::size_t length = unread_.find('\n');
    return length == std::string_view::npos ? next_across_blocks() : take_line(length);
  }

  /// The first megabyte, which next() will still return. Call it before next(). @throws FileError
  std::string_view start() {
    if (unread_.empty()) read_block();
    return unread_;
  }

  /// From here on, a carriage return ends a line even if no line feed follows it.
  void end_lines_at_carriage_returns();

  const std::filesystem::path& path() const { return path_; }

  /// Of the line last returned, from 1.
  std::int64_t line_number() const { return line_number_; }

  /// The file's size on disk, or 0 for a pipe.
  std::uintmax_t stored_bytes() const;

  /// Throws a FileError that names the file and the line last returned.
  template <class... Parts>
  [[noreturn]] void fail(const Parts&... parts) const {
    fail_at(line_number_ > 0 ? line_number_ : 1, parts...);
  }

  template <class... Parts>
  [[noreturn]] void fail_at(std::int64_t line, const Parts&... parts) const {
    throw FileError("", path_.string(), ", line ", line, ": ", parts...);
  }

 private:
  std::string_view take_line(std::size_t length) {
    const std::string_view line(unread_.data(), length);
    unread_.remove_prefix(length < unread_.size() ? length + 1 : length);
    ++line_number_;
    return line;
  }

  std::optional<std::string_view> next_across_blocks();
  bool read_block();

  std::filesystem::path path_;
  std::unique_ptr<gzFile_s, int (*)(gzFile)> stream_{nullptr, gzclose};  // zlib reads plain files too
  std::vector<char> buffer_;
  std::string_view unread_;  // within `buffer_`
  std::int64_t line_number_ = 0;
  bool carriage_returns_end_lines_ = false;
};

}  // namespace kola::detail

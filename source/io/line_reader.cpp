#include "io/line_reader.hpp"

#include <cerrno>
#include <cstring>
#include <utility>

namespace kola::detail {
namespace {

constexpr std::size_t longest_line = 1 << 20;

}  // namespace

LineReader::LineReader(std::filesystem::path path) : path_(std::move(path)), buffer_(longest_line) {
  stream_.reset(gzopen(path_.c_str(), "rbe"));
  if (!stream_) throw FileError("cannot read ", path_.string(), ": ", std::strerror(errno), ".");
}

std::uintmax_t LineReader::stored_bytes() const {
  std::error_code error;
  const std::uintmax_t bytes = std::filesystem::file_size(path_, error);
  return error ? 0 : bytes;
}

void LineReader::end_lines_at_carriage_returns() {
  carriage_returns_end_lines_ = true;
  // The last byte waits for the next block, which may begin with its line feed.
  for (std::size_t i = 0; i + 1 < unread_.size(); ++i)
    if (unread_[i] == '\r' && unread_[i + 1] != '\n') buffer_[unread_.data() - buffer_.data() + i] = '\n';
}

std::optional<std::string_view> LineReader::next_across_blocks() {
  while (read_block())
    if (const std::size_t length = unread_.find('\n'); length != std::string_view::npos) return take_line(length);
  if (unread_.empty()) return std::nullopt;
  return take_line(unread_.size());
}

bool LineReader::read_block() {
  const auto fail_in_next_line = [this](const char* cause) {
    ++line_number_;
    fail(cause);
  };
  const std::size_t kept = unread_.size();
  if (kept == buffer_.size()) fail_in_next_line("the line is over a megabyte long. Is this a text file?");

  std::char_traits<char>::move(buffer_.data(), unread_.data(), kept);
  const int added = gzread(stream_.get(), buffer_.data() + kept, static_cast<unsigned>(buffer_.size() - kept));
  unread_ = {buffer_.data(), added > 0 ? kept + added : kept};
  if (carriage_returns_end_lines_) end_lines_at_carriage_returns();
  if (added > 0) return true;

  int status = Z_OK;
  gzerror(stream_.get(), &status);
  if (status == Z_ERRNO) throw FileError("cannot read ", path_.string(), ": ", std::strerror(errno), ".");
  if (status == Z_BUF_ERROR) fail_in_next_line("the gzip stream is cut off. Copy or download the file again.");
  if (status != Z_OK) fail_in_next_line("the gzip stream is damaged. Copy or download the file again.");
  return false;
}

}  // namespace kola::detail

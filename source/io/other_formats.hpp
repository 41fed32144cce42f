// The formats that Kola knows but does not read, each with one line on how to convert it.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace kola::detail {

struct OtherFormat {
  std::string name;  ///< As in "a zip archive".
  std::string advice;
};

/// By the file's first bytes. Nothing for plain text of no known format.
std::optional<OtherFormat> other_format(std::string_view start, const std::filesystem::path& path);

/// For a matrix as triplets, counted from 0 or 1, or as a dense table. Its rows follow `skipped_lines` others.
OtherFormat matrix_table_format(bool has_triplets, char separator, std::int64_t skipped_lines,
                                const std::filesystem::path& path);

}  // namespace kola::detail

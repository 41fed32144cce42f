#pragma once

#include <filesystem>
#include <kola/krylov/report.hpp>
#include <string>

namespace kola::cli {

enum class HistoryFormat { csv, svg };

/// By the file's extension. @throws UsageError
HistoryFormat history_format(const std::filesystem::path& path);

/// Writes Report::history as a table, or as a plot under `title`. @throws UsageError, FileError
void write_history(const std::filesystem::path& path, const Report& report, const std::string& title);

}  // namespace kola::cli

// The format that an output's name asks for: a table for .csv, .tsv and .txt, and otherwise Matrix Market.
#pragma once

#include <kola/io/matrix_market.hpp>
#include <kola/krylov/report.hpp>

namespace kola::cli {

/// @throws UsageError if the name promises a format in which the program cannot write vectors.
void check_name_for_vectors(const std::filesystem::path& path);

/// The same for a sparse matrix, which is never written as a table.
void check_name_for_matrix(const std::filesystem::path& path);

/// The same for a history, whose name must end in .csv or .svg.
void check_name_for_history(const std::filesystem::path& path);

/// Writes Report::history as a table, or as a plot under `title`. @throws FileError
void write_history(const std::filesystem::path& path, const Report& report, const std::string& title);

/// @throws InputError, FileError as write_vectors does.
void write_vectors_as_named(const std::filesystem::path& path, const std::vector<HostValues>& columns);

}  // namespace kola::cli

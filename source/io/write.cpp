#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <kola/base/error.hpp>
#include <kola/io/matrix_market.hpp>
#include <type_traits>

#include "io/output_file.hpp"
#include "io/table.hpp"

namespace kola {
namespace {

using detail::OutputFile;

template <class Value>
constexpr const char* field_name = std::is_same_v<Value, double> ? "real" : "complex";

/// Appends a number and a blank. 24 characters hold any double or 64-bit integer.
template <class Number>
char* append(char* text, Number number) {
  text = std::to_chars(text, text + 24, number).ptr;
  *text = ' ';
  return text + 1;
}

char* append(char* text, std::complex<double> number) { return append(append(text, number.real()), number.imag()); }

template <class... Numbers>
void write_line(OutputFile& file, Numbers... numbers) {
  std::array<char, 50 * sizeof...(numbers)> line;  // room for each to be complex
  char* end = line.data();
  ((end = append(end, numbers)), ...);
  end[-1] = '\n';
  file.write({line.data(), static_cast<std::size_t>(end - line.data())});
}

/// The format has no spelling for NaN or infinity, and the reader would refuse them.
template <class Value>
void check_finite(const std::vector<Value>& values) {
  const auto bad = std::find_if(values.begin(), values.end(), [](Value value) {
    return !std::isfinite(std::real(value)) || !std::isfinite(std::imag(value));
  });
  if (bad != values.end())
    throw InputError("entry ", Position{bad - values.begin()}, " is ", *bad,
                     ", and only finite values can be written.");
}

void check_pattern(GlobalIndex n, const std::vector<Offset>& offsets, const std::vector<Index>& columns,
                   std::size_t values) {
  if (n < 0) throw InputError("the number of columns cannot be negative, but is ", n, ".");
  if (columns.size() != values)
    throw InputError("there are ", columns.size(), " column indices for ", values, " values.");
  if (offsets.empty() || offsets.front() != 0 || static_cast<std::size_t>(offsets.back()) != values)
    throw InputError("the row offsets must run from 0 to the number of entries, ", values, ".");
  if (const auto bad = std::is_sorted_until(offsets.begin(), offsets.end()); bad != offsets.end())
    throw InputError("the row offsets decrease at row ", Position{bad - offsets.begin() - 1}, ".");
  const auto outside = std::find_if(columns.begin(), columns.end(), [n](Index j) { return j < 0 || j >= n; });
  if (outside != columns.end())
    throw InputError("entry ", Position{outside - columns.begin()}, " is in column ", Position{*outside},
                     " of a matrix with ", n, " columns.");
}

template <class Value>
void write_columns(const std::filesystem::path& path, const std::vector<const std::vector<Value>*>& columns) {
  for (const std::vector<Value>* values : columns) check_finite(*values);

  OutputFile file(path);
  file.write(detail::join("%%MatrixMarket matrix array ", field_name<Value>, " general\n"));
  write_line(file, columns.front()->size(), columns.size());
  for (const std::vector<Value>* values : columns)
    for (const Value& value : *values) write_line(file, value);
  file.commit();
}

/// A whole number gets a decimal point, since a row such as 1,5 could be one number with a decimal comma.
void write_cell(OutputFile& file, double number) {
  std::array<char, 25> text;
  const std::string_view digits(text.data(), append(text.data(), number) - 1 - text.data());
  file.write(digits);
  if (digits.find_first_of(".e") == std::string_view::npos) file.write(".0");
}

void write_cell(OutputFile& file, std::complex<double> number) {
  write_cell(file, number.real());
  if (!std::signbit(number.imag())) file.write("+");
  write_cell(file, number.imag());
  file.write("j");
}

template <class Value>
void write_rows(const std::filesystem::path& path, const std::vector<const std::vector<Value>*>& columns,
                char separator) {
  for (const std::vector<Value>* values : columns) check_finite(*values);

  OutputFile file(path);
  for (std::size_t row = 0; row < columns.front()->size(); ++row)
    for (std::size_t column = 0; column < columns.size(); ++column) {
      write_cell(file, (*columns[column])[row]);
      file.write(column + 1 < columns.size() ? std::string_view(&separator, 1) : "\n");
    }
  file.commit();
}

/// Calls `write` with pointers to the columns, which must have one size and one scalar.
template <class Write>
void with_typed_columns(const std::vector<HostValues>& columns, const Write& write) {
  if (columns.empty()) throw InputError("there are no vectors to write.");
  std::visit(
      [&](const auto& first) {
        using Values = std::decay_t<decltype(first)>;
        std::vector<const Values*> typed;
        for (const HostValues& column : columns) {
          typed.push_back(std::get_if<Values>(&column));
          if (typed.back() == nullptr || typed.back()->size() != first.size())
            throw InputError("vector ", typed.size(), " differs from the first in its size or its scalar.");
        }
        write(typed);
      },
      columns.front());
}

}  // namespace

template <class Value>
void write_matrix(const std::filesystem::path& path, GlobalIndex n, const std::vector<Offset>& offsets,
                  const std::vector<Index>& columns, const std::vector<Value>& values) {
  check_pattern(n, offsets, columns, values.size());
  check_finite(values);

  OutputFile file(path);
  file.write(detail::join("%%MatrixMarket matrix coordinate ", field_name<Value>, " general\n"));
  const std::size_t m = offsets.size() - 1;
  write_line(file, m, n, values.size());
  for (std::size_t row = 0; row < m; ++row)
    for (Offset k = offsets[row]; k < offsets[row + 1]; ++k)
      write_line(file, row + 1, GlobalIndex{columns[k]} + 1, values[k]);
  file.commit();
}

template <class Value>
void write_vector(const std::filesystem::path& path, const std::vector<Value>& values) {
  write_columns<Value>(path, {&values});
}

void write_vectors(const std::filesystem::path& path, const std::vector<HostValues>& columns) {
  with_typed_columns(columns, [&](const auto& typed) { write_columns(path, typed); });
}

void detail::write_table(const std::filesystem::path& path, const std::vector<HostValues>& columns, char separator) {
  with_typed_columns(columns, [&](const auto& typed) { write_rows(path, typed, separator); });
}

template void write_matrix(const std::filesystem::path&, GlobalIndex, const std::vector<Offset>&,
                           const std::vector<Index>&, const std::vector<double>&);
template void write_matrix(const std::filesystem::path&, GlobalIndex, const std::vector<Offset>&,
                           const std::vector<Index>&, const std::vector<std::complex<double>>&);
template void write_vector(const std::filesystem::path&, const std::vector<double>&);
template void write_vector(const std::filesystem::path&, const std::vector<std::complex<double>>&);

}  // namespace kola

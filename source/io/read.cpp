#include <algorithm>
#include <kola/io/matrix_market.hpp>
#include <limits>
#include <type_traits>

#include "io/fields.hpp"
#include "io/file_format.hpp"
#include "io/header.hpp"
#include "io/table.hpp"

namespace kola {
namespace {

using namespace detail;
using Symmetry = Header::Symmetry;

template <class Value>
struct Entry {
  Index row;
  Index column;
  Value value;
};

/// Parses the lines that follow a header, and expands them to the entries of the whole matrix.
template <class Value>
class EntryReader {
 public:
  EntryReader(LineReader& lines, const Header& header) : lines_(lines), header_(header), row_(first_stored_row(0)) {}

  template <class Store>
  void read(const ReadProgress& progress, Store store) {
    constexpr GlobalIndex entries_between_reports = 1 << 16;
    Fields fields(lines_);
    for (GlobalIndex count = 0; count < header_.entries; ++count) {
      if (progress && count % entries_between_reports == 0)
        progress(static_cast<double>(count) / static_cast<double>(header_.entries));
      if (!fields.next_line())
        lines_.fail("the file ends after ", count, " of the ", header_.entries, " entries it declares.");

      const Entry<Value> entry = parse(fields);
      store(entry);
      if (header_.symmetry == Symmetry::general) continue;
      if (entry.row == entry.column) {
        check_diagonal(entry.value);
      } else {
        check_one_triangle(entry);
        store(Entry<Value>{entry.column, entry.row, mirror(entry.value)});
      }
    }
    if (fields.next_line()) lines_.fail("the file goes on past the ", header_.entries, " entries it declares.");
  }

 private:
  static constexpr bool is_real = std::is_same_v<Value, double>;

  Entry<Value> parse(Fields& fields) {
    Entry<Value> entry{row_, column_, Value(1)};
    if (header_.format == Header::Format::array) {
      if (++row_ == header_.m) row_ = first_stored_row(++column_);
    } else {
      entry.row = parse_index(fields, "the row index", header_.m);
      if (header_.object == Header::Object::matrix) entry.column = parse_index(fields, "the column index", header_.n);
    }
    if constexpr (!is_real) {
      entry.value = {fields.real("the real part"), fields.real("the imaginary part")};
    } else if (header_.field != Header::Field::pattern) {
      entry.value = fields.real("the value");
    }
    if (!fields.exhausted())
      lines_.fail("the entry has more fields than the banner calls for, from ", in_quotes(fields.word()), " on.");
    return entry;
  }

  Index parse_index(Fields& fields, const char* meaning, GlobalIndex most) const {
    const GlobalIndex index = fields.integer(meaning);
    if (index < 1 || index > most)
      lines_.fail(meaning, " is ", index, ", outside 1 to ", most, index == 0 ? ". Matrix Market counts from 1." : ".");
    return static_cast<Index>(index - 1);
  }

  /// Arrays run down the columns, and those with a symmetry only through the lower triangle.
  Index first_stored_row(Index column) const {
    if (header_.symmetry == Symmetry::general) return 0;
    return header_.symmetry == Symmetry::skew ? column + 1 : column;
  }

  Value mirror(Value value) const {
    if constexpr (!is_real) {
      if (header_.symmetry == Symmetry::hermitian) return std::conj(value);
    }
    return header_.symmetry == Symmetry::skew ? -value : value;
  }

  void check_diagonal(Value value) const {
    constexpr double assembly_rounding = 100 * std::numeric_limits<double>::epsilon();
    if (header_.symmetry == Symmetry::skew && value != Value(0))
      lines_.fail("the diagonal of a skew-symmetric matrix is zero, but this entry is ", value, ".");
    if (header_.symmetry == Symmetry::hermitian && std::abs(std::imag(value)) > assembly_rounding * std::abs(value))
      lines_.fail("the diagonal of a Hermitian matrix is real, but this entry is ", value, ".");
  }

  /// Either triangle will do. With both, mirroring would double what the writer most likely meant once.
  void check_one_triangle(const Entry<Value>& entry) {
    const bool is_above = entry.row < entry.column;
    (is_above ? line_above_ : line_below_) = lines_.line_number();
    if (line_above_ != 0 && line_below_ != 0)
      lines_.fail("this entry is ", is_above ? "above" : "below", " the diagonal and the one on line ",
                  std::min(line_above_, line_below_), " is ", is_above ? "below" : "above",
                  " it, but the banner promises one triangle. If the file holds the whole matrix, end the banner with "
                  "'general'.");
  }

  LineReader& lines_;
  const Header header_;
  Index row_;  // with `column_`, the place of an array's next value
  Index column_ = 0;
  std::int64_t line_above_ = 0;
  std::int64_t line_below_ = 0;
};

/// How many entries to make room for. The header may be wrong, so at most one for each byte of the file.
std::size_t plausible_entries(const LineReader& lines, const Header& header) {
  const auto stored = std::min<std::uintmax_t>(header.entries, lines.stored_bytes());
  return header.symmetry == Symmetry::general ? stored : 2 * stored;
}

template <class Value>
CoordinateMatrix read_entries(LineReader& lines, const Header& header, const ReadProgress& progress) {
  CoordinateMatrix matrix{header.m, header.n, {}, {}, {}};
  auto& values = matrix.values.emplace<std::vector<Value>>();
  const std::size_t room = plausible_entries(lines, header);
  matrix.rows.reserve(room);
  matrix.columns.reserve(room);
  values.reserve(room);

  const bool keeps_zeros = header.format == Header::Format::coordinate;
  EntryReader<Value>(lines, header).read(progress, [&](const Entry<Value>& entry) {
    if (!keeps_zeros && entry.value == Value(0)) return;
    matrix.rows.push_back(entry.row);
    matrix.columns.push_back(entry.column);
    values.push_back(entry.value);
  });
  check_entry_count(static_cast<GlobalIndex>(values.size()), lines);
  return matrix;
}

/// The columns of the file, or its one row.
template <class Value>
std::vector<HostValues> read_dense(LineReader& lines, const Header& header, bool is_row, const ReadProgress& progress) {
  // Grown as entries arrive, so that a wrong size in the header is detected before it is allocated.
  std::vector<std::vector<Value>> vectors(is_row ? 1 : header.n);
  EntryReader<Value>(lines, header).read(progress, [&](const Entry<Value>& entry) {
    std::vector<Value>& values = vectors[is_row ? 0 : entry.column];
    const auto place = static_cast<std::size_t>(is_row ? entry.column : entry.row);
    if (place >= values.size()) values.resize(place + 1);
    values[place] += entry.value;
  });
  for (std::vector<Value>& values : vectors) values.resize(is_row ? header.n : header.m);
  return {std::make_move_iterator(vectors.begin()), std::make_move_iterator(vectors.end())};
}

CoordinateMatrix read_matrix_market(LineReader& lines, const ReadProgress& progress) {
  const Header header = read_header(lines);
  return header.field == Header::Field::complex ? read_entries<std::complex<double>>(lines, header, progress)
                                                : read_entries<double>(lines, header, progress);
}

/// Reads a file of either format as vectors. is_row(m, n) refuses a shape, or says whether its one row is the vector.
template <class IsRow>
std::vector<HostValues> read_as_vectors(LineReader& lines, std::optional<GlobalIndex> size,
                                        const ReadProgress& progress, const IsRow& is_row) {
  if (identify_format(lines) == FileFormat::table) {
    Table table = read_table(lines, size, progress);
    if (size && table.m < *size && table.m * table.n != *size && !table.heading.empty())
      lines.fail("the table has ", table.m, " rows, where ", *size, " are needed. ", in_quotes(table.heading),
                 " above them is not a number, and counts as a header.");
    if (is_row(table.m, table.n)) std::swap(table.m, table.n);
    return columns_of(table);
  }
  const Header header = read_header(lines);
  const auto read = header.field == Header::Field::complex ? read_dense<std::complex<double>> : read_dense<double>;
  return read(lines, header, is_row(header.m, header.n), progress);
}

}  // namespace

CoordinateMatrix read_matrix(const std::filesystem::path& path, const ReadProgress& progress) {
  LineReader lines(path);
  if (identify_format(lines) == FileFormat::table) refuse_table_as_matrix(lines);
  return read_matrix_market(lines, progress);
}

CoordinateMatrix detail::read_matrix_or_table(const std::filesystem::path& path, GlobalIndex most_rows,
                                              const ReadProgress& progress) {
  LineReader lines(path);
  if (identify_format(lines) == FileFormat::table) return entries_of(read_table(lines, most_rows, progress));
  return read_matrix_market(lines, progress);
}

HostValues read_vector(const std::filesystem::path& path, std::optional<GlobalIndex> size,
                       const ReadProgress& progress) {
  LineReader lines(path);
  const auto is_row = [&](GlobalIndex m, GlobalIndex n) {
    if (m != 1 && n != 1)
      lines.fail("the file holds a ", m, " x ", n, " matrix, where one column or one row is needed.");
    if (size && m * n != *size) lines.fail("the vector has ", m * n, " entries, where ", *size, " are needed.");
    return n != 1;
  };
  return std::move(read_as_vectors(lines, size, progress, is_row).front());
}

std::vector<HostValues> read_vectors(const std::filesystem::path& path, GlobalIndex size,
                                     const ReadProgress& progress) {
  LineReader lines(path);
  return read_as_vectors(lines, size, progress, [&](GlobalIndex m, GlobalIndex n) {
    if (m == 1 && n == size && size != 1) return true;
    if (m != size && (m == 1 || n == 1)) lines.fail("the vector has ", m * n, " entries, where ", size, " are needed.");
    if (m != size || n < 1 || n > most_vectors)
      lines.fail("the file holds a ", m, " x ", n, " matrix, where ", size, " rows and 1 to ", most_vectors,
                 " columns are needed.");
    return false;
  });
}

}  // namespace kola

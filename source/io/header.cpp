#include "io/header.hpp"

#include <initializer_list>
#include <limits>
#include <string>
#include <utility>

#include "io/fields.hpp"

namespace kola::detail {
namespace {

using Object = Header::Object;
using Format = Header::Format;
using Field = Header::Field;
template <class Value>
Value keyword(Fields& banner, const LineReader& lines, const char* meaning,
              std::initializer_list<std::pair<const char*, Value>> choices) {
  const std::string_view word = banner.word();
  std::string names;
  for (const auto& [name, value] : choices) {
    if (lower_case(word) == name) return value;
    names.append(names.empty() ? "" : ", ").append(name);
  }
  lines.fail("the banner's ", meaning, " is ", word.empty() ? "missing" : in_quotes(word), ". It takes ", names, ".");
}

/// Otherwise a carriage return is a blank, as it must be where columns of CRLF files have been pasted together.
bool first_line_ends_in_carriage_return(std::string_view text) {
  const std::size_t next = text.find_first_not_of(" \t\r", text.find_first_of("\r\n", text.find('%')));
  return next != std::string_view::npos && text[next] != '\n';
}

/// The first line that is not blank, past its %%MatrixMarket.
Fields find_banner(LineReader& lines) {
  if (first_line_ends_in_carriage_return(lines.start())) lines.end_lines_at_carriage_returns();
  while (std::optional<std::string_view> line = lines.next()) {
    line = without_byte_order_mark(*line);
    Fields banner(lines);
    banner.start(*line);
    const std::string word = lower_case(banner.word());
    if (word == "%%matrixmarket" || word == "%matrixmarket") return banner;
    if (!word.empty()) lines.fail("the file begins with ", in_quotes(*line), ". ", banner_advice);
  }
  lines.fail("the file is empty.");
}

void read_banner(LineReader& lines, Header& header) {
  Fields banner = find_banner(lines);
  header.object = keyword<Object>(banner, lines, "object", {{"matrix", Object::matrix}, {"vector", Object::vector}});
  header.format =
      keyword<Format>(banner, lines, "format", {{"coordinate", Format::coordinate}, {"array", Format::array}});
  header.field = keyword<Field>(banner, lines, "field",
                                {{"real", Field::real},
                                 {"double", Field::real},
                                 {"integer", Field::real},
                                 {"unsigned-integer", Field::real},
                                 {"complex", Field::complex},
                                 {"pattern", Field::pattern}});
  if (header.format == Format::array && header.field == Field::pattern) lines.fail("an array cannot be a pattern.");
  if (header.object == Object::vector && banner.exhausted()) return;

  header.symmetry = keyword<Header::Symmetry>(banner, lines, "symmetry",
                                              {{"general", Header::Symmetry::general},
                                               {"symmetric", Header::Symmetry::symmetric},
                                               {"skew-symmetric", Header::Symmetry::skew},
                                               {"hermitian", Header::Symmetry::hermitian}});
  if (!banner.exhausted()) lines.fail("the banner goes on after its symmetry, with ", in_quotes(banner.word()), ".");
}

GlobalIndex array_entries(const Header& header) {
  if (header.symmetry == Header::Symmetry::general) return header.m * header.n;
  return header.m * (header.symmetry == Header::Symmetry::skew ? header.m - 1 : header.m + 1) / 2;
}

void read_sizes(LineReader& lines, Header& header) {
  Fields sizes(lines);
  if (!sizes.next_line()) lines.fail("the file ends before its size line.");
  const auto count = [&](const char* meaning, GlobalIndex most) {
    const GlobalIndex number = sizes.integer(meaning);
    if (number < 0) lines.fail(meaning, " is ", number, ", which is negative.");
    if (number > most) lines.fail(meaning, " is ", number, ", and Kola holds at most ", most, ".");
    return number;
  };
  // One less than Index holds, so that a count of row offsets fits too.
  constexpr GlobalIndex most_rows = std::numeric_limits<Index>::max() - 1;
  header.m = count("the number of rows", most_rows);
  if (header.object == Object::matrix) header.n = count("the number of columns", most_rows);
  header.entries = header.format == Format::array
                       ? array_entries(header)
                       : count("the number of entries", std::numeric_limits<GlobalIndex>::max() / 2);
  if (!sizes.exhausted())
    lines.fail("the size line has more fields than the banner calls for, from ", in_quotes(sizes.word()), " on.");
}

}  // namespace

Header read_header(LineReader& lines) {
  Header header;
  read_banner(lines, header);
  read_sizes(lines, header);
  check_entry_count(header.entries, lines);
  if (header.symmetry != Header::Symmetry::general) {
    if (header.m != header.n)
      lines.fail("the matrix is ", header.m, " x ", header.n, ", but only a square one can be stored as a triangle.");
    // All but the diagonal will be mirrored.
    check_entry_count(2 * header.entries - header.m, lines);
  }
  return header;
}

void check_entry_count(GlobalIndex entries, const LineReader& lines) {
  constexpr GlobalIndex most = std::numeric_limits<Offset>::max();
  if (entries > most)
    lines.fail("the file declares a matrix of ", entries, " entries, and this build of Kola holds at most ", most,
               ". If the size line is right, configure with -DKOLA_WIDE_OFFSETS=ON.");
}

}  // namespace kola::detail

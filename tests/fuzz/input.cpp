// A libFuzzer target for all text that Kola reads: Matrix Market, tables, and options as lines of KEY=VALUE. A refusal
// is fine. A crash, a leak, an exception of another kind or a result that breaks its promises is not.
#include <sys/mman.h>
#include <unistd.h>

#include <cmath>
#include <cstdint>
#include <cstdlib>
#include <kola/base/error.hpp>
#include <kola/io/matrix_market.hpp>
#include <kola/solver/options.hpp>
#include <sstream>

namespace {

void require(bool holds) {
  if (!holds) std::abort();
}

void check_values(const kola::HostValues& values, std::size_t size) {
  std::visit(
      [size](const auto& numbers) {
        require(numbers.size() == size);
        for (const auto& number : numbers) require(!std::isnan(std::abs(number)));
      },
      values);
}

void read_as_matrix(const std::string& file) {
  const kola::CoordinateMatrix matrix = kola::read_matrix(file);
  require(matrix.rows.size() == matrix.columns.size());
  check_values(matrix.values, matrix.rows.size());
  for (std::size_t k = 0; k < matrix.rows.size(); ++k)
    require(matrix.rows[k] >= 0 && matrix.rows[k] < matrix.m && matrix.columns[k] >= 0 && matrix.columns[k] < matrix.n);
}

void read_as_vectors(const std::string& file) {
  for (const kola::HostValues& vector : kola::read_vectors(file, 3)) check_values(vector, 3);
}

/// What an option shows must read back as itself.
void read_as_options(const std::string& text) {
  std::istringstream lines(text);
  for (std::string key, value; std::getline(lines, key, '=') && std::getline(lines, value);) {
    const std::string shown = kola::Options().set(key, value).get(key);
    require(kola::Options().set(key, shown).get(key) == shown);
  }
}

void bear_refusal(void (*read)(const std::string&), const std::string& input) {
  try {
    read(input);
  } catch (const kola::Error& error) {
    require(*error.what() != '\0');
  }
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static const int descriptor = memfd_create("input", 0);
  require(ftruncate(descriptor, 0) == 0 && pwrite(descriptor, data, size, 0) == static_cast<ssize_t>(size));
  const std::string file = "/proc/self/fd/" + std::to_string(descriptor);
  bear_refusal(read_as_matrix, file);
  bear_refusal(read_as_vectors, file);
  bear_refusal(read_as_options, {data, data + size});
  return 0;
}

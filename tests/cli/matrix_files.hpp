#pragma once

#include <sstream>

#include "support/models.hpp"

namespace kola::test {

/// The text of a Matrix Market file with the real parts.
inline std::string matrix_market_text(const HostMatrix& A) {
  std::ostringstream text;
  text.precision(17);
  text << "%%MatrixMarket matrix coordinate real general\n" << A.m << ' ' << A.n << ' ' << A.entries.size() << '\n';
  for (const Entry& entry : A.entries)
    text << entry.row + 1 << ' ' << entry.column + 1 << ' ' << entry.value.real() << '\n';
  return text.str();
}

}  // namespace kola::test

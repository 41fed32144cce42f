#pragma once
#include <cstdlib>
namespace kola::detail {
inline int tune_value(const char* name, int otherwise) {
  const char* s = std::getenv(name);
  return s ? std::atoi(s) : otherwise;
}
}  // namespace kola::detail
#define TUNE(name, otherwise) ::kola::detail::tune_value("T_" name, otherwise)

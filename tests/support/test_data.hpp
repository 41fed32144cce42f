#pragma once

#include <cstdlib>
#include <filesystem>

namespace kola::test {

/// The folder of public matrices and format samples. Tests that need it skip where it is absent.
inline std::filesystem::path test_data() {
  const char* folder = std::getenv("KOLA_TEST_DATA");
  return folder != nullptr ? folder : "../shared";
}

}  // namespace kola::test

#pragma once

#include <gtest/gtest.h>

#include <kola/krylov/report.hpp>
#include <string>

namespace kola::test {

/// Whether `call` throws an `Expected` whose message holds `words`.
template <class Expected, class Call>
testing::AssertionResult throws(const char* words, const Call& call) {
  try {
    static_cast<void>(call());
  } catch (const Expected& error) {
    if (std::string(error.what()).find(words) != std::string::npos) return testing::AssertionSuccess();
    return testing::AssertionFailure() << "the message is: " << error.what();
  }
  return testing::AssertionFailure() << "nothing was thrown";
}

/// Whether one of the report's notes holds `words`.
inline testing::AssertionResult mentions(const Report& report, const char* words) {
  for (const std::string& note : report.notes)
    if (note.find(words) != std::string::npos) return testing::AssertionSuccess();
  return testing::AssertionFailure() << '\n' << report;
}

}  // namespace kola::test

#pragma once

#include <kola/interop/c.h>

#include "base/stopwatch.hpp"

namespace kola::c {

/// Asks a caller whether to stop, seldom enough that the question may be costly, and remembers a yes.
class Poll {
 public:
  Poll(kola_stop_function function, void* user) : function_(function), user_(user) {}

  void restart() { *this = Poll(function_, user_); }

  bool says_stop() {
    constexpr double interval_seconds = 0.1;
    if (!has_stopped_ && since_question_.seconds() >= interval_seconds) {
      has_stopped_ = function_(user_) != 0;
      since_question_ = {};
    }
    return has_stopped_;
  }

 private:
  kola_stop_function function_;
  void* user_;
  detail::Stopwatch since_question_;
  bool has_stopped_ = false;
};

}  // namespace kola::c

// Messages that name rows, for callers who count them in another way.
#pragma once

#include <functional>
#include <kola/base/error.hpp>

#include "base/messages.hpp"

namespace kola::detail {

/// Streams `parts` into both wordings.
template <class... Parts>
Wordings worded(const Parts&... parts) {
  return {join_from(0, parts...), join_from(1, parts...)};
}

inline Wordings operator+(const Wordings& a, const Wordings& b) {
  return {a.from_zero + b.from_zero, a.from_one + b.from_one};
}

/// The message of the error that rank 0 has, so that all ranks' reports read alike. Collective.
inline Wordings as_on_first_rank(const Communicator& ranks, const Error& error) {
  Wordings message{error.what(), error.one_based()};
  broadcast(ranks, 0, message.from_zero);
  broadcast(ranks, 0, message.from_one);
  return message;
}

/// The message with each Position replaced by number_of(index). They are the numbers in which the wordings differ.
inline Wordings renumbered(const Wordings& message, const std::function<GlobalIndex(GlobalIndex)>& number_of) {
  constexpr const char* digits = "0123456789";
  const auto take = [](std::string& text, std::size_t count) {
    std::string head = text.substr(0, count);
    text.erase(0, count);
    return head;
  };
  Wordings result;
  for (Wordings rest = message; !rest.from_zero.empty();) {
    const std::size_t letters = rest.from_zero.find_first_of(digits);
    result = result + Wordings{take(rest.from_zero, letters), take(rest.from_one, letters)};
    const std::string zero = take(rest.from_zero, rest.from_zero.find_first_not_of(digits));
    const std::string one = take(rest.from_one, rest.from_one.find_first_not_of(digits));
    result = result + (zero == one ? worded(zero) : worded(Position{number_of(std::stoll(zero))}));
  }
  return result;
}

}  // namespace kola::detail

#pragma once

#include <vector>

#include "base/messages.hpp"
#include "device/array.hpp"

namespace kola::detail {

/// A fixed pattern of messages: which of its items this rank sends to whom, and what it receives.
struct Route {
  /// `outgoing` holds the picks for each rank. `incoming` holds, for each rank, where its items go.
  Route(const Context& owner, const Mail<Offset>& outgoing, const Mail<Offset>& incoming);

  Context context;
  std::vector<Stretch> targets;
  std::vector<Stretch> sources;
  Array<Offset> picks;   ///< For each item sent: its position, or the complement of that for its conjugate.
  Array<Offset> places;  ///< For each item received: its position.
};

/// Consecutive positions from `first` on, for as many items as `mail` holds.
template <class T>
Mail<Offset> places_in_turn(const Mail<T>& mail, Offset first) {
  Mail<Offset> places;
  for (const auto& [rank, items] : mail)
    for (std::size_t i = 0; i < items.size(); ++i) places[rank].push_back(first++);
  return places;
}

}  // namespace kola::detail

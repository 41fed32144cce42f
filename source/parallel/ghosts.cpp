#include "parallel/ghosts.hpp"

#include <algorithm>
#include <kola/base/error.hpp>
#include <unordered_map>

#include "base/scalar_math.hpp"

namespace kola::detail {
namespace {

template <class T>
std::vector<GlobalIndex> widened(const Context& context, InputIndices indices) {
  const std::vector<T> items = download(context, static_cast<const T*>(indices.data()), indices.size());
  return {items.begin(), items.end()};
}

void check_ghosts(const Partition& partition, std::vector<GlobalIndex> sorted) {
  std::sort(sorted.begin(), sorted.end());
  for (std::size_t i = 0; i < sorted.size(); ++i) {
    const Position ghost{sorted[i]};
    if (ghost.index < 0 || ghost.index >= partition.size())
      throw InputError("ghost ", ghost, " lies outside a partition of ", partition.size(), ".");
    if (partition.owns(ghost.index)) throw InputError("ghost ", ghost, " is owned by the rank that lists it.");
    if (i > 0 && sorted[i - 1] == ghost.index) throw InputError("ghost ", ghost, " is listed twice.");
  }
}

/// A label with its number, or with -1 if that is being asked for.
struct Label {
  GlobalIndex label;
  GlobalIndex number;
};

}  // namespace

std::vector<GlobalIndex> indices_on_host(const Context& context, InputIndices indices) {
  if (indices.item_bytes() == 8) return widened<std::int64_t>(context, indices);
  return indices.is_signed() ? widened<std::int32_t>(context, indices) : widened<std::uint32_t>(context, indices);
}

std::shared_ptr<const Ghosts> find_ghosts(const Partition& partition, std::vector<GlobalIndex> indices) {
  const Communicator& ranks = partition.communicator();
  collectively(ranks, [&] { check_ghosts(partition, indices); });
  if (ranks.size() == 1) return nullptr;

  Mail<GlobalIndex> requests;
  Mail<Offset> places;
  for (std::size_t i = 0; i < indices.size(); ++i) {
    const int owner = partition.owner(indices[i]);
    requests[owner].push_back(indices[i]);
    places[owner].push_back(static_cast<Offset>(i));
  }
  Mail<Offset> picks;
  for (const auto& [rank, wanted] : deliver(ranks, requests))
    for (const GlobalIndex index : wanted) picks[rank].push_back(static_cast<Offset>(index - partition.first_owned()));
  return std::make_shared<const Ghosts>(Ghosts{std::move(indices), Route(partition.context(), picks, places)});
}

// Owners and users of a label meet at the rank that its hash names, so no rank learns all labels.
std::vector<GlobalIndex> resolve_ghost_labels(const Partition& partition, const std::vector<GlobalIndex>& labels) {
  const Communicator& ranks = partition.communicator();
  const auto owned = static_cast<std::size_t>(partition.locally_owned_size());
  collectively(ranks, [&] {
    if (labels.size() < owned)
      throw InputError("the rank owns ", owned, " unknowns, but lists only ", labels.size(), " labels.");
  });
  Mail<Label> letters;
  for (std::size_t i = 0; i < labels.size(); ++i)
    letters[static_cast<int>(scramble(labels[i]) % ranks.size())].push_back(
        {labels[i], i < owned ? partition.first_owned() + static_cast<GlobalIndex>(i) : -1});
  letters = deliver(ranks, letters);

  std::unordered_map<GlobalIndex, GlobalIndex> numbers;
  Mail<Label> answers;
  collectively(ranks, [&] {
    for (const auto& [rank, items] : letters)
      for (const Label& item : items)
        if (item.number >= 0 && !numbers.emplace(item.label, item.number).second)
          throw InputError("label ", item.label, " is owned twice, by ranks ", partition.owner(numbers[item.label]),
                           " and ", rank, ".");
    for (const auto& [rank, items] : letters)
      for (const Label& item : items) {
        if (item.number >= 0) continue;
        const auto found = numbers.find(item.label);
        if (found == numbers.end())
          throw InputError("label ", item.label, " is a ghost of rank ", rank, ", but no rank owns it.");
        if (partition.owner(found->second) == rank)
          throw InputError("label ", item.label, " is both owned by rank ", rank, " and its ghost.");
        answers[rank].push_back({item.label, found->second});
      }
  });

  numbers.clear();
  for (const auto& [rank, items] : deliver(ranks, answers))
    for (const Label& item : items) numbers[item.label] = item.number;
  std::vector<GlobalIndex> ghosts;
  for (std::size_t i = owned; i < labels.size(); ++i) ghosts.push_back(numbers.at(labels[i]));
  return ghosts;
}

}  // namespace kola::detail

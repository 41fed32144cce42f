#include "assembly/constraint_lines.hpp"

#include <algorithm>
#include <kola/base/error.hpp>

#include "assembly/constraint_chains.hpp"
#include "base/instantiate.hpp"
#include "parallel/ghosts.hpp"
#include "sparse/input/coordinates.hpp"

namespace kola::detail {
namespace {

/// A round follows each chain across one more boundary between ranks. The limit is a guess at what meshes need.
constexpr int most_exchange_rounds = 4;

/// A line is sent as its terms, and then its constant with no master.
template <class Number>
struct PackedTerm {
  static constexpr GlobalIndex no_master = -1;

  GlobalIndex unknown;
  GlobalIndex master;
  Number weight;
};

template <class Number, class Line>
void pack(std::vector<PackedTerm<Number>>& letter, GlobalIndex unknown, const Line& line) {
  for (const auto& term : line.terms) letter.push_back({unknown, term.master, term.weight});
  letter.push_back({unknown, PackedTerm<Number>::no_master, line.constant});
}

/// Calls take(unknown, line) for each line, in the order of the ranks.
template <class Line, class Number, class Take>
void unpack(const Mail<PackedTerm<Number>>& mail, const Take& take) {
  Line line;
  for (const auto& letter : mail)
    for (const PackedTerm<Number>& item : letter.second) {
      if (item.master != PackedTerm<Number>::no_master) {
        line.terms.push_back({item.master, item.weight});
        continue;
      }
      line.constant = item.weight;
      take(item.unknown, std::exchange(line, {}));
    }
}

/// Sends each line to the rank that `destination` names for its unknown. Collective.
template <class Line, class Destination>
std::map<GlobalIndex, Line> send_lines(const Communicator& ranks, const std::map<GlobalIndex, Line>& lines,
                                       const Destination& destination) {
  Mail<PackedTerm<decltype(Line::constant)>> letters;
  for (const auto& [unknown, line] : lines) pack(letters[destination(unknown)], unknown, line);
  std::map<GlobalIndex, Line> received;
  unpack<Line>(deliver(ranks, letters),
               [&](GlobalIndex unknown, const Line& line) { received.emplace(unknown, line); });
  return received;
}

template <class Lines>
std::vector<GlobalIndex> masters_of(const Lines& lines) {
  std::vector<GlobalIndex> masters;
  for (const auto& each : lines)
    for (const auto& term : each.second.terms) masters.push_back(term.master);
  return masters;
}

template <class Line>
bool agree(Line line, const Line& other, double tolerance, double largest_constant) {
  Largest weights;
  for (const auto& term : other.terms) {
    weights.add(magnitude(term.weight));
    line.terms.push_back({term.master, -term.weight});
  }
  merge_terms(line.terms);
  return magnitude(line.constant - other.constant) <= tolerance * largest_constant &&
         std::all_of(line.terms.begin(), line.terms.end(),
                     [&](const auto& term) { return magnitude(term.weight) <= tolerance * weights.value; });
}

template <class Scalar>
std::vector<Scalar> finite_values_on_host(const Context& context, InputValues<Scalar> input, const char* name) {
  std::vector<Scalar> values = download(context, static_cast<const Scalar*>(input.data()), input.size());
  const auto fault = std::find_if(values.begin(), values.end(), [](const Scalar& value) { return !is_finite(value); });
  if (fault != values.end())
    throw InputError("the constraints' ", name, " ", Position{fault - values.begin()}, " is not finite.");
  return values;
}

}  // namespace

template <class Scalar>
ConstraintLines<Scalar>::ConstraintLines(const Partition& unknowns, InputIndices constrained, InputIndices offsets,
                                         InputIndices masters, InputValues<Scalar> weights)
    : unknowns_(unknowns),
      given_(made_collectively(unknowns.communicator(), [&] { return read(constrained, offsets, masters, weights); })),
      owned_(resolve(given_)) {}

template <class Scalar>
auto ConstraintLines<Scalar>::read(InputIndices constrained, InputIndices offsets, InputIndices masters,
                                   InputValues<Scalar> weights) const -> List {
  if (offsets.size() != constrained.size() + 1 || masters.size() != weights.size())
    throw InputError("constraints take one offset more than their number, and a weight for each master, but ",
                     constrained.size(), " came with ", offsets.size(), " offsets, ", masters.size(), " masters and ",
                     weights.size(), " weights.");
  const Context& context = unknowns_.context();
  const std::vector<GlobalIndex> starts = indices_on_host(context, offsets);
  if (starts.front() != 0 || starts.back() != static_cast<GlobalIndex>(masters.size()) ||
      !std::is_sorted(starts.begin(), starts.end()))
    throw InputError("the constraints' offsets must rise from 0 to the ", masters.size(), " masters.");
  const std::vector<GlobalIndex> local_unknowns = indices_on_host(context, constrained);
  const std::vector<GlobalIndex> local_masters = indices_on_host(context, masters);
  const std::vector<Scalar> values = finite_values_on_host(context, weights, "weight");

  List given(constrained.size());
  const Index owned = unknowns_.locally_owned_size();
  for (GlobalIndex c = 0; c < static_cast<GlobalIndex>(given.size()); ++c) {
    const auto global = [&](GlobalIndex local) {
      if (local < 0 || local >= owned + unknowns_.n_ghosts())
        throw InputError("constraint ", Position{c}, " names unknown ", Position{local}, ", but there are ",
                         owned + unknowns_.n_ghosts(), ". Their numbers are local: the owned ones, then the ghosts.");
      return local < owned ? unknowns_.first_owned() + local : unknowns_.ghost_indices()[local - owned];
    };
    given[c].first = global(local_unknowns[c]);
    for (GlobalIndex k = starts[c]; k < starts[c + 1]; ++k)
      if (values[k] != Scalar(0)) given[c].second.terms.push_back({global(local_masters[k]), widen(values[k])});
  }
  return given;
}

template <class Scalar>
void ConstraintLines<Scalar>::set_constants(InputValues<Scalar> constants) {
  collectively(unknowns_.communicator(), [&] {
    if (constants.size() != given_.size())
      throw InputError("there are ", given_.size(), " constraints, but ", constants.size(), " inhomogeneities.");
    const std::vector<Scalar> values = finite_values_on_host(unknowns_.context(), constants, "inhomogeneity");
    for (std::size_t c = 0; c < values.size(); ++c) given_[c].second.constant = widen(values[c]);
  });
  owned_ = resolve(given_);
}

template <class Scalar>
auto ConstraintLines<Scalar>::resolve(const List& given) const -> Lines {
  const Communicator& ranks = unknowns_.communicator();
  Mail<PackedTerm<Wide<Scalar>>> to_owners;
  Largest constants;
  for (const auto& [unknown, line] : given) {
    pack(to_owners[unknowns_.owner(unknown)], unknown, line);
    constants.add(magnitude(line.constant));
  }
  Lines open;
  List duplicates;
  unpack<Line>(deliver(ranks, to_owners), [&](GlobalIndex unknown, const Line& line) {
    if (!open.emplace(unknown, line).second) duplicates.emplace_back(unknown, line);
  });
  Lines lines = close_chains(std::move(open));
  const Lines masters_of_duplicates = fetch_from(lines, masters_of(duplicates));
  for (auto& duplicate : duplicates) substitute(duplicate.second, masters_of_duplicates);

  constexpr double tolerance = 1000 * epsilon<Scalar>;  // an empirical allowance for the rounding of substitutions
  constants = join_across(ranks, constants);
  collectively(ranks, [&] {
    for (const auto& [unknown, line] : duplicates)
      if (!agree(line, lines.at(unknown), tolerance, constants.value))
        throw InputError("unknown ", Position{unknown},
                         " has two constraints that contradict each other. Keep one, or make their masters agree.");
  });
  return lines;
}

template <class Scalar>
auto ConstraintLines<Scalar>::close_chains(Lines open) const -> Lines {
  Lines closed;
  for (int round = 0; round < most_exchange_rounds; ++round) {
    std::vector<GlobalIndex> ghosts = masters_of(open);
    const auto is_owned = [this](GlobalIndex master) { return unknowns_.owns(master); };
    ghosts.erase(std::remove_if(ghosts.begin(), ghosts.end(), is_owned), ghosts.end());
    close_lines(open, closed, fetch_from(open, ghosts));
    if (!on_any_rank(unknowns_.communicator(), !open.empty())) return closed;
    const Lines closed_masters = fetch_from(closed, masters_of(open));
    for (auto& line : open) substitute(line.second, closed_masters);
  }
  closed.merge(close_on_first_rank(open));
  return closed;
}

// A chain may change rank at every link, and would then take as many rounds as it has lines.
template <class Scalar>
auto ConstraintLines<Scalar>::close_on_first_rank(const Lines& open) const -> Lines {
  const Communicator& ranks = unknowns_.communicator();
  Lines all_open = send_lines(ranks, open, [](GlobalIndex) { return 0; });
  Lines closed;
  collectively(ranks, [&] {
    close_lines(all_open, closed, {});
    if (!all_open.empty())
      throw InputError("the constraint on unknown ", Position{unknown_in_cycle(all_open)},
                       " lies in a cycle. Leave one unknown of the cycle free.");
  });
  return send_lines(ranks, closed, [this](GlobalIndex unknown) { return unknowns_.owner(unknown); });
}

template <class Scalar>
auto ConstraintLines<Scalar>::fetch_from(const Lines& lines, const std::vector<GlobalIndex>& unknowns) const -> Lines {
  const Communicator& ranks = unknowns_.communicator();
  Mail<GlobalIndex> requests;
  for (const GlobalIndex unknown : unknowns) requests[unknowns_.owner(unknown)].push_back(unknown);
  for (auto& letter : requests) sort_and_merge(letter.second);
  Mail<PackedTerm<Wide<Scalar>>> replies;
  for (const auto& [rank, asked] : deliver(ranks, requests))
    for (const GlobalIndex unknown : asked)
      if (const auto found = lines.find(unknown); found != lines.end()) pack(replies[rank], unknown, found->second);
  Lines fetched;
  unpack<Line>(deliver(ranks, replies), [&](GlobalIndex unknown, const Line& line) { fetched.emplace(unknown, line); });
  return fetched;
}

KOLA_INSTANTIATE(ConstraintLines);

}  // namespace kola::detail

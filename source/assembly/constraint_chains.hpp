// Substitution of affine constraints into one another, within one rank. A line is "closed" once none of its masters is
// constrained, and "open" until then. Only closed lines are ever substituted, so no line grows past its final length
// by more than the masters it was given.
#pragma once

#include <algorithm>
#include <kola/base/index.hpp>
#include <map>
#include <set>
#include <utility>
#include <vector>

namespace kola::detail {

/// Leaves one term for each master, in ascending order, and none whose weight is zero.
template <class Term>
void merge_terms(std::vector<Term>& terms) {
  std::stable_sort(terms.begin(), terms.end(), [](const Term& a, const Term& b) { return a.master < b.master; });
  std::vector<Term> merged;
  for (const Term& term : terms) {
    if (merged.empty() || merged.back().master != term.master) merged.push_back({term.master, 0});
    merged.back().weight += term.weight;
  }
  const auto vanishes = [](const Term& term) { return term.weight == decltype(term.weight)(0); };
  merged.erase(std::remove_if(merged.begin(), merged.end(), vanishes), merged.end());
  terms = std::move(merged);
}

/// Replaces each master that has a line by that line.
template <class Line>
void substitute(Line& line, const std::map<GlobalIndex, Line>& lines) {
  for (const auto& term : std::exchange(line.terms, {})) {
    const auto found = lines.find(term.master);
    if (found == lines.end()) {
      line.terms.push_back(term);
      continue;
    }
    for (const auto& inner : found->second.terms) line.terms.push_back({inner.master, term.weight * inner.weight});
    line.constant += term.weight * found->second.constant;
  }
  merge_terms(line.terms);
}

/// Moves lines from `open` to `closed` by a depth-first search, masters first, so that each is substituted into once.
/// Those that lead to a cycle or to a line of `open_elsewhere` stay open.
template <class Lines>
void close_lines(Lines& open, Lines& closed, const Lines& open_elsewhere) {
  struct Visit {
    typename Lines::iterator line;
    std::size_t next_term;
  };
  Lines visited;  // and still open
  std::vector<Visit> path;
  const auto visit = [&](auto line) { path.push_back({visited.insert(open.extract(line)).position, 0}); };
  while (!open.empty() || !path.empty()) {
    if (path.empty()) visit(open.begin());
    auto& [line, next_term] = path.back();
    if (next_term == line->second.terms.size()) {
      substitute(line->second, closed);
      closed.insert(visited.extract(line));
      path.pop_back();
      continue;
    }
    const GlobalIndex master = line->second.terms[next_term++].master;
    if (const auto found = open.find(master); found != open.end()) {
      visit(found);
    } else if (visited.count(master) > 0 || open_elsewhere.count(master) > 0) {
      path.clear();
    }
  }
  open = std::move(visited);
}

/// Each line of `open` must have a master in it, as is so when close_lines() has seen all lines and left these.
template <class Lines>
GlobalIndex unknown_in_cycle(const Lines& open) {
  const auto is_open = [&open](const auto& term) { return open.count(term.master) > 0; };
  std::set<GlobalIndex> passed;
  GlobalIndex unknown = open.begin()->first;
  while (passed.insert(unknown).second) {
    const auto& terms = open.at(unknown).terms;
    unknown = std::find_if(terms.begin(), terms.end(), is_open)->master;
  }
  return unknown;
}

}  // namespace kola::detail

#include "parallel/route.hpp"

namespace kola::detail {
namespace {

std::vector<Offset> line_up(const Mail<Offset>& mail, std::vector<Stretch>& stretches) {
  std::vector<Offset> all;
  for (const auto& [rank, items] : mail) {
    if (!items.empty()) stretches.push_back({rank, all.size(), items.size()});
    all.insert(all.end(), items.begin(), items.end());
  }
  return all;
}

}  // namespace

Route::Route(const Context& owner, const Mail<Offset>& outgoing, const Mail<Offset>& incoming)
    : context(owner),
      picks(upload(owner, line_up(outgoing, targets))),
      places(upload(owner, line_up(incoming, sources))) {}

}  // namespace kola::detail

#include "solver/upkeep.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace kola::detail {
namespace {

/// A solve that gains less says too little about its preconditioner.
constexpr double fewest_decades = 0.5;

constexpr int longest_pause = 32;

}  // namespace

void UpkeepPolicy::note_setup(Upkeep done, double refresh_price, double rebuild_price) {
  refresh_price_ = refresh_price;
  rebuild_price_ = rebuild_price;
  is_measured_ = false;
  stale_waste_ = 0;
  stale_solves_ = 0;
  if (done != Upkeep::rebuild) return;
  structure_waste_ = 0;
  rebuilt_rate_.reset();
}

void UpkeepPolicy::note_progress(int iterations, double decades, bool was_stale) {
  if (!was_stale && !is_measured_ && decades >= fewest_decades) {
    refreshed_rate_ = iterations / decades;
    rebuilt_rate_ = std::min(*refreshed_rate_, rebuilt_rate_.value_or(HUGE_VAL));
    is_measured_ = true;
  }
  if (!refreshed_rate_) return;
  if (rebuilt_rate_) structure_waste_ += (*refreshed_rate_ - *rebuilt_rate_) * decades;
  if (!was_stale) return;
  stale_waste_ = std::max(0.0, stale_waste_ + iterations - *refreshed_rate_ * decades);
  if (++stale_solves_ > 1) next_pause_ = 1;
}

Upkeep UpkeepPolicy::choose() {
  if (structure_waste_ >= rebuild_price_) return Upkeep::rebuild;
  if (pause_ > 0) {
    --pause_;
    return renewal();
  }
  if (!refreshed_rate_ || refresh_price_ == 0) return renewal();
  return stale_waste_ < refresh_price_ ? Upkeep::keep : give_up(Upkeep::keep);
}

std::optional<int> UpkeepPolicy::allowance(Upkeep done, double decades) const {
  double iterations = HUGE_VAL;
  if (done == Upkeep::keep && refreshed_rate_) iterations = *refreshed_rate_ * decades + refresh_price_ - stale_waste_;
  if (done == Upkeep::refresh && rebuilt_rate_) iterations = *rebuilt_rate_ * decades + rebuild_price_;
  if (iterations >= std::numeric_limits<int>::max()) return std::nullopt;
  return static_cast<int>(std::ceil(iterations));
}

Upkeep UpkeepPolicy::give_up(Upkeep done) {
  if (done != Upkeep::keep) return Upkeep::rebuild;
  if (stale_solves_ <= 1) {  // one change was enough to spoil it, so the next are likely to as well
    pause_ = next_pause_;
    next_pause_ = std::min(2 * next_pause_, longest_pause);
  }
  return renewal();
}

Upkeep UpkeepPolicy::renewal() const {
  return structure_waste_ >= rebuild_price_ - refresh_price_ ? Upkeep::rebuild : Upkeep::refresh;
}

}  // namespace kola::detail

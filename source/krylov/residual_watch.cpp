#include "krylov/residual_watch.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace kola::detail {

// A method with one level can need iterations in proportion to the mesh's width to come back from a rise.
ResidualWatch::ResidualWatch(int patience, GlobalIndex rows, double spread, bool is_quick)
    : patience_(patience),
      shortest_rest_(is_quick ? 4 : 32),
      growth_allowed_(std::max(1e3, spread)),
      decades_allowed_(150 + std::sqrt(static_cast<double>(rows))) {}

void ResidualWatch::restart(int iterations, double norm) {
  iterations_ = resting_since_ = iterations;
  norm_ = lowest_ = level_ = to_halve_ = norm;
  start_ = std::max(start_, norm);
  recent_ = {};
  symptom_ = Symptom::none;
  expect_gain();
}

void ResidualWatch::record(int iterations, double norm) {
  iterations_ = iterations;
  norm_ = norm;
  if (norm <= milestone_ / 10) expect_gain();
  if (norm < lowest_) lowest_ = level_ = norm;
  if (norm <= to_halve_ / 2) {
    to_halve_ = norm;
    resting_since_ = iterations;
  }
  if (shows_no_gain()) symptom_ = std::max(symptom_, Symptom::no_gain);
  if (shows_plateau()) symptom_ = std::max(symptom_, Symptom::plateau);
  if (shows_divergence()) symptom_ = Symptom::divergence;
}

void ResidualWatch::dismiss_symptom() {
  has_met_plateau_ = has_met_plateau_ || symptom_ == Symptom::plateau;
  if (symptom_ == Symptom::divergence) decades_above_ = 0;
  symptom_ = Symptom::none;
  level_ = norm_;
  resting_since_ = last_look_ = iterations_;
}

void ResidualWatch::expect_gain() {
  milestone_ = norm_;
  if (patience_ > 0) deadline_ = iterations_ + std::min(patience_, INT_MAX - iterations_);
}

bool ResidualWatch::shows_no_gain() {
  constexpr int longest_spike = 2;  // as BiCGStab has many
  steps_above_ = norm_ > 10 * level_ ? steps_above_ + 1 : 0;
  if (iterations_ - last_look_ <= last_look_ / 16) return false;
  return steps_above_ > longest_spike || iterations_ - resting_since_ >= std::max(shortest_rest_, resting_since_ / 2);
}

// At this rate a tenfold gain would take 100,000 iterations.
bool ResidualWatch::shows_plateau() {
  constexpr double least_change = 1e-4;
  const bool is_flat = std::all_of(recent_.begin(), recent_.end(),
                                   [this](double norm) { return std::abs(norm - norm_) <= least_change * norm_; });
  recent_[iterations_ % plateau_steps] = norm_;
  return is_flat && !has_met_plateau_;
}

// The higher the residual is, the sooner it counts.
bool ResidualWatch::shows_divergence() {
  decades_above_ = has_grown(norm_) ? decades_above_ + std::log10(norm_ / start_ / growth_allowed_) : 0;
  return decades_above_ > decades_allowed_;
}

}  // namespace kola::detail

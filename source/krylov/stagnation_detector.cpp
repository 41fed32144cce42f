#include "krylov/stagnation_detector.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace kola::detail {

// A one-level method can take as many iterations as the mesh is wide, √rows in 2D, to recover from a rise.
StagnationDetector::StagnationDetector(int patience, GlobalIndex rows, double spread, bool is_fast)
    : patience_(patience),
      shortest_stall_(is_fast ? 4 : 32),
      growth_allowed_(std::max(1e3, spread)),
      decades_allowed_(150 + std::sqrt(static_cast<double>(rows))) {}

void StagnationDetector::restart(int iterations, double norm) {
  iterations_ = last_halving_ = iterations;
  norm_ = lowest_ = baseline_ = norm_at_halving_ = norm;
  start_ = std::max(start_, norm);
  recent_ = {};
  symptom_ = Symptom::none;
  renew_deadline();
}

void StagnationDetector::record(int iterations, double norm) {
  iterations_ = iterations;
  norm_ = norm;
  if (norm <= milestone_ / 10) renew_deadline();
  if (norm < lowest_) lowest_ = baseline_ = norm;
  if (norm <= norm_at_halving_ / 2) {
    norm_at_halving_ = norm;
    last_halving_ = iterations;
  }
  if (shows_stall()) symptom_ = std::max(symptom_, Symptom::stall);
  if (shows_plateau()) symptom_ = std::max(symptom_, Symptom::plateau);
  if (shows_divergence()) symptom_ = Symptom::divergence;
}

void StagnationDetector::dismiss_symptom() {
  has_met_plateau_ = has_met_plateau_ || symptom_ == Symptom::plateau;
  if (symptom_ == Symptom::divergence) decades_above_ = 0;
  symptom_ = Symptom::none;
  baseline_ = norm_;
  last_halving_ = last_inspection_ = iterations_;
}

double StagnationDetector::progress_to(double target) const {
  if (lowest_ <= target) return 1;
  return std::min(std::log10(start_ / lowest_) / std::min(std::log10(start_ / target), 16.0), 1.0);
}

void StagnationDetector::renew_deadline() {
  milestone_ = norm_;
  if (patience_ > 0) deadline_ = iterations_ + std::min(patience_, INT_MAX - iterations_);
}

bool StagnationDetector::shows_stall() {
  constexpr int longest_spike = 2;  // as BiCGStab has many
  steps_above_ = norm_ > 10 * baseline_ ? steps_above_ + 1 : 0;
  if (iterations_ - last_inspection_ <= last_inspection_ / 16) return false;
  return steps_above_ > longest_spike || iterations_ - last_halving_ >= std::max(shortest_stall_, last_halving_ / 2);
}

bool StagnationDetector::shows_plateau() {
  constexpr double least_change = 1e-4;  // at this rate a tenfold reduction would take 100,000 iterations
  const bool is_flat = std::all_of(recent_.begin(), recent_.end(),
                                   [this](double norm) { return std::abs(norm - norm_) <= least_change * norm_; });
  recent_[iterations_ % plateau_steps] = norm_;
  return is_flat && !has_met_plateau_;
}

// The higher the residual is, the sooner it counts.
bool StagnationDetector::shows_divergence() {
  decades_above_ = has_grown(norm_) ? decades_above_ + std::log10(norm_ / start_ / growth_allowed_) : 0;
  return decades_above_ > decades_allowed_;
}

}  // namespace kola::detail

#include "krylov/stagnation_detector.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <functional>
#include <vector>

namespace kola::test {
namespace {

using detail::Symptom;

/// The iterations, of 10,000, at which a residual of norm_at(iteration) shows that symptom.
std::vector<int> iterations_with(Symptom symptom, const std::function<double(int)>& norm_at, double spread = 1) {
  detail::StagnationDetector detector(0, 10000, spread, false);
  detector.restart(0, 1);
  std::vector<int> found;
  for (int iteration = 1; iteration <= 10000; ++iteration) {
    detector.record(iteration, norm_at(iteration));
    if (detector.symptom() == symptom) found.push_back(iteration);
    if (detector.symptom() != Symptom::none) detector.dismiss_symptom();
  }
  return found;
}

TEST(StagnationDetector, SeesNothingInASteadyGainWithSpikes) {
  const auto spiky = [](int iteration) { return std::pow(0.95, iteration) * (iteration % 7 == 0 ? 1e4 : 1); };
  EXPECT_EQ(iterations_with(Symptom::none, spiky).size(), 10000U);
}

TEST(StagnationDetector, AsksForEverRarerLooksWhileNothingIsGained) {
  const std::vector<int> looks = iterations_with(Symptom::stall, [](int iteration) { return 1 + iteration % 2; });
  ASSERT_FALSE(looks.empty());
  EXPECT_EQ(looks.front(), 32);
  EXPECT_LT(looks.size(), 20U);
}

TEST(StagnationDetector, ReportsAPlateauOnce) {
  const auto levelling = [](int iteration) { return 0.5 + std::pow(0.1, iteration); };
  EXPECT_EQ(iterations_with(Symptom::plateau, levelling), std::vector{10});  // five steps after it is within 1e-4
}

TEST(StagnationDetector, CallsAHighResidualDivergentSoonerTheHigherItIs) {
  const auto first_at = [](double height, double spread = 1) {
    const auto found = iterations_with(
        Symptom::divergence, [height](int iteration) { return height * (1 + iteration % 2); }, spread);
    return found.empty() ? 0 : found.front();
  };
  EXPECT_EQ(first_at(100), 0);
  EXPECT_NEAR(first_at(1e6), 80, 1);
  EXPECT_NEAR(first_at(1e12), 28, 1);
  EXPECT_EQ(first_at(1e6, 1e8), 0);
}

}  // namespace
}  // namespace kola::test

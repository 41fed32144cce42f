#pragma once

#include <utility>
#include <vector>

namespace kola::detail {

/// One step of a polynomial iteration: d = momentum × d + weight × M⁻¹(b − Ax), then x += d.
struct PolynomialStep {
  double momentum;
  double weight;
};

/// The steps that damp the eigenvalues of M⁻¹A from `largest` down to `largest / range` most evenly (Saad, Iterative
/// Methods for Sparse Linear Systems, section 12.3).
inline std::vector<PolynomialStep> chebyshev_steps(double largest, double range, int degree) {
  const double centre = (largest + largest / range) / 2;
  const double radius = (largest - largest / range) / 2;
  std::vector<PolynomialStep> steps = {{0, 1 / centre}};
  double rho = radius / centre;
  for (int step = 1; step < degree; ++step) {
    const double weight = 2 / (2 * centre - rho * radius);
    const double last_rho = std::exchange(rho, weight * radius / 2);
    steps.push_back({rho * last_rho, weight});
  }
  return steps;
}

}  // namespace kola::detail

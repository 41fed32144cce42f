#include <gtest/gtest.h>

#include <cmath>
#include <kola/gallery/gallery.hpp>

#include "gallery/products.hpp"

namespace kola::gallery {
namespace {

/// u = (x(n − x) y(n − y) z(n − z), 0, 0) and p = x, which the elements hold exactly, in the gallery's order of rows.
std::pair<std::vector<double>, std::vector<double>> bubble_and_slope(int n) {
  std::vector<double> u, p;
  const auto arch = [n](int place) { return place / 2.0 * (n - place / 2.0); };
  const int side = 2 * n - 1;
  for (int z = 0; z <= 2 * n; ++z) {
    for (int node = 0; node < side * side && z % (2 * n) != 0; ++node)
      u.insert(u.end(), {arch(node % side + 1) * arch(node / side + 1) * arch(z), 0, 0});
    p.resize(u.size());
    for (int vertex = 0; vertex < (n + 1) * (n + 1) && z % 2 == 0; ++vertex) p.push_back(vertex % (n + 1));
    u.resize(p.size());
  }
  return {u, p};
}

double form(const Problem& problem, const std::vector<double>& left, const std::vector<double>& right) {
  double sum = 0;
  for (Index i = 0; i < problem.rows; ++i)
    for (Offset k = problem.offsets[i]; k < problem.offsets[i + 1]; ++k)
      sum += left.at(i) * problem.values[k] * right.at(problem.columns[k]);
  return sum;
}

TEST(GalleryStokes, HasTheIntegralsOfItsWeakForm) {
  constexpr int n = 3;
  const auto [u, p] = bubble_and_slope(n);
  const double of_arch = std::pow(n, 3) / 6, of_square = std::pow(n, 5) / 30, of_slope_squared = std::pow(n, 3) / 3;
  const Problem steady = make("stokes:3");
  EXPECT_NEAR(form(steady, u, u), 3 * of_slope_squared * of_square * of_square, 1e-9);
  EXPECT_NEAR(form(steady, u, p), std::pow(of_arch, 3), 1e-11);
  EXPECT_NEAR(form(steady, p, u), std::pow(of_arch, 3), 1e-11);
  EXPECT_EQ(form(steady, p, p), 0);
  EXPECT_NEAR(form(make("unsteady_stokes:3"), u, u) - form(steady, u, u), 1000 * std::pow(of_square, 3), 1e-7);
}

}  // namespace
}  // namespace kola::gallery

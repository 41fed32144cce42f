// The small least-squares problems of MINRES and GMRES for one column of a panel, by Givens rotations on the host.
#pragma once

#include <cmath>
#include <complex>
#include <utility>
#include <vector>

namespace kola::detail {

/// The QR factors of the Lanczos matrix, in the notation of minres.cpp.
struct LanczosRotations {
  /// Takes its next column, and returns the length of the step.
  double rotate(double delta, double next_gamma) {
    const double unrotated = cosine * delta - last_cosine * sine * gamma;
    column[0] = std::hypot(unrotated, next_gamma);
    column[1] = sine * delta + last_cosine * cosine * gamma;
    column[2] = last_sine * gamma;
    last_cosine = std::exchange(cosine, unrotated / column[0]);
    last_sine = std::exchange(sine, next_gamma / column[0]);
    gamma = next_gamma;
    return step = cosine * std::exchange(eta, -sine * eta);
  }

  double gamma = 0, eta = 1, step = 0;
  double cosine = 1, sine = 0, last_cosine = 1, last_sine = 0;
  double column[3] = {};
};

/// y = argmin ‖βe₁ − Hy‖, for the Hessenberg matrix of Arnoldi's process.
template <class Number>
class ArnoldiLeastSquares {
 public:
  explicit ArnoldiLeastSquares(double beta) : rhs_{beta} {}

  /// Takes H's next column, whose last entry is `below`, and returns the least residual.
  double add_column(std::vector<Number> h, double below) {
    const std::size_t j = columns_.size();
    for (std::size_t i = 0; i < j; ++i) {
      const Number upper = conjugated(cosines_[i]) * h[i] + sines_[i] * h[i + 1];
      h[i + 1] = cosines_[i] * h[i + 1] - sines_[i] * std::exchange(h[i], upper);
    }
    const double length = std::hypot(std::abs(h[j]), below);
    cosines_.push_back(std::exchange(h[j], length) / length);
    sines_.push_back(below / length);
    columns_.push_back(std::move(h));
    rhs_.push_back(-sines_[j] * rhs_[j]);
    rhs_[j] *= conjugated(cosines_[j]);
    return std::abs(rhs_.back());
  }

  std::vector<Number> solve() const {
    std::vector<Number> y(rhs_.begin(), rhs_.end() - 1);
    for (std::size_t j = y.size(); j-- > 0;) {
      y[j] /= columns_[j][j];
      for (std::size_t i = 0; i < j; ++i) y[i] -= columns_[j][i] * y[j];
    }
    return y;
  }

 private:
  static double conjugated(double number) { return number; }
  static std::complex<double> conjugated(const std::complex<double>& number) { return std::conj(number); }

  std::vector<std::vector<Number>> columns_;  ///< Of the triangular factor.
  std::vector<Number> cosines_, rhs_;
  std::vector<double> sines_;
};

}  // namespace kola::detail

#pragma once

#include <cmath>
#include <random>

namespace kola::test {

/// The same seed gives the same draws with every standard library.
class Dice {
 public:
  explicit Dice(unsigned seed) : engine_(seed) {}

  int below(int count) { return static_cast<int>(engine_() % count); }
  double between(double least, double most) {
    return least + (most - least) * 0x1p-32 * static_cast<double>(engine_());
  }
  double power_of_ten(double least, double most) { return std::pow(10, between(least, most)); }

 private:
  std::mt19937 engine_;
};

}  // namespace kola::test

#pragma once

#include "multigrid/coarsening/aggregates.hpp"
#include "multigrid/coarsening/transfer.hpp"

namespace kola::detail {

/// Factorises the modes' rows in one aggregate as QR: Q is the aggregate's part of the tentative interpolation, and R
/// its node's part of the coarse modes. A mode that depends on those before it gets a column of zeros in Q and a row
/// of zeros in R, so that its coarse unknown takes no part in anything.
template <class Value>
struct AggregateQR {
  using Number = Wide<Value>;

  /// What must be left of a mode, once those before it are taken out, for it to count as independent.
  static constexpr double independence = 1e-8;

  const Offset* offsets;
  const Index* members;
  const Number* modes;
  Number* work;  ///< As large as the modes.
  BlockRows<Value> tentative;
  Number* coarse_modes;

  // Gram-Schmidt, twice over. Each lane keeps to its own rows.
  KOLA_DEVICE void operator()(const Team& team, Index aggregate) const {
    const int count = tentative.width;
    const int height = tentative.height;
    const auto for_each_row = [&](const auto& visit) {
      for (Offset i = offsets[aggregate] * height + team.lane; i < offsets[aggregate + 1] * height; i += team.size)
        visit(members[i / height], i % height,
              (static_cast<std::size_t>(members[i / height]) * height + i % height) * count);
    };
    const auto product = [&](const Number* vectors, int b, int c) {
      Number sum = 0;
      for_each_row([&](Index, int, std::size_t row) { sum += inner(vectors[row + b], vectors[row + c]); });
      return team.sum(sum);
    };

    Number* r = coarse_modes + static_cast<std::size_t>(aggregate) * count * count;
    for (int c = 0; c < count; ++c) {
      for_each_row([&](Index, int, std::size_t row) { work[row + c] = modes[row + c]; });
      const double whole = real_part(product(modes, c, c));
      for (int b = 0; b < count && team.lane == 0; ++b) r[b * count + c] = 0;
      for (int step = 0; step < 2 * c; ++step) {
        const int b = step % c;
        const Number overlap = product(work, b, c);
        for_each_row([&](Index, int, std::size_t row) { work[row + c] -= overlap * work[row + b]; });
        if (team.lane == 0) r[b * count + c] += overlap;
      }
      const double rest = c > 0 ? real_part(product(work, c, c)) : whole;
      const double norm = rest > independence * independence * whole ? std::sqrt(rest) : 0;
      const double scale = norm > 0 ? 1 / norm : 0;
      for_each_row([&](Index node, int a, std::size_t row) {
        work[row + c] *= scale;
        tentative.row(node, a)[c] = Value(work[row + c]);
      });
      if (team.lane == 0) r[c * count + c] = norm;
    }
  }
};

}  // namespace kola::detail

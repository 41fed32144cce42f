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
    const Index* nodes = members + offsets[aggregate];
    const std::size_t rows = static_cast<std::size_t>(offsets[aggregate + 1] - offsets[aggregate]) * height;
    Number* q = work + static_cast<std::size_t>(offsets[aggregate]) * height * count;  // by columns
    const auto for_each_row = [&](const auto& visit) {
      for (Index i = team.lane; i < static_cast<Index>(rows); i += team.size) visit(i);
    };
    const auto product = [&](int b, int c) {
      Number sum = 0;
      for_each_row([&](Index i) { sum += inner(q[b * rows + i], q[c * rows + i]); });
      return team.sum(sum);
    };
    for_each_row([&](Index i) {
      const Number* row = modes + (static_cast<std::size_t>(nodes[i / height]) * height + i % height) * count;
      for (int c = 0; c < count; ++c) q[c * rows + i] = row[c];
    });

    Number* r = coarse_modes + static_cast<std::size_t>(aggregate) * count * count;
    for (int c = 0; c < count; ++c) {
      const double whole = real_part(product(c, c));
      for (int b = 0; b < count && team.lane == 0; ++b) r[b * count + c] = 0;
      for (int step = 0; step < 2 * c; ++step) {
        const int b = step % c;
        const Number overlap = product(b, c);
        for_each_row([&](Index i) { q[c * rows + i] -= overlap * q[b * rows + i]; });
        if (team.lane == 0) r[b * count + c] += overlap;
      }
      const double rest = c > 0 ? real_part(product(c, c)) : whole;
      const double norm = rest > independence * independence * whole ? std::sqrt(rest) : 0;
      const double scale = norm > 0 ? 1 / norm : 0;
      for_each_row([&](Index i) { q[c * rows + i] *= scale; });
      if (team.lane == 0) r[c * count + c] = norm;
    }
    for_each_row([&](Index i) {
      Value* row = tentative.row(nodes[i / height], i % height);
      for (int c = 0; c < count; ++c) row[c] = Value(q[c * rows + i]);
    });
  }
};

}  // namespace kola::detail

// Lanczos's method in the inner product of |D|, with its vectors left unnormalised and its numbers on the device.
#include "multigrid/smoothers/eigenvalue.hpp"

#include "base/instantiate.hpp"
#include "parallel/reductions.hpp"

namespace kola::detail {
namespace {

/// Ritz values approach the largest eigenvalue from below.
constexpr double lanczos_margin = 1.1;

struct LanczosStep {
  double squared_norm;  ///< Of this step's vector v.
  double quotient;      ///< Its Rayleigh quotient.
};

/// The largest eigenvalue of the tridiagonal matrix, or `limit`. A number lies above it if all pivots of the
/// matrix less that number are negative.
double largest_ritz_value(const std::vector<LanczosStep>& steps, double limit) {
  constexpr double exhausted = 1e-8;  // the space is invariant, and further steps are noise
  const auto lies_above = [&](double number) {
    double pivot = steps[0].quotient - number;
    for (std::size_t k = 1; k < steps.size() && pivot < 0; ++k) {
      const double coupling = steps[k].squared_norm / steps[k - 1].squared_norm;
      if (!(coupling > exhausted)) break;
      pivot = steps[k].quotient - number - coupling / pivot;
    }
    return pivot < 0;
  };
  double low = 0;
  double high = limit;
  for (int i = 0; i < 30; ++i) (lies_above((low + high) / 2) ? high : low) = (low + high) / 2;
  return high;
}

}  // namespace

template <class Value>
double bound_eigenvalues(const BlockMatrix<Value>& matrix, Product<Value>& product, const Diagonal<Value>& diagonal,
                         int lanczos_steps) {
  using Real = RealOf<Value>;
  using Pair = Sums<double, 2>;
  const Context& context = matrix.context();
  const auto count = static_cast<Index>(diagonal.entries.size());
  const auto vectors = made_collectively(matrix.ranks(), [&] { return Array<Value>(context, std::size_t{3} * count); });
  Value* v = vectors.data();
  Value* last = v + count;
  Value* image = last + count;
  const Array<LanczosStep> step_array(context, lanczos_steps);
  LanczosStep* steps = step_array.data();
  const Value* d = diagonal.entries.data();
  const GlobalIndex first = matrix.range.first_owned() * matrix.height;

  for_each(
      context, "kola::AMG::start_lanczos", count, KOLA_LAMBDA(Index i) {
        v[i] = static_cast<Real>(d[i] != Value(0) ? (uniform(first + i) - 0.5) / std::sqrt(magnitude(d[i])) : 0);
      });
  for (int k = 0;; ++k) {
    product.apply(v, StoreProduct<Value>{image, nullptr, 1});
    reduce_over_ranks<Pair>(
        context, "kola::AMG::lanczos_quotient", count,
        KOLA_LAMBDA(Index i, Pair & sums) {
          sums[0] += magnitude(d[i]) * squared_magnitude(v[i]);
          sums[1] += real_part(inner(phase(d[i]) * v[i], image[i]));
        },
        KOLA_LAMBDA(const Pair& sums) {
          steps[k] = {sums[0], sums[1] / sums[0]};
        });
    if (k + 1 == lanczos_steps) break;
    for_each(
        context, "kola::AMG::lanczos_step", count, KOLA_LAMBDA(Index i) {
          Value next = d[i] != Value(0) ? image[i] / d[i] - static_cast<Real>(steps[k].quotient) * v[i] : Value(0);
          if (k > 0)
            next -= static_cast<Real>(steps[k].squared_norm) / static_cast<Real>(steps[k - 1].squared_norm) * last[i];
          last[i] = next;
        });
    std::swap(v, last);
  }
  const double estimate = largest_ritz_value(download(context, steps, lanczos_steps), diagonal.eigenvalue_bound);
  return std::clamp(lanczos_margin * estimate, 1.0, diagonal.eigenvalue_bound);
}

// It keeps r = D v beside v.
template <class Value>
double bound_eigenvalues(const BlockMatrix<Value>& matrix, Product<Value>& product, const Diagonal<Value>& diagonal,
                         const BlockDiagonal<Value>& blocks, int lanczos_steps) {
  using Real = RealOf<Value>;
  using Pair = Sums<double, 2>;
  const Context& context = matrix.context();
  const auto count = static_cast<Index>(diagonal.entries.size());
  const auto vectors = made_collectively(matrix.ranks(), [&] { return Array<Value>(context, std::size_t{4} * count); });
  Value* r = vectors.data();
  Value* last = r + count;
  Value* v = last + count;
  Value* image = v + count;
  const Array<LanczosStep> step_array(context, lanczos_steps);
  LanczosStep* steps = step_array.data();
  const Value* d = diagonal.entries.data();
  const BlockInverses<Value> inverses = blocks.view();
  const GlobalIndex first = matrix.range.first_owned() * matrix.height;

  for_each(
      context, "kola::AMG::start_lanczos", count,
      KOLA_LAMBDA(Index i) { r[i] = static_cast<Real>((uniform(first + i) - 0.5) * std::sqrt(magnitude(d[i]))); });
  for (int k = 0;; ++k) {
    for_each(
        context, "kola::AMG::lanczos_solve", count,
        KOLA_LAMBDA(Index item) { v[inverses.row_of(item)] = inverses.solve(item, r); });
    product.apply(v, StoreProduct<Value>{image, nullptr, 1});
    reduce_over_ranks<Pair>(
        context, "kola::AMG::lanczos_quotient", count,
        KOLA_LAMBDA(Index i, Pair & sums) {
          sums[0] += real_part(inner(phase(d[i]) * v[i], r[i]));
          sums[1] += real_part(inner(phase(d[i]) * v[i], image[i]));
        },
        KOLA_LAMBDA(const Pair& sums) {
          steps[k] = {sums[0], sums[1] / sums[0]};
        });
    if (k + 1 == lanczos_steps) break;
    for_each(
        context, "kola::AMG::lanczos_step", count, KOLA_LAMBDA(Index i) {
          Value next = image[i] - static_cast<Real>(steps[k].quotient) * r[i];
          if (k > 0) next -= static_cast<Real>(steps[k].squared_norm / steps[k - 1].squared_norm) * last[i];
          last[i] = next;
        });
    std::swap(r, last);
  }
  constexpr double beyond_any_mesh = 1e3;
  return larger(lanczos_margin * largest_ritz_value(download(context, steps, lanczos_steps), beyond_any_mesh), 1.0);
}

#define KOLA_MAKE(Value)                                                                                      \
  template double bound_eigenvalues(const BlockMatrix<Value>&, Product<Value>&, const Diagonal<Value>&, int); \
  template double bound_eigenvalues(const BlockMatrix<Value>&, Product<Value>&, const Diagonal<Value>&,       \
                                    const BlockDiagonal<Value>&, int);
KOLA_FOR_EACH_STORED(KOLA_MAKE)
#undef KOLA_MAKE

}  // namespace kola::detail

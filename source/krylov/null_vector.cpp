#include "krylov/null_vector.hpp"

#include "base/instantiate.hpp"
#include "operator/accurate_residual.hpp"
#include "operator/matrix.hpp"
#include "parallel/reductions.hpp"

namespace kola::detail {
namespace {

/// How far assembly in `double` may move an entry, in units of its last digit. Empirical.
constexpr double assembly_rounding = 16;

/// With D the sizes of the rows. Scaling rows and columns alike leaves the first ratio as it is, and scaling the rows
/// alone the second, so bad units of either kind cannot hide a row.
template <class Number>
struct NullSums {
  Norm symmetric_image, symmetric_vector;  ///< D^(−1/2) A v and D^(1/2) v
  Norm row_image, vector;                  ///< D⁻¹A v and v
  Number energy = 0;
  double energy_floor = 0;

  KOKKOS_INLINE_FUNCTION void join(const NullSums& other) {
    symmetric_image.join(other.symmetric_image);
    symmetric_vector.join(other.symmetric_vector);
    row_image.join(other.row_image);
    vector.join(other.vector);
    energy += other.energy;
    energy_floor += other.energy_floor;
  }
};

/// Without `sizes`, all rows have the `usual_size`.
template <class Scalar>
NullSums<Wide<Scalar>> sum_up(const Partition& partition, const Scalar* v, const Scalar* image, const double* floors,
                              const double* sizes, double usual_size) {
  using Result = NullSums<Wide<Scalar>>;
  const auto add = KOLA_LAMBDA(Offset i, Result & sums) {
    const double size = sizes != nullptr ? sizes[i] : usual_size;
    if (size == 0) return;
    sums.symmetric_image.add(widen(image[i]) / std::sqrt(size));
    sums.symmetric_vector.add(widen(v[i]) * std::sqrt(size));
    sums.row_image.add(widen(image[i]) / size);
    sums.vector.add(widen(v[i]));
    sums.energy += inner(v[i], image[i]);
    sums.energy_floor += magnitude(v[i]) * (floors[i] + epsilon<Scalar> * size * magnitude(v[i]));
  };
  return reduce_over_ranks<Result>(partition.context(), "kola::Solver::test_null_vector",
                                   partition.locally_owned_size(), add);
}

}  // namespace

template <class Scalar>
NullDistance null_distance(System<Scalar>& matrix, Vector<Scalar>& v, Vector<Scalar>& image, double* floors) {
  const Partition& partition = matrix.range();
  const VectorKernels<Scalar> kernels(partition);
  const double largest = kernels.largest(v.data());
  if (largest == 0 || !is_finite(largest)) return {};
  kernels.scale(v.data(), normalizer(largest), v.data());
  accurate_residual<Scalar>(matrix, image, floors, nullptr, v);

  NullDistance distance;
  distance.floor = VectorKernels<double>(partition).norm(floors);
  const bool has_sizes = matrix.assembled() != nullptr;
  const auto sums = sum_up(partition, v.data(), image.data(), floors,
                           has_sizes ? matrix.assembled()->inspection().row_sizes().sizes.data() : nullptr,
                           has_sizes ? 0 : distance.floor / epsilon<Scalar> / kernels.norm(v.data()));
  if (!(sums.vector.value() > 0)) return {};
  distance.image = larger(sums.symmetric_image.value() / sums.symmetric_vector.value(),
                          sums.row_image.value() / sums.vector.value());
  const double rounding_units = larger(1.0, assembly_rounding * epsilon<double> / epsilon<Scalar>);
  distance.image /= std::sqrt(rounding_units * epsilon<Scalar>);
  distance.energy = magnitude(sums.energy) / (rounding_units * sums.energy_floor);
  return distance;
}

// Σ (δᵢ |rᵢ| + |vᵢ| floorᵢ), with the empirical δᵢ = min(10 |vᵢ|, 10⁻³) for the error of vᵢ. Tiny entries get tiny
// errors, so a heavy load on a part that does not move cannot hide an inconsistency.
template <class Scalar>
double inner_product_error_bound(const Vector<Scalar>& v, const Vector<Scalar>& r, const double* floors) {
  const Scalar* motion = v.data();
  const Scalar* force = r.data();
  const auto add = KOLA_LAMBDA(Offset i, Sums<double> & bound) {
    const double size = magnitude(motion[i]);
    bound[0] += smaller(10 * size, 1e-3) * magnitude(force[i]) + size * floors[i];
  };
  return reduce_over_ranks<Sums<double>>(v.context(), "kola::Solver::bound_work", v.locally_owned_size(), add)[0];
}

#define KOLA_MAKE(Scalar)                                                                          \
  template NullDistance null_distance(System<Scalar>&, Vector<Scalar>&, Vector<Scalar>&, double*); \
  template double inner_product_error_bound(const Vector<Scalar>&, const Vector<Scalar>&, const double*);
KOLA_FOR_EACH_SCALAR(KOLA_MAKE)
#undef KOLA_MAKE

}  // namespace kola::detail

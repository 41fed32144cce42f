#include "operator/accurate_residual.hpp"

#include "base/compensated_sum.hpp"
#include "base/instantiate.hpp"
#include "device/team.hpp"
#include "operator/matrix.hpp"
#include "sparse/spmv/product.hpp"
#include "vector/work_vector.hpp"

namespace kola::detail {
namespace {

template <class Number>
struct PlainSum {
  Number sum = 0;
  double magnitudes = 0;

  KOKKOS_INLINE_FUNCTION void add(const Number& a, const Number& b) { join({a * b, magnitude(a * b)}); }
  KOKKOS_INLINE_FUNCTION void join(const PlainSum& other) {
    sum += other.sum;
    magnitudes += other.magnitudes;
  }
};

template <class Scalar>
struct ResidualOfRow {
  using Number = Wide<Scalar>;

  BlockRows<Scalar> rows;
  GhostedVector<Scalar> x;
  const Scalar* b;
  Scalar* r;
  double* floor;

  template <class Sum>
  KOLA_DEVICE Sum sum_terms(const Team& team, Index row) const {
    Sum sum;
    for (Offset k = rows.begin(row) + team.lane; k < rows.end(row); k += team.size) {
      KOLA_NO_VECTORS;
      sum.add(-widen(rows.values[k]), widen(x[rows.columns[k]]));
    }
    if (team.lane == 0 && b != nullptr) sum.add(widen(b[row]), 1);
    return team.join(sum);
  }

  KOLA_DEVICE void operator()(const Team& team, Index row) const {
    const auto plain = sum_terms<PlainSum<Number>>(team, row);
    const bool has_cancelled = magnitude(plain.sum) < 1000 * epsilon<double> * plain.magnitudes;
    const Number sum = has_cancelled ? sum_terms<CompensatedSum<Number>>(team, row).value() : plain.sum;
    if (team.lane != 0) return;
    r[row] = Scalar(sum);
    floor[row] = epsilon<Scalar> * plain.magnitudes;
  }
};

template <class Scalar>
void sum_rows(Matrix<Scalar>& matrix, Scalar* r, double* floor, const Scalar* b, const Scalar* x) {
  const BlockRows<Scalar> rows = matrix.rows().rows();
  const double longest = matrix.inspection().row_kinds().census.longest_row.value;
  // A lane takes a few entries of a usual row, and no more than some hundreds of the longest.
  const int lanes = lanes_for(larger(rows.entries / 6.0 / larger(rows.rows, 1), longest / 256));
  for_each_team(matrix.context(), "kola::SparseMatrix::accurate_residual", rows.rows, lanes,
                ResidualOfRow<Scalar>{rows, matrix.product().with_ghosts(x), b, r, floor});
}

/// With random factors on x nothing cancels, so the product shows the size of a row's terms. Their mean over all rows
/// is added for those in which the draw happens to be small.
template <class Scalar>
void estimate_floor(System<Scalar>& matrix, Vector<Scalar>& product, double* floor, const Scalar* x) {
  const Partition& partition = matrix.range();
  auto perturbed = WorkVector<Scalar>::on_all_ranks(partition);
  const GlobalIndex first = partition.first_owned();
  Scalar* y = perturbed.data();
  for_each(
      matrix.context(), "kola::LinearOperator::perturb", partition.locally_owned_size(),
      KOLA_LAMBDA(Offset i) { y[i] = Scalar(widen(x[i]) * (2 * uniform(first + i) - 1)); });
  matrix.apply(product, perturbed, {});
  const Scalar* terms = product.data();
  const double mean = VectorKernels<Scalar>(partition).norm(terms) / std::sqrt(static_cast<double>(partition.size()));
  for_each(
      matrix.context(), "kola::LinearOperator::estimate_floor", partition.locally_owned_size(),
      KOLA_LAMBDA(Offset i) { floor[i] = 2 * epsilon<Scalar> * (magnitude(terms[i]) + mean); });
}

}  // namespace

template <class Scalar>
void accurate_residual(System<Scalar>& matrix, Vector<Scalar>& r, double* floor, const Vector<Scalar>* b,
                       const Vector<Scalar>& x) {
  if (matrix.assembled() != nullptr)
    return sum_rows(*matrix.assembled(), r.data(), floor, b != nullptr ? b->data() : nullptr, x.data());
  estimate_floor(matrix, r, floor, x.data());
  if (b != nullptr) return matrix.apply_and_add(r, *b, -1, x);
  matrix.apply(r, x, {});
  VectorKernels<Scalar>(matrix.range()).scale(r.data(), -1, r.data());
}

#define KOLA_MAKE(Scalar)                                                                           \
  template void accurate_residual(System<Scalar>&, Vector<Scalar>&, double*, const Vector<Scalar>*, \
                                  const Vector<Scalar>&);
KOLA_FOR_EACH_SCALAR(KOLA_MAKE)
#undef KOLA_MAKE

}  // namespace kola::detail

#pragma once

#include <kola/parallel/partition.hpp>

#include "parallel/reductions.hpp"

namespace kola::detail {

/// Vectors side by side, with kernels that read several in one pass.
template <class Scalar>
class Basis {
 public:
  using Number = Wide<Scalar>;

  /// Σ coefficients[j] × vector j, over the first `count`.
  struct Combination {
    const Scalar* vectors;
    std::size_t stride;
    const Number* coefficients;
    int count;

    KOKKOS_INLINE_FUNCTION Scalar operator[](Offset i) const {
      Number sum = 0;
      for (int j = 0; j < count; ++j) sum += coefficients[j] * widen(vectors[j * stride + i]);
      return Scalar(sum);
    }
  };

  Basis(const Partition& partition, int count)
      : context_(partition.context()),
        size_(partition.locally_owned_size()),
        stride_((static_cast<std::size_t>(size_) + 31) / 32 * 32),
        vectors_(context_, stride_ * count) {}

  Scalar* operator[](int j) const { return vectors_.data() + j * stride_; }

  Combination combine(const Number* coefficients, int count) const {
    return {vectors_.data(), stride_, coefficients, count};
  }

  /// products[j] = (vector j)ᴴ w for j < count, on the device, in one reduction over the ranks.
  void project(const Scalar* w, int count, Number* products) const {
    constexpr int group = largest_result / sizeof(Complex);
    using Products = Sums<Number, group>;
    const std::size_t stride = stride_;
    for (int first = 0; first < count; first += group) {
      const Scalar* vectors = (*this)[first];
      const int members = smaller(group, count - first);
      reduce<Products>(
          context_, "kola::Basis::project", size_,
          KOLA_LAMBDA(Offset i, Products & sums) {
            Scalar entries[group] = {};
            KOLA_UNROLL
            for (int j = 0; j < group; ++j)
              if (j < members) entries[j] = vectors[j * stride + i];
            KOLA_UNROLL
            for (int j = 0; j < group; ++j) sums[j] += inner(entries[j], w[i]);
          },
          KOLA_LAMBDA(const Products& sums) {
            KOLA_UNROLL
            for (int j = 0; j < group; ++j)
              if (j < members) products[first + j] = sums[j];
          });
    }
    sum_over_ranks(context_, products, count);
  }

 private:
  Context context_;
  Index size_;
  std::size_t stride_;
  Array<Scalar> vectors_;
};

}  // namespace kola::detail

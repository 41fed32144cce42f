// The arithmetic of incomplete factorisation on a given pattern, by node blocks. With k running over the earlier
// neighbours of both i and j, it forms
//
//   Dⱼ = Aⱼⱼ − Σ Lⱼₖ Dₖ⁻¹ Uₖⱼ,   Uⱼᵢ = Aⱼᵢ − Σ Lⱼₖ Dₖ⁻¹ Uₖᵢ,   Lᵢⱼ = Aᵢⱼ − Σ Lᵢₖ Dₖ⁻¹ Uₖⱼ,
//
// so M = (D + L) D⁻¹ (D + U). Each needs earlier stages only, so all entries of a stage are independent.
#pragma once

#include "precondition/incomplete/block.hpp"
#include "precondition/incomplete/factors.hpp"
#include "sparse/csr_blocks.hpp"

namespace kola::detail {

/// Where the factors lie. Both triangles are stored in the order of `upper`.
template <class Stored, int B>
struct FactorBlocks {
  using Entry = Block<Stored, B>;

  Graph lower;
  Graph upper;
  const Offset* mirrors;
  const Index* nodes;
  const Index* positions;

  bool hermitian;  ///< Then L = Uᴴ, and `l` is null.
  Entry* u;
  Entry* l;

  /// By node: D⁻¹ = right × left.
  Entry* left;
  Entry* right;

  KOKKOS_INLINE_FUNCTION Entry l_at(Offset entry) const { return hermitian ? u[entry].adjoint() : l[entry]; }

  /// Makes both triangles those of a unit diagonal: M = left⁻¹ (I + L)(I + U) right⁻¹. False if they overflow.
  KOKKOS_INLINE_FUNCTION bool normalize(Index row, Offset entry) const {
    const Index j = nodes[row];
    const Index i = upper.columns[entry];
    u[entry] = left[j] * u[entry] * right[i];
    if (!hermitian) l[entry] = left[i] * l[entry] * right[j];
    return u[entry].is_finite() && l_at(entry).is_finite();
  }
};

/// The blocks of factor × S A S + shift × its diagonal, where S holds powers of two.
template <class Scalar, class Stored, int B>
struct ScaledMatrix {
  CsrBlocks<const Scalar, B> blocks;
  const RealOf<Stored>* scales;
  double factor;
  double shift;

  KOKKOS_INLINE_FUNCTION Block<Stored, B> at(Index i, Index j, Offset entry) const {
    Block<Stored, B> block;
    for (int a = 0; a < B; ++a)
      for (int b = 0; b < B; ++b) {
        const double weight = (i == j && a == b ? 1 + shift : 1) * double{scales[i * B + a]} * scales[j * B + b];
        block(a, b) = Stored(widen(blocks(i, entry, a, b)) * factor * weight);
      }
    return block;
  }
};

template <class Scalar, class Stored, int B>
struct Elimination {
  using Entry = Block<Stored, B>;
  using Real = RealOf<Stored>;

  ScaledMatrix<Scalar, Stored, B> matrix;
  FactorBlocks<Stored, B> factors;
  Entry* inverse_pivots;
  int lanes;
  bool has_fill;

  /// The lanes of a row share its pivot and its entries.
  KOKKOS_INLINE_FUNCTION void operator()(Offset thread) const {
    const Index row = thread / lanes;
    if (thread % lanes == lanes - 1) form_pivot(row);
    for (Offset entry = factors.upper.begin(row) + thread % lanes; entry < factors.upper.end(row); entry += lanes)
      form_entry(row, entry);
  }

  KOKKOS_INLINE_FUNCTION void form_pivot(Index row) const {
    const Index j = factors.nodes[row];
    const Entry original = matrix.at(j, j, matrix.blocks.nodes.find(j, j));
    Entry pivot = original;
    for (Offset k = factors.lower.begin(row); k < factors.lower.end(row); ++k)
      pivot -=
          factors.l_at(factors.mirrors[k]) * inverse_pivots[factors.lower.columns[k]] * factors.u[factors.mirrors[k]];

    Entry left = Entry::identity();
    Entry right = Entry::identity();
    split_inverse(pivot, original, left, right);
    if (factors.hermitian) right = left.adjoint();
    factors.left[j] = left;
    factors.right[j] = right;
    inverse_pivots[j] = right * left;
  }

  /// Eliminates until left × pivot × right = I. A failed pivot leaves its row of `left` infinite.
  KOKKOS_INLINE_FUNCTION void split_inverse(Entry& pivot, const Entry& original, Entry& left, Entry& right) const {
    KOLA_UNROLL
    for (int c = 0; c < B; ++c) {
      const Stored value = pivot(c, c);
      for (int a = c + 1; a < B; ++a) {
        const Stored below = pivot(a, c) / value;
        const Stored beside = pivot(c, a) / value;
        for (int b = 0; b <= c; ++b) {
          left(a, b) -= below * left(c, b);
          right(b, a) -= right(b, c) * beside;
        }
        for (int b = c + 1; b < B; ++b) pivot(a, b) -= below * pivot(c, b);
      }
      const double size = factors.hermitian ? real_part(value) : magnitude(value);
      const bool holds = size > pivot_tolerance<Stored> * magnitude(original(c, c));
      const auto inverse_root = static_cast<Real>(holds ? 1 / std::sqrt(size) : HUGE_VAL);
      for (int b = 0; b <= c; ++b) {
        left(c, b) *= inverse_root;
        right(b, c) = right(b, c) / (value * inverse_root);
      }
    }
  }

  KOKKOS_INLINE_FUNCTION void form_entry(Index row, Offset entry) const {
    const Graph& lower = factors.lower;
    const Index j = factors.nodes[row];
    const Index i = factors.upper.columns[entry];
    const bool has_l = !factors.hermitian;
    const Offset above = matrix.blocks.nodes.find(j, i);
    const Offset below = has_l ? matrix.blocks.nodes.find(i, j) : -1;
    Entry u = above >= 0 ? matrix.at(j, i, above) : Entry();
    Entry l = below >= 0 ? matrix.at(i, j, below) : Entry();

    if (lower.length(row) > 0) {
      Offset of_i = lower.begin(factors.positions[i]);
      const Offset end_of_i = lower.end(factors.positions[i]);
      for (Offset of_j = lower.begin(row); of_j < lower.end(row) && of_i < end_of_i; ++of_j) {
        const Index k = lower.columns[of_j];
        of_i = first_at_least(lower.columns, of_i, end_of_i, k);
        if (of_i == end_of_i || lower.columns[of_i] != k) continue;
        // Without fill, an entry that only Aᵀ has stays zero.
        if (above >= 0 || has_fill)
          u -= factors.l_at(factors.mirrors[of_j]) * inverse_pivots[k] * factors.u[factors.mirrors[of_i]];
        if (below >= 0 || (has_fill && has_l))
          l -= factors.l[factors.mirrors[of_i]] * inverse_pivots[k] * factors.u[factors.mirrors[of_j]];
      }
    }
    factors.u[entry] = u;
    if (has_l) factors.l[entry] = l;
  }
};

}  // namespace kola::detail

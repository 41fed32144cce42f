#pragma once

#include <numeric>

#include "assembly/constraint_lines.hpp"
#include "sparse/block_matrix.hpp"
#include "sparse/input/coordinates.hpp"
#include "sparse/input/distribute.hpp"

namespace kola::detail {

/// The rows of C for a rank's columns, as kernels see them. A free unknown is its own master, with weight 1.
template <class Scalar>
struct Substitution {
  const Offset* offsets;
  const GlobalIndex* masters;
  const Scalar* weights;
  const GlobalIndex* numbers;  ///< Of the columns themselves.

  KOKKOS_INLINE_FUNCTION Offset length(Index i) const { return offsets[i + 1] - offsets[i]; }
  KOKKOS_INLINE_FUNCTION bool is_free(Index i) const { return length(i) == 1 && masters[offsets[i]] == numbers[i]; }
};

/// CᴴA C as a list of terms, for a matrix to sum: the diagonal of each constrained row, and then those of each entry of
/// A. An entry that moves to its masters leaves a zero behind, so that node blocks stay whole.
template <class Scalar>
class CondensedTerms {
 public:
  /// `ghost_lines` are those of the matrix's ghosts. Not collective, as no member is.
  CondensedTerms(const BlockMatrix<Scalar>& matrix, const typename ConstraintLines<Scalar>::Lines& owned_lines,
                 const typename ConstraintLines<Scalar>::Lines& ghost_lines) {
    const Partition& columns = matrix.domain;
    std::vector<GlobalIndex> numbers(columns.locally_owned_size());
    std::iota(numbers.begin(), numbers.end(), columns.first_owned());
    numbers.insert(numbers.end(), matrix.ghosts.begin(), matrix.ghosts.end());
    std::vector<Offset> offsets = {0};
    std::vector<GlobalIndex> masters;
    std::vector<Scalar> weights;
    for (const GlobalIndex unknown : numbers) {
      const auto& lines = columns.owns(unknown) ? owned_lines : ghost_lines;
      if (const auto found = lines.find(unknown); found == lines.end()) {
        masters.push_back(unknown);
        weights.push_back(1);
      } else {
        for (const auto& term : found->second.terms) {
          masters.push_back(term.master);
          weights.push_back(Scalar(term.weight));
        }
      }
      offsets.push_back(checked_entry_count(masters.size()));
    }
    const Context& context = matrix.context();
    numbers_ = upload(context, numbers);
    offsets_ = upload(context, offsets);
    masters_ = upload(context, masters);
    weights_ = upload(context, weights);
    count(matrix, static_cast<Offset>(owned_lines.size()));
  }

  /// `constrained` lists the rank's constrained rows.
  GlobalCoordinates coordinates(const BlockMatrix<Scalar>& matrix, const Array<Index>& constrained) const {
    GlobalCoordinates result{{matrix.context(), size_}, {matrix.context(), size_}};
    for_each_term(matrix, constrained, PlaceTerm{result.rows.data(), result.columns.data()});
    return result;
  }

  Array<Scalar> values(const BlockMatrix<Scalar>& matrix, const Array<Index>& constrained) const {
    Array<Scalar> result(matrix.context(), size_);
    for_each_term(matrix, constrained, StoreTerm{result.data()});
    return result;
  }

  // CUDA lets only public members define kernels.
  void count(const BlockMatrix<Scalar>& matrix, Offset diagonals) {
    const BlockRows<Scalar> a = matrix.rows();
    const Substitution<Scalar> c = substitution();
    firsts_ = Array<Offset>(matrix.context(), static_cast<std::size_t>(a.entries) + 1);
    Offset* counts = firsts_.data();
    const auto add = KOLA_LAMBDA(Offset k, Sums<double> & total) {
      const Index i = a.row_of(k);
      const Index j = a.columns[k];
      const double terms = c.is_free(i) && c.is_free(j) ? 1 : 1 + 1.0 * c.length(i) * c.length(j);
      counts[k] = static_cast<Offset>(smaller<double>(terms, INT32_MAX));
      total[0] += terms;
    };
    const double total = reduce_to_host<Sums<double>>(matrix.context(), "kola::Constraints::count", a.entries, add)[0];
    size_ = checked_entry_count(static_cast<std::size_t>(smaller(total, 0x1p62)) + diagonals);
    exclusive_scan(matrix.context(), counts, a.entries);
  }

  struct PlaceTerm {
    GlobalIndex* rows;
    GlobalIndex* columns;
    KOKKOS_INLINE_FUNCTION void operator()(Offset term, GlobalIndex row, GlobalIndex column, Scalar /*value*/) const {
      rows[term] = row;
      columns[term] = column;
    }
  };

  struct StoreTerm {
    Scalar* values;
    KOKKOS_INLINE_FUNCTION void operator()(Offset term, GlobalIndex /*row*/, GlobalIndex /*column*/,
                                           Scalar value) const {
      values[term] = value;
    }
  };

  /// Calls take(term, row, column, value).
  template <class Take>
  void for_each_term(const BlockMatrix<Scalar>& matrix, const Array<Index>& constrained, Take take) const {
    const BlockRows<Scalar> a = matrix.rows();
    const Substitution<Scalar> c = substitution();
    const Index* rows = constrained.data();
    const auto diagonals = static_cast<Offset>(constrained.size());
    for_each(
        matrix.context(), "kola::Constraints::diagonal", diagonals, KOLA_LAMBDA(Offset term) {
          const Offset k = a.find(rows[term], rows[term]);
          const Scalar own = k >= 0 ? a.values[k] : Scalar(0);
          take(term, c.numbers[rows[term]], c.numbers[rows[term]], own != Scalar(0) ? own : Scalar(1));
        });
    const Offset* firsts = firsts_.data();
    for_each(
        matrix.context(), "kola::Constraints::condense", a.entries, KOLA_LAMBDA(Offset k) {
          const Index i = a.row_of(k);
          const Index j = a.columns[k];
          const bool stays = c.is_free(i) && c.is_free(j);
          Offset term = diagonals + firsts[k];
          take(term, c.numbers[i], c.numbers[j], stays ? a.values[k] : Scalar(0));
          if (stays) return;
          for (Offset p = c.offsets[i]; p < c.offsets[i + 1]; ++p)
            for (Offset q = c.offsets[j]; q < c.offsets[j + 1]; ++q)
              take(++term, c.masters[p], c.masters[q], conjugate(c.weights[p]) * c.weights[q] * a.values[k]);
        });
  }

 private:
  Substitution<Scalar> substitution() const {
    return {offsets_.data(), masters_.data(), weights_.data(), numbers_.data()};
  }

  Array<GlobalIndex> numbers_;
  Array<Offset> offsets_;
  Array<GlobalIndex> masters_;
  Array<Scalar> weights_;
  Array<Offset> firsts_;  ///< The first term of each entry, after the diagonals.
  std::size_t size_ = 0;
};

}  // namespace kola::detail

// Matrices that are made of another's entries: its blocks, or all of it permuted and scaled.
#pragma once

#include "operator/matrix.hpp"

namespace kola::detail {

/// Some of each rank's rows, in a new order. No row changes its rank.
struct Subset {
  /// Collective, as is the next.
  static Subset of(const Partition& whole, Array<Index> picks);

  /// The rows whose mark is `wanted`, in their order.
  static Subset marked(const Partition& whole, const std::uint8_t* marks, std::uint8_t wanted);

  Partition partition;
  Array<Index> picks;   ///< The old number of each new row.
  Array<Index> places;  ///< The new number of each old row, or −1.
};

/// Factors for the rows and columns of a matrix, by their old numbers.
struct Scales {
  bool apply = false;  ///< A rank without rows could not tell from the pointers.
  const double* rows = nullptr;
  const double* columns = nullptr;
};

/// All members are collective.
template <class Scalar>
class Excerpt {
 public:
  /// Of a square matrix. Where `diagonal` is given and not zero, by old rows, it replaces the source's. It and the
  /// `rows` must outlive this.
  Excerpt(const RankMatrix<Scalar>& source, const Subset& rows, const Subset& columns, Scales scales = {},
          const Scalar* diagonal = nullptr);

  /// Takes the source's current values.
  void update(const RankMatrix<Scalar>& source, Scales scales = {});

  /// Gives the excerpt the source's near-nullspace and second field, as far as they concern the `columns`.
  void inherit_hints(const Matrix<Scalar>& source, const Subset& columns, Scales scales = {});

  const SparseMatrix<Scalar>& matrix() const { return matrix_; }

  /// Public only as it defines a kernel.
  Array<Scalar> scaled_values(const RankMatrix<Scalar>& source, Scales scales) const;

 private:
  const Index* picks_;
  const Scalar* diagonal_;
  /// For each old column, ghosts too, its new global number or −1. A `double` holds them exactly.
  Array<double> numbers_;
  Array<Offset> offsets_;
  std::size_t entries_ = 0;
  SparseMatrix<Scalar> matrix_;
};

}  // namespace kola::detail

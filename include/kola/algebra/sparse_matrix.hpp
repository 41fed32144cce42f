#pragma once

#include <cstddef>
#include <kola/algebra/linear_operator.hpp>
#include <kola/algebra/matrix_options.hpp>
#include <kola/device/input_array.hpp>
#include <vector>

namespace kola {

namespace detail {
template <class Scalar>
class Matrix;
}

/// A sparse matrix on the device. Copies are deep.
///
/// Input is zero-based. Its entries may come in any order, and duplicates are summed. Offsets that
/// decrease, indices out of range and values that are not finite throw an InputError that names the
/// place, and leave an existing matrix as it was. All members but the products wait for the context.
///
/// On several ranks each holds the rows that range() gives it, columns are global numbers, and m×n stands for
/// even shares. All members but the Views are then collective, and an error on one rank is thrown on all.
template <class Scalar>
class SparseMatrix : public LinearOperator<Scalar> {
 public:
  using real_type = RealOf<Scalar>;

  /// A 0×0 matrix, to reinit later.
  explicit SparseMatrix(const Context& context = {});

  /// Copies an m×n matrix from compressed rows.
  SparseMatrix(GlobalIndex m, GlobalIndex n, InputIndices offsets, InputIndices columns, InputValues<Scalar> values,
               Triangle triangle = Triangle::general, const Context& context = {})
      : SparseMatrix(Partition(m, context), Partition(n, context), offsets, columns, values, triangle) {}

  SparseMatrix(GlobalIndex m, GlobalIndex n, InputIndices offsets, InputIndices columns, InputValues<Scalar> values,
               const Context& context)
      : SparseMatrix(m, n, offsets, columns, values, Triangle::general, context) {}

  /// Copies this rank's rows, on the context of `range`.
  SparseMatrix(const Partition& range, const Partition& domain, InputIndices offsets, InputIndices columns,
               InputValues<Scalar> values, Triangle triangle = Triangle::general);

  /// Copies an m×n matrix from one row, column and value for each entry. Any rank may give any entry.
  static SparseMatrix from_coo(GlobalIndex m, GlobalIndex n, InputIndices rows, InputIndices columns,
                               InputValues<Scalar> values, Triangle triangle = Triangle::general,
                               const Context& context = {}) {
    return from_coo(Partition(m, context), Partition(n, context), rows, columns, values, triangle);
  }

  static SparseMatrix from_coo(const Partition& range, const Partition& domain, InputIndices rows, InputIndices columns,
                               InputValues<Scalar> values, Triangle triangle = Triangle::general);

  /// Copies compressed rows in a code's own numbering, where row and column i are the i-th of the partition's
  /// owned numbers and then its ghosts. There is a row for each owned number. There may also be one for each
  /// ghost, as assembly over a rank's own elements leaves them, and those are added to their owners' rows.
  static SparseMatrix from_local_numbering(const Partition& partition, InputIndices offsets, InputIndices columns,
                                           InputValues<Scalar> values);

  /// Aliases the caller's compressed rows. After writing to `values`, call values_changed(). Rows that are
  /// unsorted, hold duplicates or form one triangle, and those of several ranks, are also kept in a sorted copy.
  template <class Offsets, class Columns, class Values>
  static SparseMatrix wrap(GlobalIndex m, GlobalIndex n, const Offsets& offsets, const Columns& columns,
                           const Values& values, Triangle triangle = Triangle::general, const Context& context = {}) {
    return wrap(Partition(m, context), Partition(n, context), offsets, columns, values, triangle);
  }

  template <class Offsets, class Columns, class Values>
  static SparseMatrix wrap(const Partition& range, const Partition& domain, const Offsets& offsets,
                           const Columns& columns, const Values& values, Triangle triangle = Triangle::general) {
    static_assert(detail::is_plain_view<Offsets> && detail::is_plain_view<Columns> && detail::is_plain_view<Values>,
                  "a strided View cannot be wrapped");
    return alias(range, domain, offsets, columns, values, triangle);
  }

  SparseMatrix(const SparseMatrix& other);
  SparseMatrix(SparseMatrix&&) noexcept = default;
  ~SparseMatrix() = default;

  /// Assignment replaces the whole object: solvers and preconditioners keep the matrix that they had.
  SparseMatrix& operator=(const SparseMatrix& other);
  SparseMatrix& operator=(SparseMatrix&&) noexcept = default;

  /// Takes a new pattern. Solvers and preconditioners of this matrix then need reinit or initialize.
  void reinit(GlobalIndex m, GlobalIndex n, InputIndices offsets, InputIndices columns, InputValues<Scalar> values,
              Triangle triangle = Triangle::general) {
    reinit(Partition(m, this->context()), Partition(n, this->context()), offsets, columns, values, triangle);
  }

  void reinit(const Partition& range, const Partition& domain, InputIndices offsets, InputIndices columns,
              InputValues<Scalar> values, Triangle triangle = Triangle::general);

  /// Takes new values, in the order and number of the original input.
  void update_values(InputValues<Scalar> values);

  /// Announces a write in place: to the wrapped values, or to values() if the matrix wraps nothing.
  void values_changed();

  SparseMatrix& operator*=(Scalar factor);

  /// @throws UsageError if `divisor` is zero.
  SparseMatrix& operator/=(Scalar divisor);

  /// Gives the positions of the mesh's nodes: `dimension` numbers for each of this rank's rows, in any numbering, or
  /// for each node if all have as many consecutive rows. Nodes with at least that many unknowns start with their
  /// displacements, and get the rigid-body modes as their near-nullspace. Six unknowns in three dimensions are
  /// displacements and rotations.
  /// @throws InputError if the numbers do not fit the rows, or are not finite.
  void set_coordinates(InputValues<double> coordinates, int dimension);

  /// Gives multigrid up to 12 vectors that the matrix nearly annihilates but for its boundary conditions. They may
  /// depend on one another. They replace the modes of earlier coordinates, and last until reinit. An empty list clears
  /// both. @throws UsageError if there are more, or their sizes do not fit; InputError if an entry is not finite.
  void set_near_nullspace(const std::vector<Vector<Scalar>>& vectors);

  /// Gives each of this rank's rows a number from 0: its displacement component, or its physical field. Multigrid then
  /// need not guess them. They last until reinit, and a list that is empty on all ranks clears them.
  /// @throws InputError unless there is one for each row, from 0 to 255.
  void set_fields(InputIndices fields);

  /// Names the rows of a saddle point's second field, such as the pressures, by their places among this rank's own.
  /// They last until reinit, and a list that is empty on all ranks clears them. Without them, the field is found from
  /// the diagonal. @throws InputError for one out of range.
  void set_second_field(InputIndices rows);

  /// Declares the unknowns as edge elements of the lowest order. The `gradient` has a row for each, with the difference
  /// between its two ends, and `coordinates` has `dimension` numbers for each of this rank's columns of that. Both are
  /// copied, and last until reinit. @throws InputError if they do not fit, or a row does not sum to zero.
  void set_gradient(const SparseMatrix& gradient, InputValues<double> coordinates, int dimension);

  /// The same for any order. The `interpolation` takes nodal vector fields, whose components take turns, to the
  /// unknowns.
  void set_gradient(const SparseMatrix& gradient, const SparseMatrix& interpolation, int dimension);

  /// Declares the unknowns as face elements of the lowest order, in three dimensions. The `curl` has a row for each,
  /// and a column for each row of the `gradient`. Throws as set_gradient does, and if the curl of the gradient is not
  /// zero.
  void set_curl(const SparseMatrix& curl, const SparseMatrix& gradient, InputValues<double> coordinates);

  /// The same for any order, with the interpolations of nodal vector fields to the curl's rows and to its columns.
  void set_curl(const SparseMatrix& curl, const SparseMatrix& face_interpolation,
                const SparseMatrix& edge_interpolation);

  /// Chooses whose kernels multiply. @throws OptionError if this build lacks them.
  void set_backend(Backend backend);

  /// This rank's compressed rows: both triangles, sorted by column, without duplicates. On several ranks they
  /// hold the columns that this rank owns, counted from domain().first_owned().
  View<const Offset> row_offsets() const;
  View<const Index> column_indices() const;
  View<const Scalar> values() const;
  View<Scalar> values();

  GlobalIndex n_nonzero_elements() const;

  /// The largest b ≤ 8 for which the pattern consists of full, aligned b×b node blocks.
  int block_size() const;

  /// Whether |aᵢⱼ − conj(aⱼᵢ)| ≤ 100ε √|aᵢᵢaⱼⱼ| throughout. A row's largest entry replaces a zero diagonal.
  bool is_symmetric() const;

  /// The same without conjugation. A complex matrix for which only this holds does not suit CG, MINRES or IC.
  bool is_complex_symmetric() const;

  /// The number of diagonal entries that are zero or not stored.
  GlobalIndex n_zero_diagonals() const;

  /// aᵢᵢ, for i < min(m, n).
  Vector<Scalar> diagonal() const;

  /// Aᵀ, not conjugated. Its update_values takes the order of its values(); on several ranks, it is a UsageError.
  [[nodiscard]] SparseMatrix transpose() const;

  Scalar matrix_scalar_product(const Vector<Scalar>& u, const Vector<Scalar>& v) const;  ///< uᴴ A v
  Scalar matrix_norm_square(const Vector<Scalar>& v) const;                              ///< vᴴ A v

  real_type l1_norm() const;      ///< The largest column sum of magnitudes.
  real_type linfty_norm() const;  ///< The largest row sum of magnitudes.
  real_type frobenius_norm() const;

  /// @cond INTERNAL
  /// For Kola's own sources.
  explicit SparseMatrix(std::shared_ptr<detail::Matrix<Scalar>> matrix);
  std::shared_ptr<detail::Matrix<Scalar>> storage() const;
  /// @endcond

 private:
  static SparseMatrix alias(const Partition& range, const Partition& domain, const View<const Offset>& offsets,
                            const View<const Index>& columns, const View<Scalar>& values, Triangle triangle);
};

}  // namespace kola

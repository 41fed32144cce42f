#pragma once

#include <kola/algebra/sparse_matrix.hpp>

#include "graph/fill_estimate.hpp"
#include "operator/entries.hpp"
#include "operator/hints.hpp"
#include "operator/inspection.hpp"
#include "operator/system.hpp"

namespace kola::detail {

template <class Value>
class Product;
struct Dissection;

/// What stands behind a SparseMatrix, which its solvers and preconditioners share: a BlockMatrix of scalars, its
/// hints, and what has been derived from its current values. All that changes or examines it is collective.
template <class Scalar>
class Matrix final : public System<Scalar> {
 public:
  /// Leaves the values unset.
  explicit Matrix(const SharedPattern& pattern);

  /// Copies the values.
  Matrix(const SharedPattern& pattern, InputValues<Scalar> values);

  /// Aliases the values.
  Matrix(const SharedPattern& pattern, const View<Scalar>& values);

  /// Takes a matrix of finite values that Kola has computed. Only one that `is_for_caller` has Views.
  explicit Matrix(BlockMatrix<Scalar> rows, bool is_for_caller = false);

  ~Matrix() override;

  /// Takes the place of `other`, for all who share this.
  void become(Matrix&& other);
  std::shared_ptr<Matrix> copy() const;
  std::shared_ptr<Matrix> copy_transposed(bool is_for_caller = false) const;

  /// These throw InputError for a value that is not finite; update() and scale() before they change anything.
  void update(InputValues<Scalar> values);
  void scale(Scalar factor, bool divide);
  void values_changed();

  /// Must follow a write of finite values to rows(). Unlike values_changed(), it reads no array of the caller's.
  void note_finite_values();

  /// @throws InputError if the last values_changed() did.
  void require_finite() const;

  void set_backend(Backend backend);

  const BlockMatrix<Scalar>& rows() const { return entries_->rows(); }
  BlockMatrix<Scalar>& rows() { return entries_->rows(); }
  const SharedPattern& pattern() const { return entries_->pattern(); }
  const BlockMatrix<Scalar>& shown() { return entries_->shown(); }
  const Hints<Scalar>& hints() const { return hints_; }
  Hints<Scalar>& hints() { return hints_; }
  Inspection<Scalar>& inspection();

  /// Their number on all ranks.
  GlobalIndex entries();

  /// An order of elimination, on one rank. It lasts as long as the pattern.
  const Dissection& dissection();

  /// estimate_cholesky() of this rank's own rows. It lasts as long as the pattern.
  FactorSize estimated_cholesky();

  /// After prepare().
  Product<Scalar>& product() { return *product_; }

  void prepare() override;
  void apply(Vector<Scalar>& dst, const Vector<Scalar>& src, const Dots<Scalar>& dots) override;
  void apply_and_add(Vector<Scalar>& dst, const Vector<Scalar>& addend, int sign, const Vector<Scalar>& src) override;
  void apply_to_panel(const Panel<Scalar>& dst, const Panel<Scalar>& src) override;
  bool takes_panels() const override { return true; }
  Matrix& transposed() override;
  bool can_replay() const override { return backend_ == Backend::kola && this->ranks().size() == 1; }
  Matrix* assembled() override { return this; }
  std::optional<std::uint64_t> revision() const override { return revision_; }
  void add_notes(std::vector<std::string>& notes) override;

 private:
  explicit Matrix(std::unique_ptr<Entries<Scalar>> entries);

  std::unique_ptr<Entries<Scalar>> entries_;
  Hints<Scalar> hints_;
  Backend backend_ = Backend::kola;
  std::unique_ptr<Product<Scalar>> product_;
  bool is_finite_ = true;
  bool is_prepared_ = false;
  std::uint64_t revision_ = 0;
  std::optional<Inspection<Scalar>> inspection_;
  std::optional<GlobalIndex> entry_count_;
  std::optional<Triangle> triangle_;
  std::unique_ptr<Dissection> dissection_;
  std::optional<FactorSize> estimated_cholesky_;
  std::shared_ptr<Matrix> transposed_;
  bool transposed_is_current_ = false;
};

/// A matrix as a solver or preconditioner holds it: along with the pattern that it was set up for.
template <class Scalar>
class BoundMatrix {
 public:
  explicit BoundMatrix(const SparseMatrix<Scalar>& matrix) : matrix_(matrix.storage()), pattern_(matrix_->pattern()) {}

  /// @throws UsageError if the matrix has taken a new pattern.
  Matrix<Scalar>& get() const {
    if (matrix_->pattern() != pattern_)
      throw UsageError("the matrix has a new pattern. Call reinit on its solver, or initialize on its preconditioner.");
    return *matrix_;
  }

  /// Whether get() would return that.
  bool is(const Operator<Scalar>& other) const { return matrix_.get() == &other && matrix_->pattern() == pattern_; }

  /// As get(), in the public type.
  SparseMatrix<Scalar> shared() const {
    get();
    return SparseMatrix<Scalar>(matrix_);
  }

 private:
  std::shared_ptr<Matrix<Scalar>> matrix_;
  SharedPattern pattern_;
};

}  // namespace kola::detail

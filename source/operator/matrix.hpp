#pragma once

#include <kola/algebra/sparse_matrix.hpp>
#include <optional>

#include "operator/inspection.hpp"
#include "operator/near_nullspace.hpp"

namespace kola::detail {

/// The storage behind a SparseMatrix, which its solvers and preconditioners share. All that changes or
/// examines it is collective.
template <class Scalar>
class Matrix final : public Action<Scalar> {
 public:
  /// Leaves the values unset.
  Matrix(const Partition& range, const Partition& domain, const RankPattern& pattern);

  /// Copies the values.
  Matrix(const Shape& shape, const RankPattern& pattern, InputValues<Scalar> values);

  /// Aliases the values.
  Matrix(const Shape& shape, const RankPattern& pattern, const View<Scalar>& values);

  /// Takes the place of `other`, for all who share this.
  void become(Matrix&& other);

  std::shared_ptr<Matrix> copy() const;
  std::shared_ptr<Matrix> copy_transposed() const;

  /// These throw InputError for a value that is not finite; update() and scale() before they change anything.
  void update(InputValues<Scalar> values);
  void scale(Scalar factor, bool divide);
  void values_changed();

  /// Must follow a write of finite values to the blocks. Unlike values_changed(), it does not read wrapped values.
  void blocks_changed();

  /// @throws InputError if the last values_changed() did.
  void require_finite() const;

  void set_backend(Backend backend);

  /// Null if there is none.
  const std::shared_ptr<const Modes<Wide<Scalar>>>& near_nullspace() const { return near_nullspace_; }
  void set_near_nullspace(Modes<Wide<Scalar>> modes) {
    near_nullspace_ = modes.count > 0 ? std::make_shared<const Modes<Wide<Scalar>>>(std::move(modes)) : nullptr;
  }
  void share_near_nullspace(const Matrix& other) { near_nullspace_ = other.near_nullspace_; }

  /// A mark for each of this rank's rows, or null if the caller has named no fields.
  const std::shared_ptr<const Array<std::uint8_t>>& second_field() const { return second_field_; }
  void set_second_field(Array<std::uint8_t> marks) {
    second_field_ = std::make_shared<const Array<std::uint8_t>>(std::move(marks));
  }
  void clear_second_field() { second_field_.reset(); }
  void share_second_field(const Matrix& other) { second_field_ = other.second_field_; }

  const RankMatrix<Scalar>& part() const { return *part_; }
  RankMatrix<Scalar>& part() { return *part_; }
  const LocalMatrix<Scalar>& local() const { return part_->local; }
  Inspection<Scalar>& inspection();
  GlobalIndex entries();

  std::string name() const override { return "user"; }
  void prepare() override;
  void apply(Vector<Scalar>& dst, const Vector<Scalar>& src, const Dots<Scalar>& dots) override;
  void apply_and_add(Vector<Scalar>& dst, const Vector<Scalar>& addend, int sign, const Vector<Scalar>& src) override;
  Matrix& transposed() override;
  bool can_replay() const override { return local().backend() == Backend::kola && !part_->coupling; }
  Matrix* assembled() override { return this; }
  std::optional<std::uint64_t> revision() const override { return revision_; }
  bool is_system() const override { return true; }
  void add_notes(std::vector<std::string>& notes) override;

 private:
  void make_part(const RankPattern& pattern, const std::optional<View<Scalar>>& values);
  void check_count(std::size_t values) const;
  void take(const Scalar* values);
  void take_transposed(const Matrix& original);

  std::unique_ptr<RankMatrix<Scalar>> part_;
  std::optional<View<Scalar>> wrapped_;  ///< The caller's values, if the blocks hold only a tidy copy of them.
  bool has_input_order_ = true;
  bool is_finite_ = true;
  bool is_prepared_ = false;
  std::uint64_t revision_ = 0;
  std::optional<Inspection<Scalar>> inspection_;
  std::optional<GlobalIndex> entries_;
  std::optional<Triangle> triangle_;
  std::shared_ptr<const Modes<Wide<Scalar>>> near_nullspace_;
  std::shared_ptr<const Array<std::uint8_t>> second_field_;
  std::shared_ptr<Matrix> transposed_;
  bool transposed_is_current_ = false;
};

/// A matrix as a solver or preconditioner holds it: along with the pattern that it was set up for.
template <class Scalar>
class BoundMatrix {
 public:
  explicit BoundMatrix(const SparseMatrix<Scalar>& matrix)
      : matrix_(matrix.storage()), pattern_(matrix_->part().pattern) {}

  /// @throws UsageError if the matrix has taken a new pattern.
  Matrix<Scalar>& get() const {
    if (matrix_->part().pattern.local != pattern_.local)
      throw UsageError("the matrix has a new pattern. Call reinit on its solver, or initialize on its preconditioner.");
    return *matrix_;
  }

  /// Whether get() would return that.
  bool is(const Action<Scalar>& other) const {
    return matrix_.get() == &other && matrix_->part().pattern.local == pattern_.local;
  }

  /// As get(), in the public type.
  SparseMatrix<Scalar> shared() const {
    get();
    return SparseMatrix<Scalar>(matrix_);
  }

 private:
  std::shared_ptr<Matrix<Scalar>> matrix_;
  RankPattern pattern_;
};

}  // namespace kola::detail

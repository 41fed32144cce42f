#pragma once

#include <kola/device/input_array.hpp>

#include "sparse/input/input_map.hpp"
#include "sparse/local_block.hpp"

namespace kola::detail {

/// The values of a SparseMatrix, and their ways to and from the caller's arrays. All is collective but shown() and
/// update_shown(). What takes values throws InputError for one that is not finite, before it changes anything.
template <class Scalar>
class Entries {
 public:
  /// Leaves the values unset, or aliases the caller's.
  explicit Entries(SharedPattern pattern, const std::optional<View<Scalar>>& values = {});

  /// Of a matrix that Kola has computed. If it `is_for_caller`, it moves to memory that shown() can hand out.
  Entries(BlockMatrix<Scalar> matrix, bool is_for_caller);

  const SharedPattern& pattern() const { return pattern_; }
  BlockMatrix<Scalar>& rows() { return rows_; }

  /// Takes values in the caller's order. With no `need_to_protect` the old ones, it may write before it checks.
  void update(InputValues<Scalar> values, bool need_to_protect = true);
  void scale(Scalar factor, bool divide);

  /// Whether the caller's aliased values are not those of rows().
  bool has_separate_input() const { return wrapped_.has_value(); }

  /// Takes what the caller has written in place. It checks only a separate input.
  void reread();
  void require_finite() const;

  /// The diagonal block, whose arrays have Views.
  const BlockMatrix<Scalar>& shown();

  /// Must follow each change of the values.
  void update_shown() {
    if (!shown_ || !shown_->is_copy()) return;
    shown_->update();
    rows_.context().fence();
  }

 private:
  void check_count(std::size_t values) const;
  void take(const Scalar* values);

  SharedPattern pattern_;
  BlockMatrix<Scalar> rows_;
  std::optional<View<Scalar>> wrapped_;
  std::optional<DiagonalBlock<Scalar>> shown_;
};

}  // namespace kola::detail

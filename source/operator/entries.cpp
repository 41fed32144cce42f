#include "operator/entries.hpp"

#include <kola/base/error.hpp>

#include "base/instantiate.hpp"

namespace kola::detail {
namespace {

/// Multiplies or divides.
template <class Scalar>
struct Scaling {
  Scalar factor = 1;
  bool divides = false;

  KOKKOS_INLINE_FUNCTION Scalar operator()(const Scalar& value) const {
    return divides ? value / factor : value * factor;
  }
};

/// Checks `values` that are meant for this pattern. Collective.
template <class Scalar>
void check_finite(const BlockPattern& pattern, const Scalar* values, Scaling<Scalar> scaled = {}) {
  const auto look = KOLA_LAMBDA(Offset k, First & place) {
    if (!is_finite(scaled(values[k]))) place.add(k);
  };
  const First fault =
      reduce_to_host<First>(pattern.context(), "kola::SparseMatrix::find_not_finite", pattern.graph.entries, look);
  collectively(pattern.ranks(), [&] {
    if (!fault.found()) return;
    const FirstEntry entry = pattern.locate(fault.index);
    throw InputError("the matrix entry in row ", Position{entry.row}, ", column ", Position{entry.column},
                     scaled.factor == Scalar(1) ? " is not finite. Check the code that assembles it."
                                                : " would overflow if it were scaled.");
  });
}

template <class Scalar>
void scale_values(const Context& context, Scalar* values, std::size_t count, Scaling<Scalar> scaled) {
  for_each(
      context, "kola::SparseMatrix::scale", static_cast<Offset>(count),
      KOLA_LAMBDA(Offset k) { values[k] = scaled(values[k]); });
}

template <class To>
void overwrite(const Context& context, const To& to, const void* from) {
  if (to.data() != from) copy_bytes(context, to.data(), from, to.size() * sizeof(*to.data()));
}

template <class Scalar>
Array<Scalar> viewable_values(const BlockPattern& pattern) {
  return viewable_array<Scalar>(pattern.context(), pattern.graph.entries, "kola::SparseMatrix::values");
}

template <class Scalar>
void make_viewable(BlockMatrix<Scalar>& matrix) {
  GraphArrays rows = viewable_rows(matrix.context(), matrix.graph.rows, matrix.graph.entries);
  Array<Scalar> values = viewable_values<Scalar>(matrix);
  overwrite(matrix.context(), rows.offsets, matrix.graph.offsets);
  overwrite(matrix.context(), rows.columns, matrix.graph.columns);
  overwrite(matrix.context(), values, matrix.values.data());
  matrix.set_rows(std::move(rows));
  matrix.values = std::move(values);
}

/// Copies the values of the diagonal `block` into the rows that it was cut from.
template <class Scalar>
void paste_block(const BlockMatrix<Scalar>& matrix, const BlockRows<Scalar> block) {
  const BlockRows<Scalar> rows = matrix.rows();
  for_each_team(
      matrix.context(), "kola::SparseMatrix::paste_block", rows.rows, matrix.lanes(),
      KOLA_LAMBDA(const Team& team, Index row) {
        for (Offset k = team.lane; k < block.length(row); k += team.size) rows.row(row, 0)[k] = block.row(row, 0)[k];
      });
}

}  // namespace

template <class Scalar>
Entries<Scalar>::Entries(SharedPattern pattern, const std::optional<View<Scalar>>& values)
    : pattern_(std::move(pattern)), rows_(pattern_->rows.context()) {
  rows_.share_pattern(pattern_->rows);
  if (values) check_count(values->size());
  if (values && !pattern_->input->is_direct) wrapped_ = values;
  collectively(rows_.ranks(),
               [&] { rows_.values = values && !wrapped_ ? array_over(*values) : viewable_values<Scalar>(rows_); });
}

template <class Scalar>
Entries<Scalar>::Entries(BlockMatrix<Scalar> matrix, bool is_for_caller) : rows_(std::move(matrix)) {
  collectively(rows_.ranks(), [&] {
    if (is_for_caller) make_viewable(rows_);
    if (rows_.marks.empty()) rows_.marks = mark_rows(rows_.context(), rows_.graph);
    rows_.graph.marks = rows_.marks.data();
  });
  MatrixPattern pattern{BlockPattern(rows_.context()), std::nullopt};
  pattern.rows.share_pattern(rows_);
  if (rows_.ranks().size() == 1) pattern.input = InputMap{rows_.graph.entries};
  pattern_ = std::make_shared<const MatrixPattern>(std::move(pattern));
}

template <class Scalar>
void Entries<Scalar>::check_count(std::size_t values) const {
  if (!pattern_->input)
    throw UsageError(
        "a transpose on several ranks has no order to take values in. Update the original, and transpose again.");
  collectively(rows_.ranks(), [&] {
    if (values != static_cast<std::size_t>(pattern_->input->size))
      throw InputError("the matrix was given ", pattern_->input->size, " columns, but ", values, " values.");
  });
}

template <class Scalar>
void Entries<Scalar>::update(InputValues<Scalar> values, bool need_to_protect) {
  const Context& context = rows_.context();
  check_count(values.size());
  if (!need_to_protect && pattern_->input->is_direct) {
    overwrite(context, rows_.values, values.data());
    return require_finite();
  }
  Array<Scalar> staging;
  const Scalar* input =
      made_collectively(rows_.ranks(), [&] { return on_device(context, values.data(), values.size(), staging); });
  take(input);
  if (wrapped_) overwrite(context, *wrapped_, input);
  context.fence();
}

/// Takes values that are on the device, in the caller's order.
template <class Scalar>
void Entries<Scalar>::take(const Scalar* values) {
  const InputMap& input = *pattern_->input;
  Array<Scalar> shipped;
  Array<Scalar> gathered;
  if (!input.is_direct) {
    values = ship_values(input, values, shipped);
    collectively(rows_.ranks(), [&] { gathered = gather_values(rows_, input, values); });
    values = gathered.data();
  }
  check_finite(rows_, values);
  overwrite(rows_.context(), rows_.values, values);
}

template <class Scalar>
void Entries<Scalar>::scale(Scalar factor, bool divide) {
  if (!is_finite(factor) || (divide && factor == Scalar(0)))
    throw UsageError("a matrix cannot be ", divide ? "divided" : "multiplied", " by ", factor, ".");
  const Scaling<Scalar> scaling{factor, divide};
  check_finite(rows_, rows_.values.data(), scaling);
  scale_values(rows_.context(), rows_.values.data(), rows_.values.size(), scaling);
  if (wrapped_) scale_values(rows_.context(), wrapped_->data(), wrapped_->size(), scaling);
  rows_.context().fence();
}

template <class Scalar>
void Entries<Scalar>::reread() {
  if (wrapped_) return take(wrapped_->data());
  if (shown_ && shown_->is_copy()) paste_block(rows_, (*shown_)->rows());
}

template <class Scalar>
void Entries<Scalar>::require_finite() const {
  check_finite(rows_, rows_.values.data());
}

template <class Scalar>
const BlockMatrix<Scalar>& Entries<Scalar>::shown() {
  if (!shown_) {
    DiagonalBlock<Scalar> block(rows_);
    if (block.is_copy()) make_viewable(block.copy());
    rows_.context().fence();
    shown_.emplace(std::move(block));
  }
  return **shown_;
}

KOLA_INSTANTIATE(Entries);

}  // namespace kola::detail

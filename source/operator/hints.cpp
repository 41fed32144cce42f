#include "operator/hints.hpp"

#include "base/instantiate.hpp"
#include "operator/auxiliary_spaces.hpp"
#include "sparse/structure.hpp"

namespace kola::detail {
namespace {

template <class T>
std::shared_ptr<const Array<T>> pick_rows(const Subset& subset, const T* old_items) {
  const Partition& rows = subset.partition;
  auto result = made_collectively(rows.communicator(), [&] { return Array<T>(rows.context(), subset.picks.size()); });
  const Index* picks = subset.picks.data();
  T* items = result.data();
  for_each(
      rows.context(), "kola::Hints::pick_rows", rows.locally_owned_size(),
      KOLA_LAMBDA(Index row) { items[row] = old_items[picks[row]]; });
  return std::make_shared<const Array<T>>(std::move(result));
}

/// The `count` vectors of `modes`, or without them a constant for each of `count` components, in the new unknowns.
/// Those that vanish there are left out.
template <class Scalar>
std::vector<Vector<Scalar>> pick_modes(const Subset& subset, const Wide<Scalar>* modes, int count, Scales scales) {
  const Partition& rows = subset.partition;
  const Index* picks = subset.picks.data();
  std::vector<Vector<Scalar>> vectors;
  for (int c = 0; c < count; ++c) {
    collectively(rows.communicator(), [&] { vectors.emplace_back(rows); });
    Scalar* vector = vectors.back().data();
    for_each(
        rows.context(), "kola::Hints::pick_mode", rows.locally_owned_size(), KOLA_LAMBDA(Index row) {
          const std::size_t old = picks[row];
          const Wide<Scalar> value = modes != nullptr ? modes[old * count + c] : Wide<Scalar>(row % count == c ? 1 : 0);
          vector[row] = Scalar(scales.apply ? value / scales.columns[old] : value);
        });
    if (VectorKernels<Scalar>(rows).largest(vector) == 0) vectors.pop_back();
  }
  return vectors;
}

void invert(const Partition& rows, double* inverses, const double* numbers) {
  for_each(
      rows.context(), "kola::Hints::invert_scales", rows.locally_owned_size(),
      KOLA_LAMBDA(Index i) { inverses[i] = 1 / numbers[i]; });
}

/// An unknown that is divided by its column's scale takes its row of each space along.
template <class Scalar>
auto pick_spaces(const AuxiliarySpaces<Scalar>& spaces, const Subset& subset, Scales scales) {
  if (!scales.apply) return spaces.restricted_to(subset, nullptr);
  const Partition& rows = spaces.interpolation->range();
  const auto factors =
      made_collectively(rows.communicator(), [&] { return Array<double>(rows.context(), rows.locally_owned_size()); });
  invert(rows, factors.data(), scales.columns);
  return spaces.restricted_to(subset, &factors);
}

}  // namespace

template <class Scalar>
Hints<Scalar> Hints<Scalar>::restricted_to(const Subset& subset, Scales scales, const BlockPattern& pattern) const {
  Hints result;
  if (second_field) result.second_field = pick_rows(subset, second_field->data());
  if (points) result.points = pick_rows(subset, points->data());
  if (fields) result.fields = pick_rows(subset, fields->data());
  if (auxiliary_spaces) result.auxiliary_spaces = pick_spaces(*auxiliary_spaces, subset, scales);
  result.dimension = dimension;

  // Without a near-nullspace, multigrid takes a constant for each component, which scaling does not leave constant.
  if (!near_nullspace && !scales.apply) return result;
  const int count = near_nullspace ? near_nullspace->count : common_block_size(pattern);
  const Wide<Scalar>* modes = near_nullspace ? near_nullspace->values.data() : nullptr;
  result.set_near_nullspace(
      NearNullspace<Scalar>::copy(subset.partition, pick_modes<Scalar>(subset, modes, count, scales)));
  return result;
}

#define KOLA_MAKE(Scalar) template struct Hints<Scalar>;
KOLA_FOR_EACH_SCALAR(KOLA_MAKE)
#undef KOLA_MAKE

}  // namespace kola::detail

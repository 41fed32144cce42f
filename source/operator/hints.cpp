#include "operator/hints.hpp"

#include "base/instantiate.hpp"
#include "sparse/structure.hpp"

namespace kola::detail {
namespace {

Array<std::uint8_t> pick_marks(const Subset& subset, const std::uint8_t* old_marks) {
  const Partition& rows = subset.partition;
  auto result =
      made_collectively(rows.communicator(), [&] { return Array<std::uint8_t>(rows.context(), subset.picks.size()); });
  const Index* picks = subset.picks.data();
  std::uint8_t* marks = result.data();
  for_each(
      rows.context(), "kola::Hints::pick_field", rows.locally_owned_size(),
      KOLA_LAMBDA(Index row) { marks[row] = old_marks[picks[row]]; });
  return result;
}

/// The `count` vectors of `modes`, or without them a constant for each of `count` components, in the new unknowns.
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
  }
  return vectors;
}

}  // namespace

template <class Scalar>
Hints<Scalar> Hints<Scalar>::restricted_to(const Subset& subset, Scales scales, const BlockPattern& pattern) const {
  Hints result;
  if (second_field)
    result.second_field = std::make_shared<const Array<std::uint8_t>>(pick_marks(subset, second_field->data()));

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

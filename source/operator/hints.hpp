#pragma once

#include "operator/near_nullspace.hpp"
#include "sparse/block_pattern.hpp"
#include "sparse/subset.hpp"

namespace kola::detail {

template <class Scalar>
struct AuxiliarySpaces;

/// What the caller knows of a matrix beyond its entries. Each hint is null or never changes, so copies are cheap, and
/// equal ones hold the very same hints.
template <class Scalar>
struct Hints {
  std::shared_ptr<const Modes<Wide<Scalar>>> near_nullspace;
  std::shared_ptr<const Array<std::uint8_t>> second_field;  ///< A mark for each of this rank's rows.
  std::shared_ptr<const Array<Point>> points;               ///< One for each row.
  std::shared_ptr<const Array<Index>> fields;               ///< Likewise.
  int dimension = 0;                                        ///< Of the points.
  std::shared_ptr<const AuxiliarySpaces<Scalar>> auxiliary_spaces;

  /// If Dirichlet rows have been left out, the fields with them. Some fields may have no other rows.
  std::shared_ptr<const Array<Index>> fields_with_fixed_rows;

  bool operator==(const Hints& other) const {
    return near_nullspace == other.near_nullspace && second_field == other.second_field && points == other.points &&
           fields == other.fields && auxiliary_spaces == other.auxiliary_spaces;
  }

  void set_near_nullspace(Modes<Wide<Scalar>> modes) {
    near_nullspace = modes.count > 0 ? std::make_shared<const Modes<Wide<Scalar>>>(std::move(modes)) : nullptr;
  }

  /// Takes those that `other` has, and keeps the rest.
  void take_from(const Hints& other) {
    if (other.near_nullspace) near_nullspace = other.near_nullspace;
    if (other.second_field) second_field = other.second_field;
    if (other.points) points = other.points;
    if (other.points) dimension = other.dimension;
    if (other.fields) fields = other.fields;
    if (other.auxiliary_spaces) auxiliary_spaces = other.auxiliary_spaces;
  }

  /// For the submatrix with this `pattern`, whose unknowns are the `subset`, divided by the columns' scales.
  /// Collective.
  Hints restricted_to(const Subset& subset, Scales scales, const BlockPattern& pattern) const;
};

}  // namespace kola::detail

#pragma once

#include <kola/multigrid/options.hpp>

#include "operator/matrix.hpp"
#include "sparse/conversion.hpp"

namespace kola::detail {

/// What the rows of a user's matrix are to multigrid.
template <class Scalar>
struct Unknowns {
  /// From the options, the hints and the matrix, in that order. Collective. @throws OptionError
  static Unknowns of(const Matrix<Scalar>& matrix, const AMGOptions& options);

  NodeLayout layout;
  std::shared_ptr<const Modes<Wide<Scalar>>> modes;  ///< By slot. Null for a constant in each component.
  int element_size = 0;                              ///< As in LevelHints.
  std::string note;                                  ///< Of a hint that could not be used.
};

/// Changes whenever the places of a matrix's stored zeros do. Collective.
template <class Scalar>
std::uint64_t checksum_of_zeros(const BlockMatrix<Scalar>& matrix);

}  // namespace kola::detail

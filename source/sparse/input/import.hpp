// From a caller's indices to a pattern. Each function is collective, and throws an InputError that names the place of a
// fault, before any kernel could read out of bounds.
#pragma once

#include <kola/device/input_array.hpp>

#include "sparse/input/distribute.hpp"

namespace kola::detail {

SharedPattern import_csr(const Shape& shape, InputIndices offsets, InputIndices columns);
SharedPattern import_coo(const Shape& shape, InputIndices rows, InputIndices columns);

/// See SparseMatrix::from_local_numbering.
SharedPattern import_local_csr(const Partition& partition, InputIndices offsets, InputIndices columns);

/// Keeps the caller's Views if their rows are sorted and whole.
SharedPattern wrap_csr(const Shape& shape, const View<const Offset>& offsets, const View<const Index>& columns);

}  // namespace kola::detail

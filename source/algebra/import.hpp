// From a caller's indices to a Pattern. Each function throws an InputError that names the place of a
// fault, before any kernel could read out of bounds.
#pragma once

#include <kola/device/input_array.hpp>
#include <kola/parallel/partition.hpp>

#include "algebra/pattern.hpp"

namespace kola::detail {

struct Shape {
  Partition range;
  Partition domain;
  Triangle triangle;
};

SharedPattern import_csr(const Shape& shape, InputIndices offsets, InputIndices columns);
SharedPattern import_coo(const Shape& shape, InputIndices rows, InputIndices columns);

/// Keeps the caller's Views if they are tidy.
SharedPattern wrap_csr(const Shape& shape, const View<const Offset>& offsets, const View<const Index>& columns);

}  // namespace kola::detail

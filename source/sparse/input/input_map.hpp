#pragma once

#include <kola/algebra/matrix_options.hpp>
#include <memory>

#include "device/viewable.hpp"
#include "parallel/exchange.hpp"
#include "sparse/block_pattern.hpp"

namespace kola::detail {

/// Where each entry of a matrix comes from in the caller's array of values.
struct InputMap {
  Offset size = 0;             ///< Of the caller's array.
  bool is_direct = true;       ///< Entry k is the caller's k, and the rest is empty.
  Array<Offset> offsets = {};  ///< Entry k is the sum of the sources from offsets[k] up to offsets[k + 1].
                               ///< Empty if it is source k alone.
  Array<Offset> sources = {};  ///< A position in the caller's array, or its complement for the conjugate.

  /// Appends to the caller's values those that other ranks were given for this one's rows.
  std::shared_ptr<const Route> shipment = {};
};

/// The pattern of a SparseMatrix. It never changes, so copies of the matrix share it, and whoever holds it can tell
/// whether a matrix has taken a new one.
struct MatrixPattern {
  BlockPattern rows;
  std::optional<InputMap> input;  ///< None if the values were computed, and no caller knows their order.
};

using SharedPattern = std::shared_ptr<const MatrixPattern>;

struct Shape {
  Partition range;
  Partition domain;
  Triangle triangle;
};

/// Room for compressed rows that SparseMatrix can show as Views.
inline GraphArrays viewable_rows(const Context& context, Index rows, std::size_t entries) {
  return {viewable_array<const Offset>(context, static_cast<std::size_t>(rows) + 1, "kola::SparseMatrix::offsets"),
          viewable_array<const Index>(context, entries, "kola::SparseMatrix::columns")};
}

/// For sorted `rows` whose columns count the owned ones, and then the `ghosts`.
inline SharedPattern make_pattern(const Shape& shape, GraphArrays rows, InputMap input,
                                  std::vector<GlobalIndex> ghosts = {}) {
  BlockPattern pattern(shape.range.context());
  pattern.range = shape.range;
  pattern.domain = shape.domain;
  pattern.ghosts = std::move(ghosts);
  if (rows.marks.empty()) rows.marks = mark_rows(pattern.context(), rows.graph());
  pattern.set_rows(std::move(rows));
  return std::make_shared<const MatrixPattern>(MatrixPattern{std::move(pattern), std::move(input)});
}

/// The caller's `values`, followed by those that the shipment brings. Collective. The result may lie in `storage`.
template <class Scalar>
const Scalar* ship_values(const InputMap& input, const Scalar* values, Array<Scalar>& storage) {
  if (!input.shipment) return values;
  const Route& route = *input.shipment;
  std::optional<Exchange<Scalar>> exchange;
  collectively(route.context.communicator(), [&] {
    exchange.emplace(route);
    if (!route.places.empty()) storage = Array<Scalar>(route.context, input.size + route.places.size());
  });
  if (!storage.empty()) copy_bytes(route.context, storage.data(), values, input.size * sizeof(Scalar));
  exchange->forward(values, storage.data());
  route.context.fence();  // before the message buffers go
  return storage.empty() ? values : storage.data();
}

/// The values of a pattern whose input is not direct, from that input on the device.
template <class Scalar>
Array<Scalar> gather_values(const BlockPattern& pattern, const InputMap& map, const Scalar* input) {
  const Offset* offsets = map.offsets.data();
  const Offset* sources = map.sources.data();
  Array<Scalar> result(pattern.context(), pattern.graph.entries);
  Scalar* values = result.data();
  for_each(
      pattern.context(), "kola::SparseMatrix::gather", pattern.graph.entries, KOLA_LAMBDA(Offset entry) {
        const auto term = [&](Offset k) { return sources[k] >= 0 ? input[sources[k]] : conjugate(input[~sources[k]]); };
        Scalar sum = 0;
        if (offsets == nullptr) {
          sum = term(entry);
        } else {
          for (Offset k = offsets[entry]; k < offsets[entry + 1]; ++k) sum += term(k);
        }
        values[entry] = sum;
      });
  return result;
}

}  // namespace kola::detail

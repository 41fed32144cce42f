// Kernels that compute an operator's result and take inner products with it in the same pass. `Rows` is
// a functor (thread, store) that calls store(row, value) for each row that the thread computes.
#pragma once

#include "device/launch.hpp"
#include "vector/vector_kernels.hpp"

namespace kola::detail {

/// Makes `Rows` of a function from a row's number to its value.
template <class Value>
struct EachRow {
  Value value;

  template <class Store>
  KOKKOS_INLINE_FUNCTION void operator()(Offset row, const Store& store) const {
    store(row, value(row));
  }
};

template <class Value>
EachRow<Value> each_row(const Value& value) {
  return {value};
}

template <class Rows, class Store>
struct StoredRows {
  Rows rows;
  Store store;
  KOKKOS_INLINE_FUNCTION void operator()(Offset thread) const { rows(thread, store); }
};

/// A kernel body that hands each of the `rows` to `store`.
template <class Rows, class Store>
StoredRows<Rows, Store> store_rows(const Rows& rows, const Store& store) {
  return {rows, store};
}

template <class Scalar>
struct Overwrite {
  Scalar* result;
  KOKKOS_INLINE_FUNCTION void operator()(Offset row, const Scalar& value) const { result[row] = value; }
};

template <class Scalar, class Rows>
struct RowsAndDots {
  using Result = Sums<Wide<Scalar>, 2>;

  Rows rows;
  Scalar* result;
  Dots<Scalar> dots;

  KOKKOS_INLINE_FUNCTION void operator()(Offset thread, Result& sums) const {
    rows(thread, [&](Offset row, const Scalar& value) {
      result[row] = value;
      dots.add(row, value, sums);
    });
  }
};

template <class Scalar, class Rows>
void compute_rows_and_dots(const Context& context, const char* label, Offset threads, const Rows& rows, Scalar* result,
                           const Dots<Scalar>& dots) {
  using Term = RowsAndDots<Scalar, Rows>;
  reduce<typename Term::Result>(context, label, threads, Term{rows, result, dots}, dots);
}

/// Fills `result`, and takes the `dots` if there are any.
template <class Scalar, class Rows>
void compute_rows(const Context& context, const char* label, Offset threads, const Rows& rows, Scalar* result,
                  const Dots<Scalar>& dots) {
  if (dots) return compute_rows_and_dots(context, label, threads, rows, result, dots);
  for_each(context, label, threads, store_rows(rows, Overwrite<Scalar>{result}));
}

}  // namespace kola::detail

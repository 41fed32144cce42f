// Matrices from and to Kokkos Kernels, which the caller links.
#pragma once

#include <KokkosSparse_CrsMatrix.hpp>
#include <kola/algebra/sparse_matrix.hpp>
#include <kola/base/error.hpp>

namespace kola {

/// The CrsMatrix that has Kola's index types.
template <class Scalar>
using CrsMatrix = KokkosSparse::CrsMatrix<Scalar, Index, Kokkos::Device<ExecutionSpace, MemorySpace>, void, Offset>;

namespace detail {

/// What does not fit becomes −1, which no matrix accepts.
template <class Indices, class Narrow>
struct ConvertIndices {
  Indices from;
  View<Narrow> to;

  KOKKOS_FUNCTION void operator()(std::size_t k) const {
    const auto narrow = static_cast<Narrow>(from(k));
    to(k) = static_cast<std::int64_t>(from(k)) == narrow ? narrow : -1;
  }
};

/// `indices` themselves if they are of that type, and otherwise a copy.
template <class Narrow, class Indices>
View<const Narrow> as_view_of(const Indices& indices, const Context& context) {
  using Wide = typename Indices::non_const_value_type;
  if constexpr (std::is_same_v<Wide, Narrow>) {
    return indices;
  } else {
    const DeviceScope device;
    const View<Narrow> copy(Kokkos::view_alloc(Kokkos::WithoutInitializing, std::string("kola::wrap::indices")),
                            indices.extent(0));
    Kokkos::parallel_for("kola::wrap::convert_indices",
                         Kokkos::RangePolicy<ExecutionSpace>(context.execution_space(), 0, indices.extent(0)),
                         ConvertIndices<Indices, Narrow>{indices, copy});
    return copy;
  }
}

}  // namespace detail

/// A matrix that aliases the values of `A`, as SparseMatrix::wrap does, and also those of its index arrays that have
/// Kola's types. On several ranks, `A` holds this rank's rows with global column numbers.
template <class Crs, class Scalar = typename Crs::value_type>
SparseMatrix<Scalar> wrap_crs_matrix(const Crs& A, Triangle triangle = Triangle::general, const Context& context = {}) {
  static_assert(std::is_same_v<typename Crs::memory_space, MemorySpace> && !std::is_const_v<Scalar>,
                "only writable values in Kola's memory space can be wrapped; use copy_crs_matrix");
  const Partition range = Partition::from_owned_size(A.numRows(), context);
  return SparseMatrix<Scalar>::wrap(range, range.size() == A.numCols() ? range : Partition(A.numCols(), context),
                                    detail::as_view_of<Offset>(A.graph.row_map, context),
                                    detail::as_view_of<Index>(A.graph.entries, context), A.values, triangle);
}

/// A copy of `A`, from any memory space and with any index types.
template <class Crs, class Scalar = typename Crs::non_const_value_type>
SparseMatrix<Scalar> copy_crs_matrix(const Crs& A, Triangle triangle = Triangle::general, const Context& context = {}) {
  const Partition range = Partition::from_owned_size(A.numRows(), context);
  return {range,           range.size() == A.numCols() ? range : Partition(A.numCols(), context),
          A.graph.row_map, A.graph.entries,
          A.values,        triangle};
}

/// A CrsMatrix over the compressed rows of `A`, with no copy. It owns nothing, and lasts until `A` is destroyed or
/// takes a new pattern. Leave its indices as they are, and call A.values_changed() after writing to its values.
/// @throws UsageError on several ranks.
template <class Scalar>
CrsMatrix<Scalar> as_crs_matrix(SparseMatrix<Scalar>& A) {
  if (A.context().communicator().size() > 1)
    throw UsageError("a CrsMatrix lives on one rank, and cannot hold a matrix that several share.");
  using Graph = typename CrsMatrix<Scalar>::staticcrsgraph_type;
  const View<const Index> columns = A.column_indices();
  const typename Graph::entries_type entries(const_cast<Index*>(columns.data()), columns.extent(0));
  return CrsMatrix<Scalar>("kola::as_crs_matrix", static_cast<Index>(A.m()), static_cast<Index>(A.n()),
                           static_cast<Offset>(columns.extent(0)), A.values(), A.row_offsets(), entries);
}

}  // namespace kola

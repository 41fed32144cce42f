#include <kola/interop/kokkos_kernels.hpp>

#include "support/on_device.hpp"

namespace kola::test {
namespace {

template <class Crs>
Crs crs_matrix(const HostMatrix& A) {
  const Compressed rows = compress(A);
  const auto filled = [](auto empty, const auto& items) {
    using Target = typename decltype(empty)::non_const_type;
    Target view("test", items.size());
    const auto mirror = Kokkos::create_mirror_view(view);
    std::copy(items.begin(), items.end(), mirror.data());
    Kokkos::deep_copy(view, mirror);
    return view;
  };
  return Crs("test", A.m, A.n, rows.columns.size(), filled(typename Crs::values_type(), scalars(rows.values)),
             filled(typename Crs::row_map_type(), rows.offsets), filled(typename Crs::index_type(), rows.columns));
}

TEST(KokkosKernels, MatricesWithKolasIndexTypesGoInAndOutWithoutACopy) {
  const HostMatrix A = with_integers(scattered(30, 20, 4));
  const auto theirs = crs_matrix<CrsMatrix<double>>(A);
  SparseMatrix<double> ours = wrap_crs_matrix(theirs);
  EXPECT_EQ(vmult(ours, integers(A.n)), multiply(A, integers(A.n)));
  const CrsMatrix<double> back = as_crs_matrix(ours);
  EXPECT_EQ(back.values.data(), theirs.values.data());
  EXPECT_EQ(back.graph.entries.data(), theirs.graph.entries.data());
  EXPECT_EQ(back.graph.row_map.data(), theirs.graph.row_map.data());
  EXPECT_EQ(std::pair(back.numRows(), back.numCols()), std::pair(30, 20));
}

TEST(KokkosKernels, WiderIndicesAreConvertedWhileTheValuesStayShared) {
  const HostMatrix A = laplacian(5);
  const auto theirs = crs_matrix<KokkosSparse::CrsMatrix<double, std::int64_t, ExecutionSpace, void, std::size_t>>(A);
  SparseMatrix<double> ours = wrap_crs_matrix(theirs);
  Kokkos::deep_copy(theirs.values, device_view(values_of(definite(A))));
  ours.values_changed();
  EXPECT_EQ(vmult(ours, integers(A.n)), multiply(definite(A), integers(A.n)));

  Kokkos::deep_copy(Kokkos::subview(theirs.graph.entries, 0), std::int64_t{1} << 32);
  EXPECT_THROW(wrap_crs_matrix(theirs), InputError);
}

TEST(KokkosKernels, AHostMatrixIsCopied) {
  const HostMatrix A = definite(laplacian(4));
  using OnHost = KokkosSparse::CrsMatrix<double, int, Kokkos::DefaultHostExecutionSpace, void, std::size_t>;
  const auto ours = copy_crs_matrix(crs_matrix<OnHost>(triangle_of(A, Triangle::lower)), Triangle::lower);
  EXPECT_EQ(vmult(ours, integers(A.n)), multiply(A, integers(A.n)));
}

}  // namespace
}  // namespace kola::test

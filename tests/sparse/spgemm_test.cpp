#include <KokkosSparse_CrsMatrix.hpp>
#include <KokkosSparse_spgemm.hpp>

#include "support/block_matrices.hpp"
#include "support/meshes.hpp"

namespace kola::test {
namespace {

HostMatrix by_kokkos_kernels(const HostMatrix& A, const HostMatrix& B) {
  using Handle =
      KokkosKernels::Experimental::KokkosKernelsHandle<int, int, double, ExecutionSpace, MemorySpace, MemorySpace>;
  using Matrix = KokkosSparse::CrsMatrix<double, int, Kokkos::Device<ExecutionSpace, MemorySpace>, void, int>;
  const auto convert = [](const HostMatrix& matrix) {
    const Compressed rows = compress(matrix);
    return Matrix("test", matrix.m, matrix.n, static_cast<int>(rows.values.size()), device_view(scalars(rows.values)),
                  device_view(rows.offsets), device_view(rows.columns));
  };
  const Matrix left = convert(A);
  const Matrix right = convert(B);
  Matrix product;
  Handle handle;
  handle.create_spgemm_handle(KokkosSparse::SPGEMM_KK);
  KokkosSparse::spgemm_symbolic(handle, left, false, right, false, product);
  KokkosSparse::spgemm_numeric(handle, left, false, right, false, product);

  const auto offsets = host_copy(product.graph.row_map);
  const auto columns = host_copy(product.graph.entries);
  const auto values = host_copy(product.values);
  HostMatrix result{A.m, B.n, {}};
  for (int row = 0; row < A.m; ++row)
    for (int k = offsets[row]; k < offsets[row + 1]; ++k) result.entries.push_back({row, columns[k], values[k]});
  return result;
}

TEST(GalerkinProducts, EqualThoseOfKokkosKernels) {
  const HostMatrix mesh = from_gallery("tets:6").A;
  const HostMatrix weights = part_of(scattered(mesh.m, 30, 3), [](int row, int) { return row % 7 != 0; });
  for (const auto& [fine, coarse] : {std::pair(1, 1), std::pair(3, 6)}) {
    const HostMatrix A = integer_blocks(mesh, fine, fine, Field::real);
    const HostMatrix P = integer_blocks(weights, fine, coarse, Field::real, 2);
    const auto found = galerkin_product(block_matrix<double>(A, fine, fine), block_matrix<double>(P, fine, coarse));
    EXPECT_TRUE(holds_rows_of(found, by_kokkos_kernels(transposed(P), by_kokkos_kernels(A, P)))) << fine;
  }
}

}  // namespace
}  // namespace kola::test

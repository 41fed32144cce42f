#include <kola/interop/c.h>

#include "sharing.hpp"

namespace kola::test {
namespace {

TEST(SharedCInterface, SolvesOnACommunicatorAndFailsOnAllRanks) {
  ASSERT_EQ(kola_initialize(KOLA_DEFAULT_DEVICE), KOLA_SUCCESS);
  kola_context* context = nullptr;
  ASSERT_EQ(kola_context_create_mpi(&context, nullptr, MPI_Comm_c2f(MPI_COMM_WORLD)), KOLA_SUCCESS);
  const HostMatrix A = laplacian(9);
  for_each_sharing([&](const Sharing& sharing) {
    const Partition partition = sharing.partition(A.m);
    const Compressed rows = own_rows(sharing, A);
    const std::vector<double> values = scalars(rows.values);
    const int count = sharing.count(A.m);
    kola_matrix* matrix = nullptr;
    kola_solver* solver = nullptr;
    EXPECT_EQ(kola_matrix_create_csr(&matrix, context, count, count, kola_int32s(rows.offsets.data(), count + 1),
                                     kola_int32s(rows.columns.data(), rows.columns.size()),
                                     kola_doubles(values.data(), values.size()), 0),
              KOLA_SUCCESS);
    kola_solver_create(&solver, matrix);
    const std::vector<double> b = scalars(own_part(partition, multiply(A, integers(A.n))));
    std::vector<double> x(count);
    EXPECT_EQ(kola_solver_solve(solver, kola_doubles(x.data(), count), kola_doubles(b.data(), count)), KOLA_SUCCESS);
    EXPECT_TRUE(is_near(gathered(Vector<double>(partition, x)), integers(A.n), 1e-6));
    const int given = sharing.owns(0, A.m) ? count - 1 : count;
    EXPECT_EQ(kola_solver_solve(solver, kola_doubles(x.data(), count), kola_doubles(b.data(), given)),
              KOLA_USAGE_ERROR);
    kola_solver_destroy(&solver);
    kola_matrix_destroy(&matrix);
  });
  kola_context_destroy(&context);
  EXPECT_EQ(kola_finalize(), KOLA_SUCCESS);
}

}  // namespace
}  // namespace kola::test

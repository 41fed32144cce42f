// What a Kokkos tool sees of Kola.
#include <cstdint>
#include <set>

#include "support/interruptions.hpp"

namespace kola::test {
namespace {

/// A Kokkos tool, for as long as it lives. Callbacks are plain functions, so what they gather is static.
class Recorder {
 public:
  Recorder() {
    kernels.clear();
    allocations.clear();
    listen(on_kernel, on_allocation);
  }

  Recorder(const Recorder&) = delete;
  Recorder& operator=(const Recorder&) = delete;
  ~Recorder() { listen(nullptr, nullptr); }

  static inline std::set<std::string> kernels;
  static inline std::set<std::string> allocations;

 private:
  static void on_kernel(const char* label, std::uint32_t /*device*/, std::uint64_t* /*id*/) { kernels.insert(label); }

  static void on_allocation(Kokkos::Tools::SpaceHandle /*space*/, const char* label, const void* /*memory*/,
                            std::uint64_t /*bytes*/) {
    allocations.insert(label);
  }

  static void listen(decltype(&on_kernel) kernel, decltype(&on_allocation) allocation) {
    namespace tools = Kokkos::Tools::Experimental;
    tools::set_begin_parallel_for_callback(kernel);
    tools::set_begin_parallel_reduce_callback(kernel);
    tools::set_begin_parallel_scan_callback(kernel);
    tools::set_allocate_data_callback(allocation);
  }
};

/// Kokkos's own scratch memory for reductions, scans and teams is no View, and takes no label from its user.
std::set<std::string> foreign_labels(const std::set<std::string>& labels) {
  std::set<std::string> foreign;
  for (const std::string& label : labels) {
    const bool is_of_host_teams = KOLA_PLAIN_KOKKOS != 0 && KOLA_ON_GPU == 0 && label == "[unlabeled]";
    const bool is_scratch = is_of_host_teams || label.find("InternalScratch") != std::string::npos ||
                            label.find("::scratch_mem") != std::string::npos;
    if (label.rfind("kola::", 0) != 0 && !is_scratch) foreign.insert(label);
  }
  return foreign;
}

/// Has node blocks, a long row and a penalty row, so that a solve takes every path.
HostMatrix demanding_matrix() {
  HostMatrix A = definite(in_blocks(with_dense_line(laplacian(12), 70), 2));
  A.entries.push_back({5, 5, 1e30});
  return A;
}

class Profiles : public testing::TestWithParam<Recipe> {
 protected:
  const HostMatrix A = demanding_matrix();
  const Context context = Context::on_new_stream();  // with no scratch memory left from other tests
};
INSTANTIATE_TEST_SUITE_P(Each, Profiles, testing::ValuesIn(combinations()), testing::PrintToStringParamName());

TEST_P(Profiles, ShowNoAllocationInARepeatedSolve) {
  for (const Reference reference : {Reference::rhs, Reference::initial_residual}) {
    Solver<double> solver(device_matrix(A, context), GetParam().options);
    solver.control().reference = reference;
    const auto b = device_vector(integers(A.m), context);
    Vector<double> x(A.m, context);
    ASSERT_TRUE(solver.solve(x, b).converged());

    const Recorder recorder;
    x = 0;
    EXPECT_TRUE(solver.solve(x, b).converged());
    EXPECT_FALSE(Recorder::kernels.empty());
    EXPECT_EQ(Recorder::allocations, std::set<std::string>());
  }
}

TEST_P(Profiles, ShowFlatMemoryInATimeLoop) {
  auto matrix = device_matrix(A, context);
  Solver<double> solver(matrix, GetParam().options);
  const std::vector<double> values = values_of(A);
  const auto b = device_vector(integers(A.m), context);
  Vector<double> x(A.m, context);
  const auto take_steps = [&](int count) {
    for (int step = 0; step < count; ++step) {
      matrix.update_values(values);
      matrix *= 1 + step;
      solver.refresh();
      x = 0;
      EXPECT_TRUE(solver.solve(x, b).converged());
    }
  };
  take_steps(2);
  const std::size_t bytes = context.allocated_bytes();
  const Recorder recorder;
  take_steps(4);
  EXPECT_EQ(Recorder::allocations, std::set<std::string>());
  EXPECT_EQ(context.allocated_bytes(), bytes);
}

TEST_P(Profiles, ShowOnlyKolasLabelsInSetupAndSolve) {
  const Recorder recorder;
  Options options = GetParam().options;
  options.jacobi.block_size = std::nullopt;
  const auto matrix = device_matrix(A, context);
  Vector<double> x(A.m, context);
  EXPECT_TRUE(solve(matrix, x, device_vector(integers(A.m), context), options).converged());
  Tvmult(make_preconditioner(GetParam().options, matrix), integers(A.m));

  EXPECT_FALSE(Recorder::kernels.empty() || Recorder::allocations.empty());
  EXPECT_EQ(foreign_labels(Recorder::kernels), std::set<std::string>());
  EXPECT_EQ(foreign_labels(Recorder::allocations), std::set<std::string>());
}

TEST(InterruptedSetups, LeakNothingAndLeaveTheMatrixIntact) {
  expect_harmless_interruptions(demanding_matrix(), Options().set("ic.ordering", "multicolour"));
}

TEST(AlgebraProfiles, ShowOnlyKolasLabels) {
  const Recorder recorder;
  const Context context{ExecutionSpace()};
  const MirroredBuffer<int> buffer(10, context);
  const std::vector<std::int64_t> rows = {1, 0, 0, 1};
  auto matrix = SparseMatrix<double>::from_coo(2, 2, rows, {1, 1, 0, 1}, {1, 2, 3, 4}, Triangle::upper, context);
  Vector<double> v = matrix.diagonal();
  v.add(matrix.l1_norm() + matrix.frobenius_norm() + matrix.matrix_norm_square(v));
  v.add(v.mean_value(), v, v.l1_norm(), v);
  v.scale(v);
  v /= v.linfty_norm() + v.add_and_dot(1, v, v);
  matrix.Tvmult_add(v, matrix.diagonal());
  EXPECT_TRUE(matrix.is_symmetric());

  EXPECT_EQ(Recorder::allocations.count("kola::Vector"), 1U);
  EXPECT_EQ(foreign_labels(Recorder::kernels), std::set<std::string>());
  EXPECT_EQ(foreign_labels(Recorder::allocations), std::set<std::string>());
}

}  // namespace
}  // namespace kola::test

// What Kola does to the state of CUDA around it.
#include <cuda.h>
#include <dlfcn.h>

#include <thread>

#include "cuda/check.hpp"
#include "support/on_device.hpp"

namespace kola::test {
namespace {

template <class... Arguments>
CUresult call_driver(const char* name, Arguments... arguments) {
  static void* const driver = dlopen("libcuda.so.1", RTLD_LAZY);
  return reinterpret_cast<CUresult (*)(Arguments...)>(dlsym(driver, name))(arguments...);
}

CUcontext thread_context() {
  CUcontext context = nullptr;
  EXPECT_EQ(call_driver("cuCtxGetCurrent", &context), CUDA_SUCCESS);
  return context;
}

/// Puts the thread on a new CUDA context, of another GPU if there is one. On the same GPU it is just as foreign, with
/// its own memory, streams and events.
class Elsewhere {
 public:
  Elsewhere() {
    const CUdevice next = (ExecutionSpace().cuda_device() + 1) % Context::device_count();
    EXPECT_EQ(call_driver("cuCtxCreate_v2", &context_, 0U, next), CUDA_SUCCESS);
  }
  Elsewhere(const Elsewhere&) = delete;
  Elsewhere& operator=(const Elsewhere&) = delete;
  ~Elsewhere() { call_driver("cuCtxDestroy_v2", context_); }

  bool is_current() const { return thread_context() == context_; }

 private:
  CUcontext context_ = nullptr;
};

/// Allocates, sorts, launches, replays and frees, with and without cuSPARSE.
void expect_solves_on(const Context& context) {
  const HostMatrix A = laplacian(40);
  std::vector<Options> choices = {Options().set("preconditioner", "amg"), Options().set("preconditioner", "ic")};
  if (KOLA_WITH_CUSPARSE != 0) choices.emplace_back().matrix_backend = Backend::cusparse;
  if (KOLA_WITH_CUSPARSE_FACTORS != 0)
    choices.push_back(
        Options().set("preconditioner", "ilu").set("ilu.ordering", "natural").set("ilu.backend", "cusparse"));
  for (const Options& options : choices) {
    Vector<double> x(A.m, context);
    EXPECT_TRUE(
        solve(device_matrix(A, context), x, device_vector(multiply(A, integers(A.m)), context), options).converged());
    const std::vector<double> found = x.to_host();
    EXPECT_TRUE(is_near(Numbers(found.begin(), found.end()), integers(A.m), 1e-5));
  }
  context.release_unused_memory();
}

TEST(CurrentDevice, OfACallerWhoHasSwitchedIsNeitherUsedNorChanged) {
  const Elsewhere elsewhere;
  expect_solves_on(Context());
  EXPECT_TRUE(elsewhere.is_current());
  expect_solves_on(Context::on_new_stream());
  EXPECT_TRUE(elsewhere.is_current());
}

TEST(CurrentDevice, OfANewThreadIsStillNoneAfterASolve) {
  std::thread([] {
    expect_solves_on(Context());
    expect_solves_on(Context::on_new_stream());
    EXPECT_EQ(thread_context(), nullptr);
  }).join();
}

TEST(CurrentDevice, SurvivesTheGrowthOfAVector) {
  const Elsewhere elsewhere;
  Vector<double> x(10);
  x.reinit(100000);
  x = 2;
  EXPECT_EQ(x.l1_norm(), 200000);
  EXPECT_TRUE(elsewhere.is_current());
}

TEST(CurrentDevice, IsRestoredAfterAnError) {
  const Elsewhere elsewhere;
  EXPECT_THROW(Buffer<char>(std::size_t{1} << 55), OutOfMemory);
  EXPECT_TRUE(elsewhere.is_current());
}

TEST(Streams, OfAnotherDeviceAreRefused) {
  const Elsewhere elsewhere;
  cudaStream_t stream = nullptr;
  ASSERT_EQ(cudaStreamCreate(&stream), cudaSuccess);
  EXPECT_TRUE(throws<UsageError>("another GPU", [&] { return detail::space_on(stream); }));
  EXPECT_TRUE(elsewhere.is_current());
  EXPECT_EQ(cudaGetLastError(), cudaSuccess);
  EXPECT_EQ(cudaStreamDestroy(stream), cudaSuccess);
}

TEST(Streams, OfKolasOwnLeaveTheCachePreferenceAlone) {
  cudaFuncCache before = cudaFuncCachePreferNone;
  cudaFuncCache after = cudaFuncCachePreferNone;
  ASSERT_EQ(cudaDeviceGetCacheConfig(&before), cudaSuccess);
  ASSERT_EQ(cudaDeviceSetCacheConfig(cudaFuncCachePreferL1), cudaSuccess);
  expect_solves_on(Context::on_new_stream());
  EXPECT_EQ(cudaDeviceGetCacheConfig(&after), cudaSuccess);
  EXPECT_EQ(after, cudaFuncCachePreferL1);
  EXPECT_EQ(cudaDeviceSetCacheConfig(before), cudaSuccess);
}

TEST(MemoryForMPI, CanBeShownToAnotherProcessAndIsCounted) {
  const Context context = Context::on_new_stream();
  const std::size_t before = context.allocated_bytes();
  {
    const std::shared_ptr<void> memory = detail::allocate_for_mpi(context, 1 << 22);
    cudaIpcMemHandle_t handle{};
    EXPECT_EQ(cudaIpcGetMemHandle(&handle, memory.get()), cudaSuccess);
    EXPECT_EQ(context.allocated_bytes(), before + (1 << 22));
  }
  context.release_unused_memory();
  EXPECT_EQ(context.allocated_bytes(), before);
}

}  // namespace
}  // namespace kola::test

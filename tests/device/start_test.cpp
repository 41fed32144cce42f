// A CUDA program with settings of its own, which starts Kola through the C interface. That takes a process of its own.
#include <cuda_runtime.h>
#include <gtest/gtest.h>
#include <kola/interop/c.h>

namespace kola::test {
namespace {

void expect_settings(int device, cudaFuncCache preference) {
  int current = -1;
  cudaFuncCache found = cudaFuncCachePreferShared;
  EXPECT_EQ(cudaGetDevice(&current), cudaSuccess);
  EXPECT_EQ(cudaDeviceGetCacheConfig(&found), cudaSuccess);
  EXPECT_EQ(current, device);
  EXPECT_EQ(found, preference);
}

void expect_context_to_keep(int device, cudaFuncCache preference) {
  cudaStream_t stream = nullptr;
  kola_context* context = nullptr;
  ASSERT_EQ(cudaStreamCreate(&stream), cudaSuccess);
  EXPECT_EQ(kola_context_create(&context, stream), KOLA_SUCCESS) << kola_last_error();
  expect_settings(device, preference);
  EXPECT_EQ(kola_context_destroy(&context), KOLA_SUCCESS);
  EXPECT_EQ(cudaStreamDestroy(stream), cudaSuccess);
}

int last_device() {
  int count = 0;
  EXPECT_EQ(kola_device_count(&count), KOLA_SUCCESS);
  return count - 1;
}

TEST(Start, KeepsTheCallersSettings) {
  const int device = last_device();
  ASSERT_EQ(cudaSetDevice(device), cudaSuccess);
  ASSERT_EQ(cudaDeviceSetCacheConfig(cudaFuncCachePreferL1), cudaSuccess);
  ASSERT_EQ(cudaSetDevice(0), cudaSuccess);
  ASSERT_EQ(cudaDeviceSetCacheConfig(cudaFuncCachePreferL1), cudaSuccess);
  ASSERT_EQ(kola_initialize(device), KOLA_SUCCESS) << kola_last_error();
  expect_settings(0, cudaFuncCachePreferL1);
  ASSERT_EQ(cudaSetDevice(device), cudaSuccess);
  expect_context_to_keep(device, cudaFuncCachePreferL1);
  EXPECT_EQ(kola_finalize(), KOLA_SUCCESS);
  expect_settings(device, cudaFuncCachePreferL1);
}

TEST(Start, LeavesANewcomerToCudaOnKolasDeviceWithTheDefaults) {
  const int device = last_device();
  ASSERT_EQ(kola_initialize(device), KOLA_SUCCESS) << kola_last_error();
  expect_settings(device, cudaFuncCachePreferNone);
  expect_context_to_keep(device, cudaFuncCachePreferNone);
  EXPECT_EQ(kola_finalize(), KOLA_SUCCESS);
}

}  // namespace
}  // namespace kola::test

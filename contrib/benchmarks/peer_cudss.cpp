// cuDSS as a user would call it: its own ordering on all cores, no matching, and two steps of refinement. The second
// run is timed, from arrays on the device.
#include <cudss.h>

#include <memory>

#include "host_system.hpp"

namespace kola::benchmark {
namespace {

template <class Status>
void require_success(Status status) {
  if (status != Status{}) throw DeviceError("cuDSS or CUDA failed with the status ", static_cast<int>(status), ".");
}

template <class T>
std::shared_ptr<void> copy_to_device(const T* items, std::size_t count) {
  void* memory = nullptr;
  require_success(cudaMalloc(&memory, count * sizeof(T)));
  require_success(cudaMemcpy(memory, items, count * sizeof(T), cudaMemcpyHostToDevice));
  return {memory, cudaFree};
}

double seconds_with_cudss(cudssHandle_t handle, cudssMatrix_t A, cudssMatrix_t x, cudssMatrix_t b) {
  const detail::Stopwatch stopwatch;
  cudssConfig_t config = nullptr;
  cudssData_t data = nullptr;
  require_success(cudssConfigCreate(&config));
  require_success(cudssDataCreate(handle, &data));
  const cudssMatchingAlg_t matching = CUDSS_MATCHING_ALG_NONE;
  const int refinements = 2;
  require_success(cudssConfigSet(config, CUDSS_CONFIG_MATCHING_ALG, &matching, sizeof matching));
  require_success(cudssConfigSet(config, CUDSS_CONFIG_IR_N_STEPS, &refinements, sizeof refinements));
  for (const cudssPhase_t phase : {CUDSS_PHASE_ANALYSIS, CUDSS_PHASE_FACTORIZATION, CUDSS_PHASE_SOLVE})
    require_success(cudssExecute(handle, phase, config, data, A, x, b));
  require_success(cudaDeviceSynchronize());
  const double seconds = stopwatch.seconds();
  cudssDataDestroy(handle, data);
  cudssConfigDestroy(config);
  return seconds;
}

template <class Value>
double solve_with_cudss(const HostMatrix<Value>& A, const HostVector<Value>& b, HostVector<Value>& x) {
  const cudaDataType type = std::is_same_v<Value, double> ? CUDA_R_64F : CUDA_C_64F;
  const bool is_symmetric = equals_its_transpose(A);
  const auto offsets = copy_to_device(A.outerIndexPtr(), A.rows() + 1);
  const auto columns = copy_to_device(A.innerIndexPtr(), A.nonZeros());
  const auto values = copy_to_device(A.valuePtr(), A.nonZeros());
  const auto load = copy_to_device(b.data(), b.size());
  const auto answer = copy_to_device(b.data(), b.size());

  cudssHandle_t handle = nullptr;
  cudssMatrix_t of_a = nullptr, of_x = nullptr, of_b = nullptr;
  require_success(cudssCreate(&handle));
  require_success(cudssSetThreadingLayer(handle, "libcudss_mtlayer_gomp.so.1"));
  require_success(cudssMatrixCreateCsr(&of_a, A.rows(), A.cols(), A.nonZeros(), offsets.get(), nullptr, columns.get(),
                                       values.get(), CUDA_R_32I, CUDA_R_32I, type,
                                       is_symmetric ? CUDSS_MTYPE_SYMMETRIC : CUDSS_MTYPE_GENERAL,
                                       is_symmetric ? CUDSS_MVIEW_LOWER : CUDSS_MVIEW_FULL, CUDSS_BASE_ZERO));
  require_success(cudssMatrixCreateDn(&of_x, b.size(), 1, b.size(), answer.get(), type, CUDSS_LAYOUT_COL_MAJOR));
  require_success(cudssMatrixCreateDn(&of_b, b.size(), 1, b.size(), load.get(), type, CUDSS_LAYOUT_COL_MAJOR));
  seconds_with_cudss(handle, of_a, of_x, of_b);
  const double seconds = seconds_with_cudss(handle, of_a, of_x, of_b);
  require_success(cudaMemcpy(x.data(), answer.get(), x.size() * sizeof(Value), cudaMemcpyDeviceToHost));
  return seconds;
}

}  // namespace
}  // namespace kola::benchmark

int main(int argc, char** argv) {
  return kola::benchmark::run_peer(
      argc, argv, [](const auto& A, const auto& b, auto& x) { return kola::benchmark::solve_with_cudss(A, b, x); });
}

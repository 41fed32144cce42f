#pragma once

#include <cstdint>

#include "support/on_device.hpp"

namespace kola::test {

/// Runs `work` under a tool that makes memory run out before the kernel with this number. False if it did.
inline bool survives_until_kernel(int number, const std::function<void()>& work) {
  static int kernels_left = 0;
  kernels_left = number;
  Kokkos::Tools::Experimental::set_begin_parallel_for_callback([](const char* label, std::uint32_t, std::uint64_t*) {
    if (std::string(label).rfind("kola::", 0) == 0 && kernels_left-- == 0) throw OutOfMemory("injected");
  });
  bool survived = true;
  try {
    work();
  } catch (const OutOfMemory&) {
    survived = false;
  }
  Kokkos::Tools::Experimental::set_begin_parallel_for_callback(nullptr);
  return survived;
}

/// Interrupts a setup and a refresh at each kernel in turn. Nothing may leak, and the matrix must stay intact.
inline void expect_harmless_interruptions(const HostMatrix& A, const Options& options) {
  const Numbers x = integers(A.m);
  const Context context = Context::on_new_stream();
  const std::size_t bytes = context.allocated_bytes();
  int kernel = 0;
  for (bool finished = false; !finished; ++kernel) {
    {
      const auto matrix = device_matrix(A, context);
      finished = survives_until_kernel(kernel, [&] { Solver<double>(matrix, options).refresh(); });
      EXPECT_TRUE(is_near(vmult(matrix, x), multiply(A, x), 1e-15)) << "kernel " << kernel;
      Vector<double> solution(A.m, context);
      EXPECT_TRUE(solve(matrix, solution, device_vector(x, context), options).converged()) << "kernel " << kernel;
    }
    context.release_unused_memory();
    ASSERT_EQ(context.allocated_bytes(), bytes) << "kernel " << kernel;
  }
  EXPECT_GT(kernel, 20);
}

}  // namespace kola::test

#pragma once

#include <kola/interop/c.h>

#include "support/on_device.hpp"

namespace kola::test {

inline kola_array array(const std::vector<double>& items) { return kola_doubles(items.data(), items.size()); }
inline kola_array array(const std::vector<int>& items) { return kola_int32s(items.data(), items.size()); }

inline testing::AssertionResult fails(kola_status status, kola_status expected, const char* words) {
  if (status == expected && std::string(kola_last_error()).find(words) != std::string::npos)
    return testing::AssertionSuccess();
  return testing::AssertionFailure() << "status " << status << ", " << kola_last_error();
}

#define ASSERT_OK(call) ASSERT_EQ(call, KOLA_SUCCESS) << kola_last_error()

class CInterface : public testing::Test {
 protected:
  static void SetUpTestSuite() { ASSERT_OK(kola_initialize(KOLA_DEFAULT_DEVICE)); }
  static void TearDownTestSuite() { ASSERT_OK(kola_finalize()); }
  void SetUp() override { ASSERT_OK(kola_context_create(&context, nullptr)); }

  void TearDown() override {
    ASSERT_OK(kola_context_destroy(&context));
    ASSERT_OK(kola_matrix_destroy(&matrix));
    ASSERT_OK(kola_solver_destroy(&solver));
  }

  void create(const HostMatrix& A, int flags = 0) {
    ASSERT_OK(kola_solver_destroy(&solver));
    ASSERT_OK(kola_matrix_destroy(&matrix));
    Compressed rows = compress(A);
    for (auto* indices : {&rows.offsets, &rows.columns})
      for (int& index : *indices) index += flags & KOLA_ONE_BASED;
    ASSERT_OK(kola_matrix_create_csr(&matrix, context, A.m, A.n, array(rows.offsets), array(rows.columns),
                                     array(scalars(rows.values)), flags));
    ASSERT_OK(kola_solver_create(&solver, matrix));
  }

  Numbers solved(const Numbers& b, kola_status expected = KOLA_SUCCESS) {
    std::vector<double> x(b.size());
    EXPECT_EQ(kola_solver_solve(solver, array(x), array(scalars(b))), expected) << kola_last_error();
    return numbers(x);
  }

  kola_report report() {
    kola_report last{};
    EXPECT_EQ(kola_solver_report(solver, &last, sizeof last), KOLA_SUCCESS);
    return last;
  }

  kola_context* context = nullptr;
  kola_matrix* matrix = nullptr;
  kola_solver* solver = nullptr;
};

}  // namespace kola::test

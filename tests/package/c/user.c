#include <kola/interop/c.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void expect(kola_status status, kola_status expected, const char* words) {
  if (status == expected && strstr(kola_last_error(), words) != NULL) return;
  fprintf(stderr, "status %d in place of %d: %s\n", status, expected, kola_last_error());
  exit(1);
}

static void check(kola_status status) { expect(status, KOLA_SUCCESS, ""); }

int main(void) {
  const int32_t offsets[] = {0, 2, 4, 5};
  const int32_t columns[] = {0, 1, 1, 2, 2};
  const double values[] = {2, -1, 2, -1, 2};
  const double b[] = {0, 0, 4};
  double x[] = {0, 0, 0};
  kola_context* context = NULL;
  kola_matrix* matrix = NULL;
  kola_solver* solver = NULL;
  kola_report report;

  expect(kola_context_create(&context, NULL), KOLA_USAGE_ERROR, "Call kola_initialize first");
  expect(kola_initialize(1000), KOLA_USAGE_ERROR, "there is no device 1000");
  check(kola_initialize(KOLA_DEFAULT_DEVICE));
  check(kola_context_create(&context, NULL));
  check(kola_matrix_create_csr(&matrix, context, 3, 3, kola_int32s(offsets, 4), kola_int32s(columns, 5),
                               kola_doubles(values, 5), KOLA_UPPER));
  check(kola_solver_create(&solver, matrix));
  check(kola_solver_set(solver, "rtol", "1e-12"));
  check(kola_solver_solve(solver, kola_doubles(x, 3), kola_doubles(b, 3)));
  check(kola_solver_report(solver, &report, sizeof report));
  puts(report.text);
  if (report.verdict != KOLA_CONVERGED) return 1;

  check(kola_context_destroy(&context));
  check(kola_matrix_destroy(&matrix));
  expect(kola_finalize(), KOLA_USAGE_ERROR, "solver (1)");
  check(kola_solver_destroy(&solver));
  check(kola_finalize());
  expect(kola_initialize(KOLA_DEFAULT_DEVICE), KOLA_USAGE_ERROR, "cannot start again");

  for (int i = 0; i < 3; ++i)
    if (!(x[i] > i + 1 - 1e-10 && x[i] < i + 1 + 1e-10)) return 1;
  return 0;
}

// What a user gets from cuSPARSE and cuBLAS alone. Kola only lends its arena, as a warm memory pool, and its
// owners of handles.
#include <cublas_v2.h>

#include "benchmark.hpp"
#include "cuda/cusparse_solve.hpp"

#if KOLA_WITH_CUSPARSE_FACTORS
#include "cuda/cusparse_factorize.hpp"
#endif

namespace kola::benchmark {
namespace {

using namespace detail;
using Apply = std::function<void(const double* from, double* to)>;

constexpr double one = 1;
constexpr double zero = 0;
constexpr int most_iterations = 10000;

void check_blas(cublasStatus_t status) {
  if (status != CUBLAS_STATUS_SUCCESS) throw DeviceError("cuBLAS failed: ", cublasGetStatusString(status), ".");
}

/// Handles and memory that outlast a run, as an application's would.
struct Libraries {
  Libraries() {
    cublasHandle_t handle = nullptr;
    check_blas(cublasCreate(&handle));
    blas.reset(handle);
    // Kokkos 3 shrinks the L1 cache for the whole device. A program without Kokkos would not pay for that.
    check(cudaDeviceSetCacheConfig(cudaFuncCachePreferNone), "restoring the cache");
  }

  Context context{ExecutionSpace()};
  SparseHandle sparse = make_handle(context);
  Owned<cublasHandle_t, cublasDestroy> blas;
};

Graph graph_of(const System& system) {
  return {system.rows, static_cast<Offset>(system.values.size()), system.offsets.data(), system.columns.data()};
}

class CsrProduct {
 public:
  CsrProduct(const Libraries& libraries, const System& system)
      : handle_(libraries.sparse.get()),
        matrix_(describe_matrix(graph_of(system), system.rows, system.values.data(), CUDA_R_64F)),
        x_(describe_vector(system.rows, system.rhs.data(), CUDA_R_64F)),
        y_(describe_vector(system.rows, system.rhs.data(), CUDA_R_64F)) {
    std::size_t bytes = 0;
    call(cusparseSpMV_bufferSize, &bytes);
    scratch_ = Array<char>(libraries.context, bytes + 1);
    call(preprocess_product, scratch_.data());
  }

  void operator()(const double* x, double* y) const {
    check(cusparseDnVecSetValues(x_.get(), const_cast<double*>(x)), "describing a vector");
    check(cusparseDnVecSetValues(y_.get(), y), "describing a vector");
    call(cusparseSpMV, scratch_.data());
  }

 private:
  template <class Step, class Last>
  void call(Step step, Last last) const {
    check(step(handle_, CUSPARSE_OPERATION_NON_TRANSPOSE, &one, matrix_.get(), x_.get(), &zero, y_.get(), CUDA_R_64F,
               CUSPARSE_SPMV_ALG_DEFAULT, last),
          "multiplying");
  }

  cusparseHandle_t handle_;
  MatrixDescriptor matrix_;
  VectorDescriptor x_, y_;
  Array<char> scratch_;
};

/// CG or BiCGStab. The preconditioner always writes to `z`, and reads `r` or `p`.
struct Krylov {
  Krylov(const Libraries& libraries, const System& problem)
      : system(problem),
        blas(libraries.blas.get()),
        multiply(libraries, problem),
        memory(zeros<double>(libraries.context, 5 * stride)) {}

  double dot(const double* a, const double* b) const {
    double result = 0;
    check_blas(cublasDdot(blas, n, a, 1, b, 1, &result));
    return result;
  }

  void add(double a, const double* from, double* to) const { check_blas(cublasDaxpy(blas, n, &a, from, 1, to, 1)); }

  /// p = from + b p
  void update_p(const double* from, double b) const {
    check_blas(cublasDgeam(blas, CUBLAS_OP_N, CUBLAS_OP_N, n, 1, &one, from, n, &b, p, n, p, n));
  }

  int solve(const Apply& precondition, double* x) const {
    const double* b = system.rhs.data();
    add(1, b, r);
    const double target = tolerance * tolerance * dot(r, r);
    double rho = 1, alpha = 1, omega = 1;
    int iterations = 0;
    for (; iterations < most_iterations && dot(r, r) > target; ++iterations) {
      const double last_rho = rho;
      if (system.symmetric) {
        precondition(r, z);
        rho = dot(r, z);
        update_p(z, rho / last_rho);
        multiply(p, v);
        alpha = rho / dot(p, v);
        add(alpha, p, x);
        add(-alpha, v, r);
        continue;
      }
      rho = dot(b, r);
      add(-omega, v, p);
      update_p(r, rho / last_rho * alpha / omega);
      precondition(p, z);
      multiply(z, v);
      alpha = rho / dot(b, v);
      add(alpha, z, x);
      add(-alpha, v, r);
      precondition(r, z);
      multiply(z, t);
      omega = dot(t, r) / dot(t, t);
      add(omega, z, x);
      add(-omega, t, r);
    }
    return iterations;
  }

  const System& system;
  int n = system.rows;
  std::size_t stride = (static_cast<std::size_t>(n) + 31) / 32 * 32;  // aligns each vector to 256 bytes
  cublasHandle_t blas;
  CsrProduct multiply;
  Array<double> memory;
  double *r = memory.data(), *z = r + stride, *p = z + stride, *v = p + stride, *t = v + stride;
};

Apply jacobi(const Libraries& libraries, const Krylov& krylov) {
  const auto inverses = std::make_shared<Array<double>>(libraries.context, krylov.n);
  const Graph graph = graph_of(krylov.system);
  const double* values = krylov.system.values.data();
  double* inverse = inverses->data();
  for_each(
      libraries.context, "invert diagonal", krylov.n,
      KOLA_LAMBDA(Offset row) { inverse[row] = 1 / values[graph.find(row, row)]; });
  return [inverses, blas = krylov.blas, n = krylov.n](const double* from, double* to) {
    check_blas(cublasDdgmm(blas, CUBLAS_SIDE_LEFT, n, 1, from, n, inverses->data(), 1, to, n));
  };
}

#if KOLA_WITH_CUSPARSE_FACTORS
Apply incomplete_factors(const Libraries& libraries, const Krylov& krylov) {
  struct Factors {
    Array<double> values, middle;
    std::optional<TriangularSolve<double>> first, second;
  };
  const System& system = krylov.system;
  const Context& context = libraries.context;
  const Graph graph = graph_of(system);
  const auto factors = std::make_shared<Factors>();
  factors->values = Array<double>(context, graph.entries);
  factors->middle = Array<double>(context, graph.rows);
  copy_bytes(context, factors->values.data(), system.values.data(), graph.entries * sizeof(double));
  if (factorize_with_cusparse(context, libraries.sparse.get(), graph, factors->values.data(), system.symmetric).found())
    throw SetupError("cuSPARSE met a zero pivot.");
  const auto [forward, backward] = triangles_of<double>(system.symmetric, false);
  factors->first.emplace(context, libraries.sparse.get(), graph, factors->values.data(), forward, krylov.r,
                         factors->middle.data());
  factors->second.emplace(context, libraries.sparse.get(), graph, factors->values.data(), backward,
                          factors->middle.data(), krylov.z);
  return [factors](const double* from, double* /*z*/) {
    factors->first->read_from(from);
    factors->first->run();
    factors->second->run();
  };
}
#endif

Contestant contestant(const char* name, const System& system,
                      Apply (*make_preconditioner)(const Libraries&, const Krylov&)) {
  return {name, [make_preconditioner, libraries = std::make_shared<Libraries>(), &system](Vector<double>& x) {
            std::optional<Krylov> krylov;
            Apply precondition;
            Outcome outcome;
            outcome.setup_seconds = seconds_of(system.team, [&] {
              precondition = make_preconditioner(*libraries, krylov.emplace(*libraries, system));
            });
            outcome.solve_seconds =
                seconds_of(system.team, [&] { outcome.iterations = krylov->solve(precondition, x.data()); });
            outcome.peak_bytes = libraries->context.peak_bytes();
            return outcome;
          }};
}

}  // namespace

double time_cusparse_product(const System& system, const Vector<double>& x, Vector<double>& y) {
  const Libraries libraries;
  const CsrProduct product(libraries, system);
  return typical_seconds(system.team, [&] { product(x.data(), y.data()); });
}

std::vector<Contestant> cusparse_contestants(const System& system) {
  std::vector<Contestant> all;
#if KOLA_WITH_CUSPARSE_FACTORS
  all.push_back(contestant("cuSPARSE IC/ILU", system, incomplete_factors));
#endif
  all.push_back(contestant("cuSPARSE Jacobi", system, jacobi));
  return all;
}

}  // namespace kola::benchmark

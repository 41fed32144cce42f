#pragma once

#include <utility>

#include "cuda/cusparse.hpp"

namespace kola::detail {

struct TriangleKind {
  cusparseFillMode_t triangle;
  cusparseDiagType_t diagonal;
  cusparseOperation_t operation;
};

/// The two solves that apply L Lᴴ, or else L U or its transpose.
template <class Scalar>
std::pair<TriangleKind, TriangleKind> triangles_of(bool hermitian, bool transposed) {
  const auto operation = transposed ? CUSPARSE_OPERATION_TRANSPOSE : CUSPARSE_OPERATION_NON_TRANSPOSE;
  const auto adjoint = is_complex<Scalar> ? CUSPARSE_OPERATION_CONJUGATE_TRANSPOSE : CUSPARSE_OPERATION_TRANSPOSE;
  if (hermitian)
    return {{CUSPARSE_FILL_MODE_LOWER, CUSPARSE_DIAG_TYPE_NON_UNIT, CUSPARSE_OPERATION_NON_TRANSPOSE},
            {CUSPARSE_FILL_MODE_LOWER, CUSPARSE_DIAG_TYPE_NON_UNIT, adjoint}};
  const TriangleKind l{CUSPARSE_FILL_MODE_LOWER, CUSPARSE_DIAG_TYPE_UNIT, operation};
  const TriangleKind u{CUSPARSE_FILL_MODE_UPPER, CUSPARSE_DIAG_TYPE_NON_UNIT, operation};
  return transposed ? std::pair(u, l) : std::pair(l, u);
}

/// A solve with one triangle of factors, from one vector into another.
template <class Scalar>
class TriangularSolve {
 public:
  TriangularSolve(const Context& context, cusparseHandle_t handle, const Graph& graph, const Scalar* factors,
                  TriangleKind kind, const Scalar* from, Scalar* to)
      : handle_(handle),
        operation_(kind.operation),
        matrix_(describe_matrix(graph, graph.rows, factors, type)),
        from_(describe_vector(graph.rows, from, type)),
        to_(describe_vector(graph.rows, to, type)),
        plan_(create_owned<decltype(plan_)>("planning a triangular solve", cusparseSpSV_createDescr)) {
    check(cusparseSpMatSetAttribute(matrix_.get(), CUSPARSE_SPMAT_FILL_MODE, &kind.triangle, sizeof kind.triangle),
          "describing a triangle");
    check(cusparseSpMatSetAttribute(matrix_.get(), CUSPARSE_SPMAT_DIAG_TYPE, &kind.diagonal, sizeof kind.diagonal),
          "describing a triangle");
    std::size_t bytes = 0;
    call(cusparseSpSV_bufferSize, &bytes);
    scratch_ = Array<char>(context, bytes + 1);
    call(cusparseSpSV_analysis, scratch_.data());
  }

  void read_from(const Scalar* from) {
    check(cusparseDnVecSetValues(from_.get(), const_cast<Scalar*>(from)), "describing a vector");
  }

  void run() const { call(cusparseSpSV_solve); }

 private:
  static constexpr cudaDataType type = data_type<Scalar>;

  template <class Step, class... Rest>
  void call(Step step, Rest... rest) const {
    const Scalar one = 1;
    check(step(handle_, operation_, &one, matrix_.get(), from_.get(), to_.get(), type, CUSPARSE_SPSV_ALG_DEFAULT,
               plan_.get(), rest...),
          "solving with a triangle");
  }

  cusparseHandle_t handle_;
  cusparseOperation_t operation_;
  MatrixDescriptor matrix_;
  VectorDescriptor from_, to_;
  Array<char> scratch_;
  Owned<cusparseSpSVDescr_t, cusparseSpSV_destroyDescr> plan_;
};

}  // namespace kola::detail

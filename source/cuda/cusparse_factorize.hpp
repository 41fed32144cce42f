// cuSPARSE's own IC(0) and ILU(0). NVIDIA has deprecated them, so this is the only file that names them.
#pragma once

#include "cuda/cusparse.hpp"

namespace kola::detail {

template <class Scalar, class Single, class Double, class DoubleComplex>
auto for_scalar(Single single, Double real, DoubleComplex complex) {
  if constexpr (is_complex<Scalar>) {
    return complex;
  } else if constexpr (std::is_same_v<Scalar, double>) {
    return real;
  } else {
    return single;
  }
}

template <class Info, class Values, class Size, class Analyse, class Factorize, class FindPivot>
First run_factorization(const Context& context, cusparseHandle_t handle, const Graph& graph, Values* values, Info info,
                        Size size, Analyse analyse, Factorize factorize, FindPivot find_pivot) {
  constexpr auto policy = CUSPARSE_SOLVE_POLICY_USE_LEVEL;
  const auto kind =
      create_owned<Owned<cusparseMatDescr_t, cusparseDestroyMatDescr>>("describing a matrix", cusparseCreateMatDescr);
  const auto call = [&](auto step, auto... rest) {
    check(step(handle, graph.rows, graph.entries, kind.get(), values, graph.offsets, graph.columns, info, rest...),
          "factorising");
  };
  int bytes = 0;
  call(size, &bytes);
  const Array<char> scratch(context, static_cast<std::size_t>(bytes) + 1);
  call(analyse, policy, scratch.data());
  call(factorize, policy, scratch.data());
  int row = -1;
  const cusparseStatus_t status = find_pivot(handle, info, &row);
  if (status == CUSPARSE_STATUS_ZERO_PIVOT) return {row};
  check(status, "looking for a failed pivot");
  return {};
}

/// Factorises in place, into L Lᴴ or into a unit L and U. Returns the row of a zero pivot, if one was met.
template <class Scalar>
First factorize_with_cusparse(const Context& context, cusparseHandle_t handle, const Graph& graph, Scalar* entries,
                              bool hermitian) {
  auto* values = reinterpret_cast<std::conditional_t<is_complex<Scalar>, cuDoubleComplex, Scalar>*>(entries);
  if (hermitian) {
    const auto info =
        create_owned<Owned<csric02Info_t, cusparseDestroyCsric02Info>>("factorising", cusparseCreateCsric02Info);
    return run_factorization(
        context, handle, graph, values, info.get(),
        for_scalar<Scalar>(cusparseScsric02_bufferSize, cusparseDcsric02_bufferSize, cusparseZcsric02_bufferSize),
        for_scalar<Scalar>(cusparseScsric02_analysis, cusparseDcsric02_analysis, cusparseZcsric02_analysis),
        for_scalar<Scalar>(cusparseScsric02, cusparseDcsric02, cusparseZcsric02), cusparseXcsric02_zeroPivot);
  }
  const auto info =
      create_owned<Owned<csrilu02Info_t, cusparseDestroyCsrilu02Info>>("factorising", cusparseCreateCsrilu02Info);
  return run_factorization(
      context, handle, graph, values, info.get(),
      for_scalar<Scalar>(cusparseScsrilu02_bufferSize, cusparseDcsrilu02_bufferSize, cusparseZcsrilu02_bufferSize),
      for_scalar<Scalar>(cusparseScsrilu02_analysis, cusparseDcsrilu02_analysis, cusparseZcsrilu02_analysis),
      for_scalar<Scalar>(cusparseScsrilu02, cusparseDcsrilu02, cusparseZcsrilu02), cusparseXcsrilu02_zeroPivot);
}

}  // namespace kola::detail

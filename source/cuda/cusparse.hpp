// Owners for cuSPARSE's handle and descriptors.
#pragma once

#include <cusparse.h>

#include <cstdint>

#include "cuda/check.hpp"
#include "sparse/graph.hpp"

namespace kola::detail {

/// @throws OutOfMemory or DeviceError, naming `action`, unless `status` is success.
void check(cusparseStatus_t status, const char* action);

using SparseHandle = Owned<cusparseHandle_t, cusparseDestroy>;
using MatrixDescriptor = Owned<cusparseSpMatDescr_t, cusparseDestroySpMat>;
using VectorDescriptor = Owned<cusparseDnVecDescr_t, cusparseDestroyDnVec>;

template <class Scalar>
inline constexpr cudaDataType data_type = is_complex<Scalar>               ? CUDA_C_64F
                                          : std::is_same_v<Scalar, double> ? CUDA_R_64F
                                                                           : CUDA_R_32F;

/// Makes the owner of whatever `create(&handle)` makes.
template <class Owner, class Create>
Owner create_owned(const char* action, const Create& create) {
  typename Owner::pointer handle = nullptr;
  check(create(&handle), action);
  return Owner(handle);
}

/// A handle that works on the context's stream.
SparseHandle make_handle(const Context& context);

MatrixDescriptor describe_matrix(const Graph& graph, Index columns, const void* values, cudaDataType type);
VectorDescriptor describe_vector(Index size, const void* values, cudaDataType type);

/// Takes the arguments of cusparseSpMV, and analyses the matrix for it, if this cuSPARSE can.
#if CUSPARSE_VERSION >= 12300  // that of CUDA 12.4
inline constexpr auto preprocess_product = cusparseSpMV_preprocess;
#else
inline constexpr auto preprocess_product = [](const auto&... /*arguments*/) { return CUSPARSE_STATUS_SUCCESS; };
#endif

/// cuSPARSE reads 16 bytes at a time, so a View that starts at an odd offset goes through an aligned copy.
template <class T>
class Aligned {
 public:
  /// Where to write the `count` items that belong at `items`.
  T* place_for(const Context& context, const T* items, std::size_t count) {
    if (reinterpret_cast<std::uintptr_t>(items) % 16 == 0) return const_cast<T*>(items);
    if (copy_.size() != count) copy_ = Array<T>(context, count);
    return copy_.data();
  }

  /// Where to read the `count` items at `items`.
  T* read(const Context& context, const T* items, std::size_t count) {
    T* place = place_for(context, items, count);
    if (place != items) copy_bytes(context, place, items, count * sizeof(T));
    return place;
  }

 private:
  Array<T> copy_;
};

/// A Graph whose arrays cuSPARSE can read.
class AlignedGraph {
 public:
  AlignedGraph(const Context& context, const Graph& original) : graph_(original) {
    graph_.offsets = offsets_.read(context, original.offsets, static_cast<std::size_t>(original.rows) + 1);
    graph_.columns = columns_.read(context, original.columns, original.entries);
  }

  const Graph& get() const { return graph_; }

 private:
  Aligned<Offset> offsets_;
  Aligned<Index> columns_;
  Graph graph_;
};

}  // namespace kola::detail

#include "cuda/cusparse.hpp"

#include <kola/base/error.hpp>

#include "base/instantiate.hpp"
#include "sparse/spmv/vendor.hpp"

namespace kola::detail {

void check(cusparseStatus_t status, const char* action) {
  if (status == CUSPARSE_STATUS_SUCCESS) return;
  if (status == CUSPARSE_STATUS_ALLOC_FAILED) throw OutOfMemory("cuSPARSE ran out of memory while ", action, ".");
  throw DeviceError("cuSPARSE failed while ", action, ": ", cusparseGetErrorString(status), ".");
}

SparseHandle make_handle(const Context& context) {
  const DeviceScope device;
  auto handle = create_owned<SparseHandle>("starting", cusparseCreate);
  check(cusparseSetStream(handle.get(), stream_of(context)), "choosing a stream");
  return handle;
}

MatrixDescriptor describe_matrix(const Graph& graph, Index columns, const void* values, cudaDataType type) {
  return create_owned<MatrixDescriptor>("describing a matrix", [&](cusparseSpMatDescr_t* matrix) {
    return cusparseCreateCsr(matrix, graph.rows, columns, graph.entries, const_cast<Offset*>(graph.offsets),
                             const_cast<Index*>(graph.columns), const_cast<void*>(values), CUSPARSE_INDEX_32I,
                             CUSPARSE_INDEX_32I, CUSPARSE_INDEX_BASE_ZERO, type);
  });
}

VectorDescriptor describe_vector(Index size, const void* values, cudaDataType type) {
  return create_owned<VectorDescriptor>("describing a vector", [&](cusparseDnVecDescr_t* vector) {
    return cusparseCreateDnVec(vector, size, const_cast<void*>(values), type);
  });
}

namespace {

template <class Scalar>
class CusparseProduct final : public VendorProduct<Scalar> {
 public:
  explicit CusparseProduct(const BlockPattern& pattern)
      : context_(pattern.context()),
        rows_(pattern.graph.rows),
        columns_(pattern.all_columns()),
        graph_(context_, pattern.graph),
        handle_(make_handle(context_)) {}

  void load(const Scalar* values) override {
    const Scalar* aligned = values_.read(context_, values, graph_.get().entries);
    if (matrix_) return;
    const DeviceScope device;
    const Array<Scalar> any_x(context_, columns_);
    const Array<Scalar> any_y(context_, rows_);
    auto matrix = describe_matrix(graph_.get(), columns_, aligned, type);
    x_ = describe_vector(columns_, any_x.data(), type);
    y_ = describe_vector(rows_, any_y.data(), type);
    const Scalar one = 1;
    std::size_t bytes = 0;
    check(cusparseSpMV_bufferSize(handle_.get(), plain, &one, matrix.get(), x_.get(), &one, y_.get(), type, algorithm,
                                  &bytes),
          "sizing a product");
    scratch_ = Array<char>(context_, bytes + 1);
    check(preprocess_product(handle_.get(), plain, &one, matrix.get(), x_.get(), &one, y_.get(), type, algorithm,
                             scratch_.data()),
          "analysing a matrix");
    matrix_ = std::move(matrix);
  }

  void multiply(Scalar* y, const Scalar* addend, RealOf<Scalar> sign, const Scalar* x) override {
    const DeviceScope device;
    Scalar* result = aligned_y_.place_for(context_, y, rows_);
    if (addend != nullptr && addend != result) copy_bytes(context_, result, addend, rows_ * sizeof(Scalar));
    check(cusparseDnVecSetValues(x_.get(), aligned_x_.read(context_, x, columns_)), "describing a vector");
    check(cusparseDnVecSetValues(y_.get(), result), "describing a vector");
    const Scalar alpha = sign;
    const Scalar beta = addend != nullptr ? 1 : 0;
    check(cusparseSpMV(handle_.get(), plain, &alpha, matrix_.get(), x_.get(), &beta, y_.get(), type, algorithm,
                       scratch_.data()),
          "multiplying");
    if (result != y) copy_bytes(context_, y, result, rows_ * sizeof(Scalar));
  }

 private:
  static constexpr cudaDataType type = data_type<Scalar>;
  static constexpr cusparseOperation_t plain = CUSPARSE_OPERATION_NON_TRANSPOSE;
  static constexpr cusparseSpMVAlg_t algorithm = CUSPARSE_SPMV_ALG_DEFAULT;

  Context context_;
  Index rows_;
  Index columns_;
  AlignedGraph graph_;
  Aligned<Scalar> values_, aligned_x_, aligned_y_;
  Array<char> scratch_;
  SparseHandle handle_;
  MatrixDescriptor matrix_;
  VectorDescriptor x_, y_;
};

}  // namespace

template <class Scalar>
std::unique_ptr<VendorProduct<Scalar>> make_cusparse_product(const BlockPattern& pattern) {
  return std::make_unique<CusparseProduct<Scalar>>(pattern);
}

#define KOLA_MAKE(Scalar) template std::unique_ptr<VendorProduct<Scalar>> make_cusparse_product(const BlockPattern&);
KOLA_FOR_EACH_SCALAR(KOLA_MAKE)
#undef KOLA_MAKE

}  // namespace kola::detail

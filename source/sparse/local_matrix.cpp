#include "sparse/local_matrix.hpp"

#include "base/instantiate.hpp"
#include "sparse/spmv/vendor.hpp"

namespace kola::detail {

template <class Scalar>
LocalMatrix<Scalar>::LocalMatrix(SharedPattern pattern) : pattern_(std::move(pattern)) {
  const auto buffer = std::make_shared<Buffer<Scalar>>(graph().entries, context(), "kola::SparseMatrix::values");
  owner_ = buffer;
  values_ = buffer->view();
}

template <class Scalar>
void LocalMatrix<Scalar>::set_backend(Backend backend) {
  require_backend(backend);
  if (std::exchange(backend_, backend) != backend) product_.reset();
}

template <class Scalar>
Product<Scalar>& LocalMatrix<Scalar>::product() {
  if (!product_) {
    if constexpr (has_cusparse) {
      if (backend_ == Backend::cusparse && graph().entries > 0) product_ = make_cusparse_product<Scalar>(*pattern_);
    }
    if (!product_) product_ = make_own_product<Scalar>(*pattern_);
    loaded_ = false;
  }
  if (!loaded_) product_->load(values_.data());
  loaded_ = true;
  return *product_;
}

KOLA_INSTANTIATE(LocalMatrix);

}  // namespace kola::detail

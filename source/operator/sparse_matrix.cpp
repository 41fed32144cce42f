#include <kola/algebra/sparse_matrix.hpp>

#include "base/instantiate.hpp"
#include "operator/sparse_matrix_hints.hpp"
#include "parallel/ghosts.hpp"
#include "sparse/input/import.hpp"
#include "sparse/norms.hpp"
#include "sparse/structure.hpp"
#include "vector/work_vector.hpp"

namespace kola {

using namespace detail;

namespace {

template <class Scalar>
std::shared_ptr<Matrix<Scalar>> copy_csr(const Shape& shape, InputIndices offsets, InputIndices columns,
                                         InputValues<Scalar> values) {
  return std::make_shared<Matrix<Scalar>>(import_csr(shape, offsets, columns), values);
}

}  // namespace

template <class Scalar>
SparseMatrix<Scalar>::SparseMatrix(std::shared_ptr<Matrix<Scalar>> matrix)
    : LinearOperator<Scalar>(std::move(matrix)) {}

template <class Scalar>
SparseMatrix<Scalar>::SparseMatrix(const Context& context) : SparseMatrix(0, 0, {0}, {}, {}, context) {}

template <class Scalar>
SparseMatrix<Scalar>::SparseMatrix(const Partition& range, const Partition& domain, InputIndices offsets,
                                   InputIndices columns, InputValues<Scalar> values, Triangle triangle)
    : SparseMatrix(copy_csr({range, domain, triangle}, offsets, columns, values)) {}

template <class Scalar>
SparseMatrix<Scalar> SparseMatrix<Scalar>::from_coo(const Partition& range, const Partition& domain, InputIndices rows,
                                                    InputIndices columns, InputValues<Scalar> values,
                                                    Triangle triangle) {
  const Shape shape{range, domain, triangle};
  return SparseMatrix(std::make_shared<Matrix<Scalar>>(import_coo(shape, rows, columns), values));
}

template <class Scalar>
SparseMatrix<Scalar> SparseMatrix<Scalar>::from_local_numbering(const Partition& partition, InputIndices offsets,
                                                                InputIndices columns, InputValues<Scalar> values) {
  return SparseMatrix(std::make_shared<Matrix<Scalar>>(import_local_csr(partition, offsets, columns), values));
}

template <class Scalar>
SparseMatrix<Scalar> SparseMatrix<Scalar>::alias(const Partition& range, const Partition& domain,
                                                 const View<const Offset>& offsets, const View<const Index>& columns,
                                                 const View<Scalar>& values, Triangle triangle) {
  const Shape shape{range, domain, triangle};
  return SparseMatrix(std::make_shared<Matrix<Scalar>>(wrap_csr(shape, offsets, columns), values));
}

template <class Scalar>
SparseMatrix<Scalar>::SparseMatrix(const SparseMatrix& other) : SparseMatrix(other.storage()->copy()) {}

template <class Scalar>
SparseMatrix<Scalar>& SparseMatrix<Scalar>::operator=(const SparseMatrix& other) {
  if (this != &other) *this = SparseMatrix(other);
  return *this;
}

template <class Scalar>
std::shared_ptr<Matrix<Scalar>> SparseMatrix<Scalar>::storage() const {
  return std::static_pointer_cast<Matrix<Scalar>>(this->action().shared_from_this());
}

template <class Scalar>
void SparseMatrix<Scalar>::reinit(const Partition& range, const Partition& domain, InputIndices offsets,
                                  InputIndices columns, InputValues<Scalar> values, Triangle triangle) {
  const Shape shape{range, domain, triangle};
  storage()->become(std::move(*copy_csr(shape, offsets, columns, values)));
}

template <class Scalar>
void SparseMatrix<Scalar>::update_values(InputValues<Scalar> values) {
  storage()->update(values);
}

template <class Scalar>
void SparseMatrix<Scalar>::values_changed() {
  storage()->values_changed();
}

template <class Scalar>
SparseMatrix<Scalar>& SparseMatrix<Scalar>::operator*=(Scalar factor) {
  storage()->scale(factor, false);
  return *this;
}

template <class Scalar>
SparseMatrix<Scalar>& SparseMatrix<Scalar>::operator/=(Scalar divisor) {
  storage()->scale(divisor, true);
  return *this;
}

template <class Scalar>
void SparseMatrix<Scalar>::set_backend(Backend backend) {
  storage()->set_backend(backend);
}

template <class Scalar>
View<const Offset> SparseMatrix<Scalar>::row_offsets() const {
  return view_of<const Offset>(storage()->shown().offsets);
}

template <class Scalar>
View<const Index> SparseMatrix<Scalar>::column_indices() const {
  return view_of<const Index>(storage()->shown().columns);
}

template <class Scalar>
View<const Scalar> SparseMatrix<Scalar>::values() const {
  return view_of<Scalar>(storage()->shown().values);
}

template <class Scalar>
View<Scalar> SparseMatrix<Scalar>::values() {
  return view_of<Scalar>(storage()->shown().values);
}

template <class Scalar>
GlobalIndex SparseMatrix<Scalar>::n_nonzero_elements() const {
  return storage()->entries();
}

template <class Scalar>
int SparseMatrix<Scalar>::block_size() const {
  return common_block_size(storage()->rows());
}

template <class Scalar>
bool SparseMatrix<Scalar>::is_symmetric() const {
  if (this->m() != this->n()) return false;
  square_partition(*this, "is_symmetric");
  return !storage()->inspection().asymmetric_entry().found();
}

template <class Scalar>
bool SparseMatrix<Scalar>::is_complex_symmetric() const {
  if (this->m() != this->n()) return false;
  square_partition(*this, "is_complex_symmetric");
  return storage()->inspection().equals_its_transpose();
}

template <class Scalar>
GlobalIndex SparseMatrix<Scalar>::n_zero_diagonals() const {
  return storage()->inspection().diagonal_facts().zeros[0];
}

template <class Scalar>
Vector<Scalar> SparseMatrix<Scalar>::diagonal() const {
  const Array<Scalar>& entries = storage()->inspection().diagonal();
  const InputValues<Scalar> values(entries.data(), entries.size());
  return this->m() <= this->n() ? Vector<Scalar>(this->range(), values) : Vector<Scalar>(values, this->context());
}

template <class Scalar>
SparseMatrix<Scalar> SparseMatrix<Scalar>::transpose() const {
  return SparseMatrix(storage()->copy_transposed(/*is_for_caller=*/true));
}

template <class Scalar>
Scalar SparseMatrix<Scalar>::matrix_scalar_product(const Vector<Scalar>& u, const Vector<Scalar>& v) const {
  auto product = WorkVector<Scalar>::on_all_ranks(this->range());
  this->vmult(product, v);
  return product.dot(u);
}

template <class Scalar>
Scalar SparseMatrix<Scalar>::matrix_norm_square(const Vector<Scalar>& v) const {
  return matrix_scalar_product(v, v);
}

template <class Scalar>
RealOf<Scalar> SparseMatrix<Scalar>::l1_norm() const {
  return static_cast<real_type>(largest_row_sum(storage()->copy_transposed()->rows()));
}

template <class Scalar>
RealOf<Scalar> SparseMatrix<Scalar>::linfty_norm() const {
  return static_cast<real_type>(largest_row_sum(storage()->rows()));
}

template <class Scalar>
RealOf<Scalar> SparseMatrix<Scalar>::frobenius_norm() const {
  return static_cast<real_type>(frobenius_norm_of(storage()->rows()));
}

KOLA_INSTANTIATE(SparseMatrix);

}  // namespace kola

#include "operator/matrix.hpp"

#include "base/instantiate.hpp"
#include "graph/dissection/nested_dissection.hpp"
#include "sparse/spmv/product.hpp"
#include "sparse/structure.hpp"
#include "sparse/transpose.hpp"

namespace kola::detail {

template <class Scalar>
Matrix<Scalar>::Matrix(std::unique_ptr<Entries<Scalar>> entries)
    : System<Scalar>(entries->rows().range, entries->rows().domain), entries_(std::move(entries)) {
  rows().halo();  // so that no later use of it is the first, which is collective
}

template <class Scalar>
Matrix<Scalar>::Matrix(const SharedPattern& pattern) : Matrix(std::make_unique<Entries<Scalar>>(pattern)) {}

template <class Scalar>
Matrix<Scalar>::Matrix(const SharedPattern& pattern, InputValues<Scalar> values) : Matrix(pattern) {
  entries_->update(values, /*need_to_protect=*/false);
}

template <class Scalar>
Matrix<Scalar>::Matrix(const SharedPattern& pattern, const View<Scalar>& values)
    : Matrix(std::make_unique<Entries<Scalar>>(pattern, values)) {
  values_changed();
}

template <class Scalar>
Matrix<Scalar>::Matrix(BlockMatrix<Scalar> rows, bool is_for_caller)
    : Matrix(std::make_unique<Entries<Scalar>>(std::move(rows), is_for_caller)) {}

template <class Scalar>
Matrix<Scalar>::~Matrix() = default;

template <class Scalar>
void Matrix<Scalar>::become(Matrix&& other) {
  product_.reset();
  this->reshape(other.range(), other.domain());
  entries_ = std::move(other.entries_);
  note_finite_values();
  entry_count_.reset();
  triangle_.reset();
  dissection_.reset();
  estimated_cholesky_.reset();
  hints_ = {};
  this->nullspace() = {};
  transposed_.reset();
}

template <class Scalar>
std::shared_ptr<Matrix<Scalar>> Matrix<Scalar>::copy() const {
  auto copy = std::make_shared<Matrix>(pattern());
  copy_bytes(this->context(), copy->rows().values.data(), rows().values.data(), rows().values.size() * sizeof(Scalar));
  copy->is_finite_ = is_finite_;
  copy->hints_ = hints_;
  copy->nullspace() = this->nullspace();
  copy->backend_ = backend_;
  return copy;
}

template <class Scalar>
std::shared_ptr<Matrix<Scalar>> Matrix<Scalar>::copy_transposed(bool is_for_caller) const {
  require_finite();
  BlockMatrix<Scalar> result(this->context());
  transpose(result, rows(), Transposition::plain);
  auto copy = std::make_shared<Matrix>(std::move(result), is_for_caller);
  copy->backend_ = backend_;
  this->context().fence();
  return copy;
}

template <class Scalar>
void Matrix<Scalar>::update(InputValues<Scalar> values) {
  entries_->update(values);
  note_finite_values();
}

template <class Scalar>
void Matrix<Scalar>::scale(Scalar factor, bool divide) {
  entries_->scale(factor, divide);
  note_finite_values();
}

template <class Scalar>
void Matrix<Scalar>::values_changed() {
  entries_->reread();
  note_finite_values();
  if (entries_->has_separate_input()) return;
  is_finite_ = false;
  entries_->require_finite();
  is_finite_ = true;
}

template <class Scalar>
void Matrix<Scalar>::note_finite_values() {
  entries_->update_shown();
  if (product_) product_->unload();
  ++revision_;
  is_finite_ = true;
  inspection_.reset();
  is_prepared_ = false;
  transposed_is_current_ = false;
}

template <class Scalar>
void Matrix<Scalar>::require_finite() const {
  if (!is_finite_)
    throw InputError("the matrix still holds a value that is not finite. Mend it, and call values_changed.");
}

template <class Scalar>
void Matrix<Scalar>::set_backend(Backend backend) {
  require_backend(backend);
  if (std::exchange(backend_, backend) != backend) product_.reset();
  is_prepared_ = false;
  if (transposed_) transposed_->set_backend(backend);
}

template <class Scalar>
Inspection<Scalar>& Matrix<Scalar>::inspection() {
  require_finite();
  if (!inspection_) inspection_.emplace(rows());
  return *inspection_;
}

template <class Scalar>
GlobalIndex Matrix<Scalar>::entries() {
  if (!entry_count_) entry_count_ = count_entries(rows());
  return *entry_count_;
}

template <class Scalar>
const Dissection& Matrix<Scalar>::dissection() {
  const Point* points = hints_.points ? hints_.points->data() : nullptr;
  if (!dissection_) dissection_ = std::make_unique<Dissection>(dissect(this->context(), rows().graph, points));
  return *dissection_;
}

template <class Scalar>
FactorSize Matrix<Scalar>::estimated_cholesky() {
  const NodeBlocks& nodes = rows().nodes();
  if (!estimated_cholesky_) estimated_cholesky_ = estimate_cholesky(to_host(this->context(), nodes.graph), nodes.size);
  return *estimated_cholesky_;
}

template <class Scalar>
void Matrix<Scalar>::prepare() {
  if (is_prepared_) return;
  require_finite();
  MakeVendorProduct<Scalar> make_vendor = nullptr;
  if constexpr (has_cusparse)
    if (backend_ == Backend::cusparse) make_vendor = make_cusparse_product<Scalar>;
  if (!product_) product_ = std::make_unique<Product<Scalar>>(rows(), Role::system, /*is_swept=*/false, make_vendor);
  product_->load();
  is_prepared_ = true;
}

template <class Scalar>
void Matrix<Scalar>::apply(Vector<Scalar>& dst, const Vector<Scalar>& src, const Dots<Scalar>& dots) {
  product_->apply(src.data(), dst.data(), dots);
}

template <class Scalar>
void Matrix<Scalar>::apply_and_add(Vector<Scalar>& dst, const Vector<Scalar>& addend, int sign,
                                   const Vector<Scalar>& src) {
  product_->apply(src.data(), StoreProduct<Scalar>{dst.data(), addend.data(), static_cast<RealOf<Scalar>>(sign)});
}

template <class Scalar>
void Matrix<Scalar>::apply_to_panel(const Panel<Scalar>& dst, const Panel<Scalar>& src) {
  product_->apply(src, {dst.packs(), nullptr, 1});
}

// Products with the transpose use a stored copy, as scattering would need floating-point atomics.
template <class Scalar>
Matrix<Scalar>& Matrix<Scalar>::transposed() {
  if (!transposed_) {
    transposed_ = copy_transposed();
  } else if (!transposed_is_current_) {
    require_finite();
    transpose(transposed_->rows(), rows(), Transposition::plain);
    transposed_->note_finite_values();
  }
  transposed_is_current_ = true;
  return *transposed_;
}

template <class Scalar>
void Matrix<Scalar>::add_notes(std::vector<std::string>& notes) {
  if (!triangle_) triangle_ = occupied_triangle(rows());
  if (triangle_ == Triangle::general) return;
  const char* side = triangle_ == Triangle::upper ? "upper" : "lower";
  notes.push_back(join("The matrix is ", side,
                       " triangular. If it stands for a symmetric one, declare it as Triangle::", side,
                       ", or as symmetric in its file."));
}

KOLA_INSTANTIATE(Matrix);

}  // namespace kola::detail

#include "algebra/matrix.hpp"

#include "algebra/tidy.hpp"
#include "base/instantiate.hpp"

namespace kola::detail {
namespace {

void check_value_count(const Pattern& pattern, std::size_t count) {
  if (count != static_cast<std::size_t>(pattern.input().size))
    throw InputError("the matrix was given ", pattern.input().size, " columns, but ", count, " values.");
}

/// Multiplies or divides.
template <class Scalar>
struct Scaling {
  Scalar factor = 1;
  bool divides = false;

  KOKKOS_INLINE_FUNCTION Scalar operator()(const Scalar& value) const {
    return divides ? value / factor : value * factor;
  }
};

template <class Scalar>
void check_finite(const Pattern& pattern, const Scalar* values, Scaling<Scalar> scaled = {}) {
  const Graph graph = pattern.graph();
  const auto look = KOKKOS_LAMBDA(Offset k, First & place) {
    if (!is_finite(scaled(values[k]))) place.add(k);
  };
  const First fault =
      reduce_to_host<First>(pattern.context(), "kola::SparseMatrix::find_not_finite", graph.entries, look);
  if (fault.found())
    throw InputError("the matrix entry in row ", Position{pattern.row_of(fault.index)}, ", column ",
                     Position{download(pattern.context(), graph.columns + fault.index)},
                     scaled.factor == Scalar(1) ? " is not finite. Check the code that assembles it."
                                                : " would overflow if it were scaled.");
}

template <class Scalar>
void scale_values(const Context& context, const View<Scalar>& view, Scaling<Scalar> scaled) {
  Scalar* values = view.data();
  for_each(
      context, "kola::SparseMatrix::scale", static_cast<Offset>(view.size()),
      KOKKOS_LAMBDA(Offset k) { values[k] = scaled(values[k]); });
}

}  // namespace

template <class Scalar>
Matrix<Scalar>::Matrix(const Partition& range, const Partition& domain, const SharedPattern& pattern)
    : Action<Scalar>(range, domain), local_(std::make_unique<LocalMatrix<Scalar>>(pattern)) {}

template <class Scalar>
Matrix<Scalar>::Matrix(const Shape& shape, const SharedPattern& pattern, InputValues<Scalar> values)
    : Matrix(shape.range, shape.domain, pattern) {
  check_value_count(*pattern, values.size());
  Array<Scalar> staging;
  const Scalar* input = pattern->input().is_direct ? static_cast<const Scalar*>(values.data())
                                                   : on_device(this->context(), values.data(), values.size(), staging);
  local_->gather(input, local_->values().data());
  values_changed();
}

template <class Scalar>
Matrix<Scalar>::Matrix(const Shape& shape, const SharedPattern& pattern, const View<Scalar>& values)
    : Action<Scalar>(shape.range, shape.domain) {
  check_value_count(*pattern, values.size());
  if (pattern->input().is_direct) {
    local_ = std::make_unique<LocalMatrix<Scalar>>(pattern, values);
  } else {
    local_ = std::make_unique<LocalMatrix<Scalar>>(pattern);
    wrapped_ = values;
  }
  values_changed();
}

template <class Scalar>
void Matrix<Scalar>::become(Matrix&& other) {
  other.set_backend(local_->backend());
  forget_values();
  this->reshape(other.range(), other.domain());
  local_ = std::move(other.local_);
  wrapped_ = other.wrapped_;
  transposed_.reset();
}

template <class Scalar>
std::shared_ptr<Matrix<Scalar>> Matrix<Scalar>::copy() const {
  auto copy = std::make_shared<Matrix>(this->range(), this->domain(), local_->shared_pattern());
  copy_bytes(this->context(), copy->local_->values().data(), local_->values().data(),
             local_->values().size() * sizeof(Scalar));
  copy->set_backend(local_->backend());
  return copy;
}

template <class Scalar>
std::shared_ptr<Matrix<Scalar>> Matrix<Scalar>::copy_transposed() const {
  // The copy takes its values in its own order, so it drops the map from this matrix's.
  const LocalMatrix<Scalar> mapped(transposed_pattern(local_->pattern()), {});
  const auto pattern = std::make_shared<const Pattern>(this->context(), mapped.pattern().arrays(),
                                                       InputMap{mapped.graph().entries, true, {}, {}});
  auto copy = std::make_shared<Matrix>(this->domain(), this->range(), pattern);
  mapped.gather(local_->values().data(), copy->local_->values().data());
  copy->set_backend(local_->backend());
  return copy;
}

template <class Scalar>
void Matrix<Scalar>::update(InputValues<Scalar> values) {
  const Context& context = this->context();
  const Pattern& pattern = local_->pattern();
  check_value_count(pattern, values.size());
  Array<Scalar> staging;
  const Scalar* input = on_device(context, values.data(), values.size(), staging);
  const Array<Scalar> gathered(context, pattern.input().is_direct ? 0 : local_->values().size());
  if (!gathered.empty()) local_->gather(input, gathered.data());
  const Scalar* tidy = gathered.empty() ? input : gathered.data();
  check_finite(pattern, tidy);

  for (const auto& [to, from] : {std::pair(local_->values(), tidy), std::pair(wrapped_, input)})
    if (to.data() != from) copy_bytes(context, to.data(), from, to.size() * sizeof(Scalar));
  context.fence();
  forget_values();
}

template <class Scalar>
void Matrix<Scalar>::values_changed() {
  forget_values();
  if (wrapped_.size() > 0) local_->gather(wrapped_.data(), local_->values().data());
  check_finite(local_->pattern(), local_->values().data());
}

template <class Scalar>
void Matrix<Scalar>::scale(Scalar factor, bool divide) {
  if (!is_finite(factor) || (divide && factor == Scalar(0)))
    throw UsageError("a matrix cannot be ", divide ? "divided" : "multiplied", " by ", factor, ".");
  check_finite<Scalar>(local_->pattern(), local_->values().data(), {factor, divide});
  scale_values(this->context(), local_->values(), {factor, divide});
  scale_values(this->context(), wrapped_, {factor, divide});
  this->context().fence();
  forget_values();
}

template <class Scalar>
void Matrix<Scalar>::forget_values() {
  local_->values_changed();
  inspection_.reset();
  transposed_is_current_ = false;
}

template <class Scalar>
void Matrix<Scalar>::set_backend(Backend backend) {
  local_->set_backend(backend);
  if (transposed_) transposed_->set_backend(backend);
}

template <class Scalar>
Inspection<Scalar>& Matrix<Scalar>::inspection() {
  if (!inspection_) inspection_.emplace(*local_);
  return *inspection_;
}

template <class Scalar>
double Matrix<Scalar>::frobenius_norm() const {
  const Scalar* values = local_->values().data();
  const auto add = KOKKOS_LAMBDA(Offset k, Norm & norm) { norm.add(widen(values[k])); };
  return reduce_to_host<Norm>(this->context(), "kola::SparseMatrix::frobenius_norm", local_->graph().entries, add)
      .value();
}

template <class Scalar>
double Matrix<Scalar>::largest_row_sum() const {
  const Graph graph = local_->graph();
  const Scalar* values = local_->values().data();
  const auto add = KOKKOS_LAMBDA(Offset row, Largest & largest) {
    double sum = 0;
    for (Offset k = graph.begin(row); k < graph.end(row); ++k) sum += magnitude(values[k]);
    largest.add(sum);
  };
  return reduce_to_host<Largest>(this->context(), "kola::SparseMatrix::row_sums", graph.rows, add).value;
}

template <class Scalar>
void Matrix<Scalar>::apply(Vector<Scalar>& dst, const Vector<Scalar>& src, const Dots<Scalar>& dots) {
  local_->product().multiply(dst.data(), src.data(), dots);
}

template <class Scalar>
void Matrix<Scalar>::apply_and_add(Vector<Scalar>& dst, const Vector<Scalar>& addend, int sign,
                                   const Vector<Scalar>& src) {
  local_->product().multiply_and_add(dst.data(), addend.data(), sign, src.data());
}

// Products with the transpose use a stored copy, as scattering would need floating-point atomics.
template <class Scalar>
Matrix<Scalar>& Matrix<Scalar>::transposed() {
  if (!transposed_) {
    transposed_ = std::make_shared<Matrix>(this->domain(), this->range(), transposed_pattern(local_->pattern()));
    transposed_->set_backend(local_->backend());
  }
  if (!transposed_is_current_) {
    transposed_->local_->gather(local_->values().data(), transposed_->local_->values().data());
    transposed_->forget_values();
    transposed_is_current_ = true;
  }
  return *transposed_;
}

template <class Scalar>
void Matrix<Scalar>::add_notes(std::vector<std::string>& notes) {
  const Triangle triangle = local_->pattern().occupied_triangle();
  if (triangle == Triangle::general) return;
  const char* side = triangle == Triangle::upper ? "upper" : "lower";
  notes.push_back(join("The matrix is ", side,
                       " triangular. If it stands for a symmetric one, declare it as Triangle::", side,
                       ", or as symmetric in its file."));
}

KOLA_INSTANTIATE(Matrix);

}  // namespace kola::detail

#include "operator/matrix.hpp"

#include "base/instantiate.hpp"
#include "sparse/structure.hpp"

namespace kola::detail {
namespace {

/// Multiplies or divides.
template <class Scalar>
struct Scaling {
  Scalar factor = 1;
  bool divides = false;

  KOKKOS_INLINE_FUNCTION Scalar operator()(const Scalar& value) const {
    return divides ? value / factor : value * factor;
  }
};

/// Checks `values` that are meant for `block`.
template <class Scalar>
void check_finite(const RankMatrix<Scalar>& part, const LocalMatrix<Scalar>& block, const Scalar* values,
                  Scaling<Scalar> scaled = {}) {
  const auto look = KOLA_LAMBDA(Offset k, First & place) {
    if (!is_finite(scaled(values[k]))) place.add(k);
  };
  const First fault =
      reduce_to_host<First>(part.context(), "kola::SparseMatrix::find_not_finite", block.graph().entries, look);
  if (!fault.found()) return;
  const FirstEntry entry = part.locate(block, fault.index);
  throw InputError("the matrix entry in row ", Position{entry.row}, ", column ", Position{entry.column},
                   scaled.factor == Scalar(1) ? " is not finite. Check the code that assembles it."
                                              : " would overflow if it were scaled.");
}

template <class Scalar>
void check_finite(RankMatrix<Scalar>& part, Scaling<Scalar> scaled = {}) {
  collectively(part.range.communicator(), [&] {
    for (const LocalMatrix<Scalar>* block : part.blocks())
      check_finite<Scalar>(part, *block, block->values().data(), scaled);
  });
}

template <class Scalar>
void scale_values(const Context& context, const View<Scalar>& view, Scaling<Scalar> scaled) {
  Scalar* values = view.data();
  for_each(
      context, "kola::SparseMatrix::scale", static_cast<Offset>(view.size()),
      KOLA_LAMBDA(Offset k) { values[k] = scaled(values[k]); });
}

template <class Scalar>
void overwrite(const Context& context, const View<Scalar>& to, const void* from) {
  if (to.data() != from) copy_bytes(context, to.data(), from, to.size() * sizeof(Scalar));
}

}  // namespace

template <class Scalar>
Matrix<Scalar>::Matrix(const Partition& range, const Partition& domain, const RankPattern& pattern)
    : Action<Scalar>(range, domain) {
  make_part(pattern, {});
}

template <class Scalar>
Matrix<Scalar>::Matrix(const Shape& shape, const RankPattern& pattern, InputValues<Scalar> values)
    : Matrix(shape.range, shape.domain, pattern) {
  if (pattern.local->input().is_direct) {  // there is nothing to protect yet, so no need for a staged copy
    check_count(values.size());
    overwrite(this->context(), local().values(), values.data());
    values_changed();
  } else {
    update(values);
  }
}

template <class Scalar>
Matrix<Scalar>::Matrix(const Shape& shape, const RankPattern& pattern, const View<Scalar>& values)
    : Action<Scalar>(shape.range, shape.domain) {
  if (!pattern.local->input().is_direct) wrapped_ = values;
  make_part(pattern, wrapped_ ? std::nullopt : std::optional(values));
  check_count(values.size());
  values_changed();
}

template <class Scalar>
void Matrix<Scalar>::make_part(const RankPattern& pattern, const std::optional<View<Scalar>>& values) {
  collectively(this->ranks(),
               [&] { part_ = std::make_unique<RankMatrix<Scalar>>(this->range(), this->domain(), pattern, values); });
}

template <class Scalar>
void Matrix<Scalar>::check_count(std::size_t values) const {
  const Offset expected = local().pattern().input().size;
  collectively(this->ranks(), [&] {
    if (values != static_cast<std::size_t>(expected))
      throw InputError("the matrix was given ", expected, " columns, but ", values, " values.");
  });
}

template <class Scalar>
void Matrix<Scalar>::become(Matrix&& other) {
  other.set_backend(local().backend());
  blocks_changed();
  this->reshape(other.range(), other.domain());
  part_ = std::move(other.part_);
  wrapped_ = other.wrapped_;
  has_input_order_ = true;
  entries_.reset();
  triangle_.reset();
  near_nullspace_.reset();
  second_field_.reset();
  this->nullspace() = {};
  transposed_.reset();
}

template <class Scalar>
std::shared_ptr<Matrix<Scalar>> Matrix<Scalar>::copy() const {
  auto copy = std::make_shared<Matrix>(this->range(), this->domain(), part_->pattern);
  const auto from = part_->blocks();
  const auto to = copy->part_->blocks();
  for (std::size_t i = 0; i < from.size(); ++i) overwrite(this->context(), to[i]->values(), from[i]->values().data());
  copy->is_finite_ = is_finite_;
  copy->share_near_nullspace(*this);
  copy->share_second_field(*this);
  copy->nullspace() = this->nullspace();
  copy->has_input_order_ = has_input_order_;
  copy->set_backend(local().backend());
  return copy;
}

template <class Scalar>
std::shared_ptr<Matrix<Scalar>> Matrix<Scalar>::copy_transposed() const {
  auto copy = std::make_shared<Matrix>(this->domain(), this->range(),
                                       transposed_pattern(this->range(), this->domain(), part_->pattern));
  copy->take_transposed(*this);
  if (!part_->coupling) {  // new values for the copy come in its own order, not in this matrix's
    const Pattern& mapped = copy->local().pattern();
    const auto direct = std::make_shared<const Pattern>(this->context(), mapped.arrays(),
                                                        InputMap{mapped.graph().entries, true, {}, {}});
    copy->part_->pattern.local = direct;
    copy->part_->local.replace_pattern(direct);
  }
  copy->has_input_order_ = !part_->coupling;
  copy->set_backend(local().backend());
  return copy;
}

template <class Scalar>
void Matrix<Scalar>::update(InputValues<Scalar> values) {
  if (!has_input_order_)
    throw UsageError(
        "a transpose on several ranks has no order to take values in. Update the original, and transpose again.");
  check_count(values.size());
  Array<Scalar> staging;
  const Scalar* input = nullptr;
  collectively(this->ranks(), [&] { input = on_device(this->context(), values.data(), values.size(), staging); });
  take(input);
  if (wrapped_) overwrite(this->context(), *wrapped_, input);
  this->context().fence();
}

/// Takes values that are on the device, in the caller's order, unless one is not finite.
template <class Scalar>
void Matrix<Scalar>::take(const Scalar* values) {
  Array<Scalar> shipped;
  const Scalar* input = part_->ship(values, shipped);
  const auto blocks = part_->blocks();
  const bool is_direct = local().pattern().input().is_direct;
  std::vector<Array<Scalar>> tidy;
  collectively(this->ranks(), [&] {
    for (const LocalMatrix<Scalar>* block : blocks) {
      tidy.push_back(is_direct ? Array<Scalar>() : gather(block->pattern(), input));
      check_finite<Scalar>(*part_, *block, is_direct ? input : tidy.back().data());
    }
  });
  for (std::size_t i = 0; i < blocks.size(); ++i)
    overwrite(this->context(), blocks[i]->values(), is_direct ? input : tidy[i].data());
  blocks_changed();
}

template <class Scalar>
void Matrix<Scalar>::take_transposed(const Matrix& original) {
  original.require_finite();
  Array<Scalar> storage;
  take(original.part_->all_values(storage));
}

template <class Scalar>
void Matrix<Scalar>::values_changed() {
  if (wrapped_) return take(wrapped_->data());
  blocks_changed();
  is_finite_ = false;
  check_finite(*part_);
  is_finite_ = true;
}

template <class Scalar>
void Matrix<Scalar>::scale(Scalar factor, bool divide) {
  if (!is_finite(factor) || (divide && factor == Scalar(0)))
    throw UsageError("a matrix cannot be ", divide ? "divided" : "multiplied", " by ", factor, ".");
  check_finite<Scalar>(*part_, {factor, divide});
  for (const LocalMatrix<Scalar>* block : part_->blocks())
    scale_values(this->context(), block->values(), {factor, divide});
  if (wrapped_) scale_values(this->context(), *wrapped_, {factor, divide});
  this->context().fence();
  blocks_changed();
}

template <class Scalar>
void Matrix<Scalar>::blocks_changed() {
  for (LocalMatrix<Scalar>* block : part_->blocks()) block->values_changed();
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
  part_->local.set_backend(backend);
  is_prepared_ = false;
  if (transposed_) transposed_->set_backend(backend);
}

template <class Scalar>
Inspection<Scalar>& Matrix<Scalar>::inspection() {
  require_finite();
  if (!inspection_) inspection_.emplace(*part_);
  return *inspection_;
}

template <class Scalar>
GlobalIndex Matrix<Scalar>::entries() {
  if (!entries_) entries_ = count_entries(this->range(), part_->pattern);
  return *entries_;
}

template <class Scalar>
void Matrix<Scalar>::prepare() {
  if (is_prepared_) return;
  require_finite();
  collectively(this->ranks(), [&] { part_->prepare(); });
  is_prepared_ = true;
}

template <class Scalar>
void Matrix<Scalar>::apply(Vector<Scalar>& dst, const Vector<Scalar>& src, const Dots<Scalar>& dots) {
  part_->multiply(dst.data(), src.data(), dots);
}

template <class Scalar>
void Matrix<Scalar>::apply_and_add(Vector<Scalar>& dst, const Vector<Scalar>& addend, int sign,
                                   const Vector<Scalar>& src) {
  part_->multiply_and_add(dst.data(), addend.data(), sign, src.data());
}

// Products with the transpose use a stored copy, as scattering would need floating-point atomics.
template <class Scalar>
Matrix<Scalar>& Matrix<Scalar>::transposed() {
  if (!transposed_) {
    transposed_ = std::make_shared<Matrix>(this->domain(), this->range(),
                                           transposed_pattern(this->range(), this->domain(), part_->pattern));
    transposed_->set_backend(local().backend());
  }
  if (!transposed_is_current_) transposed_->take_transposed(*this);
  transposed_is_current_ = true;
  return *transposed_;
}

template <class Scalar>
void Matrix<Scalar>::add_notes(std::vector<std::string>& notes) {
  if (!triangle_) triangle_ = occupied_triangle(this->range(), part_->pattern);
  if (triangle_ == Triangle::general) return;
  const char* side = triangle_ == Triangle::upper ? "upper" : "lower";
  notes.push_back(join("The matrix is ", side,
                       " triangular. If it stands for a symmetric one, declare it as Triangle::", side,
                       ", or as symmetric in its file."));
}

KOLA_INSTANTIATE(Matrix);

}  // namespace kola::detail

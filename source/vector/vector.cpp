// A Vector's storage, copies and ghosts.
#include <iomanip>
#include <kola/algebra/vector.hpp>
#include <kola/base/error.hpp>
#include <ostream>

#include "base/instantiate.hpp"
#include "vector/ghost_values.hpp"
#include "vector/vector_arithmetic.hpp"

namespace kola {

using namespace detail;

namespace {

void require_size(const Partition& partition, std::size_t size) {
  if (size != static_cast<std::size_t>(partition.locally_owned_size()))
    throw UsageError("the vector holds ", partition.locally_owned_size(), " entries here, but the array has ", size,
                     ".");
}

}  // namespace

template <class Scalar>
Vector<Scalar>::Vector(const Partition& partition)
    : partition_(0, partition.context()), memory_(0, partition.context(), "kola::Vector") {
  reinit(partition);
}

template <class Scalar>
Vector<Scalar>::Vector(InputValues<Scalar> values, const Context& context)
    : Vector(Partition::from_owned_size(static_cast<GlobalIndex>(values.size()), context), values) {}

template <class Scalar>
Vector<Scalar>::Vector(const Partition& partition, InputValues<Scalar> values) : Vector(0, partition.context()) {
  reinit(partition, true);
  copy_from(values);
}

template <class Scalar>
Vector<Scalar> Vector<Scalar>::from_local_numbering(const Partition& partition, InputValues<Scalar> values) {
  const auto owned = static_cast<std::size_t>(partition.locally_owned_size());
  collectively(partition.communicator(), [&] {
    if (values.size() != owned + partition.n_ghosts())
      throw UsageError("the rank has ", owned, " entries and ", partition.n_ghosts(), " ghosts, but was given ",
                       values.size(), " values.");
  });
  const auto* first = static_cast<const Scalar*>(values.data());
  Vector vector(partition, {first, owned});
  copy_bytes(vector.context(), vector.ghost_view().data(), first + owned, (values.size() - owned) * sizeof(Scalar));
  vector.compress();
  return vector;
}

template <class Scalar>
Vector<Scalar>::Vector(const Vector& other) : Vector(0, other.context()) {
  reinit(other, true);
  *this = other;
}

template <class Scalar>
Vector<Scalar>::Vector(Vector&& other) noexcept
    : partition_(std::move(other.partition_)),
      memory_(std::move(other.memory_)),
      view_(std::exchange(other.view_, {})),
      wraps_(std::exchange(other.wraps_, false)),
      ghosts_(std::move(other.ghosts_)) {
  other.partition_.clear();
}

template <class Scalar>
Vector<Scalar>& Vector<Scalar>::operator=(const Vector& other) {
  if (this == &other) return *this;
  if (partition_ != other.partition_) reinit(other, true);
  KernelsFor(*this, other).copy(data(), other.data());
  return *this;
}

template <class Scalar>
Vector<Scalar>& Vector<Scalar>::operator=(Vector&& other) noexcept {
  Vector(std::move(other)).swap(*this);
  return *this;
}

template <class Scalar>
void Vector<Scalar>::swap(Vector& other) noexcept {
  std::swap(partition_, other.partition_);
  memory_.swap(other.memory_);
  std::swap(view_, other.view_);
  std::swap(wraps_, other.wraps_);
  std::swap(ghosts_, other.ghosts_);
}

template <class Scalar>
Vector<Scalar> Vector<Scalar>::alias(const Partition& partition, const View<Scalar>& view, bool check_size) {
  if (check_size) collectively(partition.communicator(), [&] { require_size(partition, view.size()); });
  Vector wrapped(0, partition.context());
  wrapped.partition_ = partition;
  wrapped.view_ = view;
  wrapped.wraps_ = true;
  return wrapped;
}

template <class Scalar>
void Vector<Scalar>::reinit(GlobalIndex size, bool omit_zeroing_entries) {
  reinit(Partition(size, context()), omit_zeroing_entries);
}

template <class Scalar>
void Vector<Scalar>::reinit(const Vector& model, bool omit_zeroing_entries) {
  reinit(model.partition_, omit_zeroing_entries);
}

template <class Scalar>
void Vector<Scalar>::reinit(const Partition& partition, bool omit_zeroing_entries) {
  const auto size = static_cast<std::size_t>(partition.locally_owned_size());
  if (wraps_ && partition != partition_)
    throw UsageError("a vector that wraps a View of ", partition_.size(), " entries cannot be resized to ",
                     partition.size(), ", nor shared in another way.");
  follow(partition.context(), context());
  if (!wraps_) {
    if (size > memory_.capacity()) {
      Buffer<Scalar> grown(size, partition.context(), "kola::Vector");
      view_ = {};  // so that the old Buffer frees its memory, which it does without changing the current GPU
      memory_ = std::move(grown);
    }
    memory_.resize(size);
    view_ = memory_.view();
  }
  if (partition.ghosts() != partition_.ghosts()) ghosts_.reset();
  partition_ = partition;
  if (omit_zeroing_entries) return;
  *this = Scalar(0);
  zero_out_ghost_values();
}

template <class Scalar>
void Vector<Scalar>::copy_from(InputValues<Scalar> values) {
  collectively(partition_.communicator(), [&] { require_size(partition_, values.size()); });
  copy_bytes(context(), data(), values.data(), values.size() * sizeof(Scalar));
  context().fence();
}

template <class Scalar>
void Vector<Scalar>::copy_to(Scalar* values, std::size_t size) const {
  require_size(partition_, size);
  copy_bytes(context(), values, data(), size * sizeof(Scalar));
  context().fence();
}

template <class Scalar>
std::vector<Scalar> Vector<Scalar>::to_host() const {
  std::vector<Scalar> values(view_.size());
  copy_to(values.data(), values.size());
  return values;
}

template <class Scalar>
GhostValues<Scalar>& Vector<Scalar>::ghosts() const {
  if (!ghosts_) ghosts_ = std::make_shared<GhostValues<Scalar>>(partition_);
  return *ghosts_;
}

template <class Scalar>
View<Scalar> Vector<Scalar>::ghost_view() {
  return ghosts().values.view();
}

template <class Scalar>
View<const Scalar> Vector<Scalar>::ghost_view() const {
  return ghosts().values.view();
}

template <class Scalar>
void Vector<Scalar>::update_ghost_values() const {
  if (ghosts().exchange) ghosts().exchange->forward(data(), ghosts().values.data());
}

template <class Scalar>
void Vector<Scalar>::compress() {
  if (ghosts().exchange) ghosts().exchange->add_back(ghosts().values.data(), data());
  ghosts().clear();
}

template <class Scalar>
void Vector<Scalar>::zero_out_ghost_values() const {
  if (ghosts_) ghosts_->clear();
}

template <class Scalar>
void Vector<Scalar>::print(std::ostream& out, unsigned precision, bool scientific, bool across) const {
  std::ostringstream text;
  text.imbue(out.getloc());
  text << std::setprecision(static_cast<int>(precision)) << (scientific ? std::scientific : std::fixed);
  const char* separator = "";
  for (const Scalar& value : to_host()) text << std::exchange(separator, across ? " " : "\n") << value;
  out << text.str() << '\n';
}

template <class Scalar>
std::size_t Vector<Scalar>::memory_consumption() const {
  return sizeof(Vector) + (memory_.capacity() + (ghosts_ ? ghosts_->values.capacity() : 0)) * sizeof(Scalar);
}

KOLA_INSTANTIATE(Vector);

}  // namespace kola

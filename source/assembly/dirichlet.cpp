// Symmetric elimination of Dirichlet values. With A = A′ + E as in BoundarySplit, and g the fixed values and zero
// elsewhere, A x = b becomes A′x = b − E g in the free rows, and A′x = A′g in the fixed ones. Only b depends on g.
#include <kola/assembly/dirichlet.hpp>

#include "assembly/boundary_split.hpp"
#include "assembly/require_same_unknowns.hpp"
#include "base/instantiate.hpp"
#include "sparse/input/input_checks.hpp"
#include "vector/work_vector.hpp"

namespace kola {
namespace detail {
namespace {

/// For each local unknown, the last item of the input that fixes it, or -1.
Array<Index> find_items(const Partition& unknowns, InputIndices input, bool is_mask) {
  const Context& context = unknowns.context();
  const Index known = unknowns.locally_owned_size() + unknowns.n_ghosts();
  const auto count = static_cast<Index>(smaller<std::size_t>(input.size(), INT32_MAX));
  if (is_mask ? count != known && count != unknowns.locally_owned_size() : count == INT32_MAX)
    throw InputError("the ", is_mask ? "mask" : "list", " of fixed unknowns has ", input.size(), " items, for ",
                     unknowns.locally_owned_size(), " owned unknowns and ", unknowns.n_ghosts(), " ghosts.");
  const Array<Index> given_array(context, count);
  convert(context, input, given_array.data());
  const Index* given = given_array.data();
  Array<Index> result(context, known);
  Index* items = result.data();
  fill(context, items, known, -1);
  const auto enter = KOLA_LAMBDA(Index item, First & fault) {
    if (is_mask && given[item] == 0) return;
    const Index unknown = is_mask ? item : given[item];
    if (unknown < 0 || unknown >= known) return fault.add(item);
    Kokkos::atomic_fetch_max(items + unknown, item);
  };
  const First fault = reduce_to_host<First>(context, "kola::Dirichlet::find_items", count, enter);
  if (fault.found())
    throw InputError("unknown ", Position{item_of(context, input, fault.index)}, " cannot be fixed, as there are ",
                     known, ". Their numbers are local: the owned ones, then the ghosts.");
  return result;
}

}  // namespace

template <class Scalar>
class FixedUnknowns {
 public:
  FixedUnknowns(const Partition& unknowns, InputIndices input, bool is_mask)
      : unknowns_(unknowns),
        given_(input.size()),
        items_(made_collectively(unknowns.communicator(), [&] { return find_items(unknowns, input, is_mask); })),
        multiplicity_(sum_over_fixing_ranks(nullptr)),
        values_(unknowns) {}

  const Context& context() const { return unknowns_.context(); }

  /// For each owned unknown, the sum over the ranks that fix it of their value, or of 1 without `values`.
  Vector<Scalar> sum_over_fixing_ranks(const Scalar* values) const {
    const auto term_array =
        made_collectively(context().communicator(), [&] { return Array<Scalar>(context(), items_.size()); });
    const Index* items = items_.data();
    Scalar* terms = term_array.data();
    for_each(
        context(), "kola::Dirichlet::pick_values", static_cast<Offset>(items_.size()), KOLA_LAMBDA(Offset i) {
          terms[i] = items[i] < 0 ? Scalar(0) : values != nullptr ? values[items[i]] : Scalar(1);
        });
    return Vector<Scalar>::from_local_numbering(unknowns_, {terms, term_array.size()});
  }

  void set_values(InputValues<Scalar> input) {
    Array<Scalar> staging;
    Vector<Scalar> sums = sum_over_fixing_ranks(made_collectively(context().communicator(), [&] {
      if (input.size() != given_)
        throw InputError("the list or mask of fixed unknowns has ", given_, " items, but ", input.size(),
                         " values were given.");
      return on_device(context(), input.data(), input.size(), staging);
    }));
    VectorKernels<Scalar>(unknowns_).require_finite(sums.data(), "the vector of Dirichlet values");
    const Scalar* sum = sums.data();
    const Scalar* multiplicity = multiplicity_.data();
    set_fixed(
        values_, KOLA_LAMBDA(Offset i)->Scalar { return sum[i] / multiplicity[i]; });
  }

  void apply(Matrix<Scalar>& matrix) {
    require_same_unknowns(matrix, unknowns_, "conditions");
    if (applied_to_.lock().get() == &matrix && revision_ == matrix.revision()) return;
    if (!split_ || !split_->has_pattern_of(matrix)) split_.emplace(matrix, multiplicity_.data());
    split_->split(matrix);
    applied_to_ = matrix.weak_from_this();
    revision_ = matrix.revision();
  }

  void apply(Vector<Scalar>& b) const {
    require_partition(b, unknowns_, "the right-hand side");
    const InOrder order(context(), b.context());
    Operator<Scalar>& removed = split().removed().action();
    removed.prepare();
    removed.apply_and_add(b, b, -1, values_);
    const Scalar* diagonal = split().diagonal();
    const Scalar* g = values_.data();
    set_fixed(
        b, KOLA_LAMBDA(Offset i)->Scalar { return diagonal[i] * g[i]; });
  }

  void distribute(Vector<Scalar>& x) const {
    require_partition(x, unknowns_, "the solution");
    const InOrder order(context(), x.context());
    const Scalar* g = values_.data();
    set_fixed(
        x, KOLA_LAMBDA(Offset i)->Scalar { return g[i]; });
  }

  Vector<Scalar> reactions(const Vector<Scalar>& solution, const Vector<Scalar>& load) const {
    require_partition(load, unknowns_, "the load");
    const InOrder order(context(), solution.context(), load.context());
    auto product = WorkVector<Scalar>::on_all_ranks(unknowns_);
    split().removed().vmult(product, solution);
    const Scalar* removed = product.data();
    const Scalar* diagonal = split().diagonal();
    const Scalar* x = solution.data();
    const Scalar* f = load.data();
    Vector<Scalar> forces(unknowns_);
    set_fixed(
        forces, KOLA_LAMBDA(Offset i)->Scalar { return removed[i] + diagonal[i] * x[i] - f[i]; });
    return forces;
  }

  /// vᵢ = value(i) for the fixed unknowns.
  template <class Value>
  void set_fixed(Vector<Scalar>& vector, const Value& value) const {
    for_each(context(), "kola::Dirichlet::set_fixed", vector.locally_owned_size(),
             SetFixed<Value>{multiplicity_.data(), vector.data(), value});
    context().fence();
  }

  template <class Value>
  struct SetFixed {
    const Scalar* multiplicity;
    Scalar* v;
    Value value;

    KOLA_DEVICE void operator()(Offset i) const {
      if (multiplicity[i] != Scalar(0)) v[i] = value(i);
    }
  };

 private:
  const BoundarySplit<Scalar>& split() const {
    if (!split_) throw UsageError("the conditions have seen no matrix yet. Call apply(A) first.");
    return *split_;
  }

  Partition unknowns_;
  std::size_t given_;
  Array<Index> items_;
  Vector<Scalar> multiplicity_;  ///< How many ranks fix each unknown.
  Vector<Scalar> values_;        ///< g
  std::optional<BoundarySplit<Scalar>> split_;
  std::weak_ptr<Operator<Scalar>> applied_to_;
  std::optional<std::uint64_t> revision_;
};

}  // namespace detail

template <class Scalar>
DirichletConditions<Scalar>::DirichletConditions(const Partition& unknowns, InputIndices input, bool is_mask)
    : fixed_(std::make_unique<detail::FixedUnknowns<Scalar>>(unknowns, input, is_mask)) {}

template <class Scalar>
DirichletConditions<Scalar>::DirichletConditions(const Partition& unknowns, InputIndices fixed)
    : DirichletConditions(unknowns, fixed, false) {}

template <class Scalar>
DirichletConditions<Scalar> DirichletConditions<Scalar>::from_mask(const Partition& unknowns, InputIndices mask) {
  return {unknowns, mask, true};
}

template <class Scalar>
DirichletConditions<Scalar>::DirichletConditions(DirichletConditions&&) noexcept = default;

template <class Scalar>
DirichletConditions<Scalar>& DirichletConditions<Scalar>::operator=(DirichletConditions&&) noexcept = default;

template <class Scalar>
DirichletConditions<Scalar>::~DirichletConditions() = default;

template <class Scalar>
void DirichletConditions<Scalar>::set_values(InputValues<Scalar> values) {
  fixed_->set_values(values);
}

template <class Scalar>
void DirichletConditions<Scalar>::apply(SparseMatrix<Scalar>& A) {
  fixed_->apply(*A.storage());
}

template <class Scalar>
void DirichletConditions<Scalar>::apply(Vector<Scalar>& b) const {
  fixed_->apply(b);
}

template <class Scalar>
void DirichletConditions<Scalar>::distribute(Vector<Scalar>& x) const {
  fixed_->distribute(x);
}

template <class Scalar>
Vector<Scalar> DirichletConditions<Scalar>::reactions(const Vector<Scalar>& x, const Vector<Scalar>& load) const {
  return fixed_->reactions(x, load);
}

KOLA_INSTANTIATE(DirichletConditions);

}  // namespace kola

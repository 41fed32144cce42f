// Master-slave elimination: with x = C y + g, A x = b becomes CᴴA C y = Cᴴ(b − A g). C is the identity in the free rows
// and W in the constrained ones. Vectors need only W, which is as small as the constraints; the matrix is summed from
// the terms of condensed_terms.hpp.
#include <kola/assembly/constraints.hpp>

#include "assembly/condensed_terms.hpp"
#include "assembly/require_same_unknowns.hpp"
#include "base/instantiate.hpp"
#include "operator/matrix.hpp"
#include "vector/work_vector.hpp"

namespace kola {
namespace detail {

template <class Scalar>
class Condensation {
 public:
  Condensation(const Partition& unknowns, ConstraintLines<Scalar> lines)
      : unknowns_(unknowns),
        lines_(std::move(lines)),
        weights_(weight_matrix(false)),
        adjoint_weights_(weight_matrix(true)),
        constants_(unknowns),
        condensed_(unknowns.context()) {
    std::vector<Index> rows;
    for (const auto& line : lines_.owned()) rows.push_back(static_cast<Index>(line.first - unknowns.first_owned()));
    constrained_ = made_collectively(ranks(), [&] { return upload(context(), rows); });
  }

  void set_constants(InputValues<Scalar> values) {
    lines_.set_constants(values);
    std::vector<Scalar> constants(unknowns_.locally_owned_size());
    for (const auto& [unknown, line] : lines_.owned())
      constants[unknown - unknowns_.first_owned()] = Scalar(line.constant);
    constants_.copy_from(constants);
  }

  SparseMatrix<Scalar>& condensed(const std::shared_ptr<Matrix<Scalar>>& matrix) {
    require_same_unknowns(*matrix, unknowns_, "constraints");
    if (matrix == condensed_.storage()) throw UsageError("this matrix is condensed already. Pass the assembled one.");
    matrix->require_finite();
    if (std::pair(matrix->pattern(), condensed_.storage()->pattern()) == patterns_) {
      const Array<Scalar> values = term_values(matrix->rows());
      condensed_.update_values({values.data(), values.size()});
    } else {
      patterns_ = {};
      condense_anew(matrix->rows());
      patterns_ = {matrix->pattern(), condensed_.storage()->pattern()};
    }
    condensed_.storage()->hints().take_from(matrix->hints());
    original_.emplace(SparseMatrix<Scalar>(matrix));
    return condensed_;
  }

  void condense(Vector<Scalar>& b) const {
    if (!original_) throw UsageError("the constraints have seen no matrix yet. Call condensed(A) first.");
    require_partition(b, unknowns_, "the right-hand side");
    const InOrder order(context(), b.context());
    auto shifted = WorkVector<Scalar>::on_all_ranks(unknowns_);
    Matrix<Scalar>& matrix = original_->get();
    matrix.prepare();
    matrix.apply_and_add(shifted, b, -1, constants_);
    adjoint_weights_.action().prepare();
    adjoint_weights_.action().apply_and_add(b, shifted, 1, shifted);
    set_constrained(b, nullptr);
  }

  void distribute(Vector<Scalar>& x) const {
    require_partition(x, unknowns_, "the solution");
    const InOrder order(context(), x.context());
    auto values = WorkVector<Scalar>::on_all_ranks(unknowns_);
    weights_.action().prepare();
    weights_.action().apply_and_add(values, constants_, 1, x);
    set_constrained(x, values.data());
  }

  void set_zero(Vector<Scalar>& x) const {
    require_partition(x, unknowns_, "the vector");
    const InOrder order(context(), x.context());
    set_constrained(x, nullptr);
  }

  /// To those of `values`, or to zero without them. Public only as it defines a kernel.
  void set_constrained(Vector<Scalar>& vector, const Scalar* values) const {
    const Index* rows = constrained_.data();
    Scalar* entries = vector.data();
    for_each(
        context(), "kola::Constraints::set", static_cast<Offset>(constrained_.size()),
        KOLA_LAMBDA(Offset c) { entries[rows[c]] = values != nullptr ? values[rows[c]] : Scalar(0); });
    context().fence();
  }

 private:
  const Context& context() const { return unknowns_.context(); }
  const Communicator& ranks() const { return unknowns_.communicator(); }

  Array<Scalar> term_values(const BlockMatrix<Scalar>& matrix) const {
    return made_collectively(ranks(), [&] { return terms_->values(matrix, constrained_); });
  }

  /// Lists the terms for this matrix's pattern, and gives `condensed_` their sum.
  void condense_anew(const BlockMatrix<Scalar>& matrix) {
    const auto ghost_lines = lines_.fetch(matrix.ghosts);
    collectively(ranks(), [&] { terms_.emplace(matrix, lines_.owned(), ghost_lines); });
    const Array<Scalar> values = term_values(matrix);
    const auto places = made_collectively(ranks(), [&] { return terms_->coordinates(matrix, constrained_); });
    const auto summed =
        SparseMatrix<Scalar>::from_coo(unknowns_, unknowns_, {places.rows.data(), values.size()},
                                       {places.columns.data(), values.size()}, {values.data(), values.size()});
    condensed_.storage()->become(std::move(*summed.storage()));
  }

  /// W, or Wᴴ.
  SparseMatrix<Scalar> weight_matrix(bool adjoint) const {
    std::vector<GlobalIndex> rows, columns;
    std::vector<Scalar> weights;
    for (const auto& [unknown, line] : lines_.owned())
      for (const auto& term : line.terms) {
        rows.push_back(unknown);
        columns.push_back(term.master);
        weights.push_back(Scalar(adjoint ? conjugate(term.weight) : term.weight));
      }
    if (adjoint) rows.swap(columns);
    return SparseMatrix<Scalar>::from_coo(unknowns_, unknowns_, rows, columns, weights);
  }

  Partition unknowns_;
  ConstraintLines<Scalar> lines_;
  SparseMatrix<Scalar> weights_;
  SparseMatrix<Scalar> adjoint_weights_;
  Vector<Scalar> constants_;  ///< g
  Array<Index> constrained_;
  std::optional<BoundMatrix<Scalar>> original_;
  std::optional<CondensedTerms<Scalar>> terms_;
  SparseMatrix<Scalar> condensed_;
  std::pair<SharedPattern, SharedPattern> patterns_;  ///< Those that `terms_` read and fill.
};

}  // namespace detail

template <class Scalar>
AffineConstraints<Scalar>::AffineConstraints(const Partition& unknowns, InputIndices constrained, InputIndices offsets,
                                             InputIndices masters, InputValues<Scalar> weights)
    : condensation_(std::make_unique<detail::Condensation<Scalar>>(
          unknowns, detail::ConstraintLines<Scalar>(unknowns, constrained, offsets, masters, weights))) {}

template <class Scalar>
AffineConstraints<Scalar> AffineConstraints<Scalar>::ties(const Partition& unknowns, InputIndices constrained,
                                                          InputIndices masters) {
  detail::collectively(unknowns.communicator(), [&] {
    if (masters.size() != constrained.size())
      throw InputError("each tie has one master, but ", constrained.size(), " came with ", masters.size(), ".");
  });
  std::vector<GlobalIndex> offsets(masters.size() + 1);
  std::iota(offsets.begin(), offsets.end(), 0);
  return {unknowns, constrained, offsets, masters, std::vector<Scalar>(masters.size(), 1)};
}

template <class Scalar>
AffineConstraints<Scalar>::AffineConstraints(AffineConstraints&&) noexcept = default;

template <class Scalar>
AffineConstraints<Scalar>& AffineConstraints<Scalar>::operator=(AffineConstraints&&) noexcept = default;

template <class Scalar>
AffineConstraints<Scalar>::~AffineConstraints() = default;

template <class Scalar>
void AffineConstraints<Scalar>::set_inhomogeneities(InputValues<Scalar> values) {
  condensation_->set_constants(values);
}

template <class Scalar>
SparseMatrix<Scalar>& AffineConstraints<Scalar>::condensed(const SparseMatrix<Scalar>& A) {
  return condensation_->condensed(A.storage());
}

template <class Scalar>
void AffineConstraints<Scalar>::condense(Vector<Scalar>& b) const {
  condensation_->condense(b);
}

template <class Scalar>
void AffineConstraints<Scalar>::distribute(Vector<Scalar>& x) const {
  condensation_->distribute(x);
}

template <class Scalar>
void AffineConstraints<Scalar>::set_zero(Vector<Scalar>& x) const {
  condensation_->set_zero(x);
}

KOLA_INSTANTIATE(AffineConstraints);

}  // namespace kola

// The null-space method (Benzi, Golub and Liesen, Acta Numerica 14, 2005, section 6). With a right inverse T of C and a
// left inverse V of B, the projections Z = I − T C and Y = I − B V give
//
//   u = T g + Z (Y A Z)⁻¹ Y (f − A T g),   λ = V (f − A u).
//
// A sparse constraint is solved for its pivot, so T has one entry for it, and Y A Z is formed. The pivot's unknown
// stays in that matrix, uncoupled, so that the node blocks stay whole.
//
// For a dense constraint, T has the signs of its entries, which for a mean value make the constant that A annihilates.
// A then stands in for Y A Z. What that leaves out has low rank, and costs GMRES an iteration or two.
#include "base/instantiate.hpp"
#include "block/constraint_stage.hpp"
#include "operator/computed_matrix.hpp"
#include "parallel/reductions.hpp"
#include "sparse/entrywise.hpp"
#include "sparse/identity.hpp"
#include "sparse/spgemm/multiply.hpp"

namespace kola::detail {
namespace {

/// Makes `pivots` the entry of C for which each row is solved. Those of an earlier call must still serve.
template <class Scalar>
void pick_pivots(BlockMatrix<Scalar>& pivots, const Fields<Scalar>& fields) {
  const BlockRows<Scalar> b = fields.b->rows().rows();
  const BlockRows<Scalar> c = fields.c->rows().rows();
  const Scalar* diagonal = fields.a->inspection().diagonal().data();
  const Array<double> standing_array = on_all_columns(
      fields.c->rows(), KOLA_LAMBDA(Index row)->double {
        if (diagonal[row] == Scalar(0)) return Standing::without_stiffness;
        int holders = 0;
        b.for_each_entry(row, [&](const Scalar& value, Index /*column*/) { holders += value != Scalar(0) ? 1 : 0; });
        if (holders == 1) return Standing::free_to_eliminate;
        return Standing::held_by_others;
      });
  const double* standings = standing_array.data();
  const bool is_new = !pivots.is_counted();
  if (is_new) {
    pivots.shape_like(fields.c->rows());
    make_one_entry_a_row(pivots);
  }
  Index* columns = pivots.columns.data();
  Scalar* values = pivots.values.data();
  const auto pick = KOLA_LAMBDA(Index row, Flags & changed) {
    const Offset k = find_pivot(c, row, standings);
    if (k < 0 || (!is_new && columns[row] != c.columns[k])) {
      changed.bits = 1;
    } else {
      columns[row] = c.columns[k];
      values[row] = c.values[k];
    }
  };
  if (reduce_over_ranks<Flags>(pivots.context(), "kola::Constraints::pick_pivots", c.rows, pick).bits != 0)
    throw SetupError("the constraints have changed, and no longer suit their pivots. Set the solver up anew.");
}

/// Makes `result` the `signs`, with each row scaled so that its product with its column of `other` is 1.
template <class Scalar>
void normalize_against(BlockMatrix<Scalar>& result, const BlockMatrix<Scalar>& signs,
                       const BlockMatrix<Scalar>& other) {
  const Array<Scalar> product_array = diagonal_of_product(signs, nullptr, other);
  const Scalar* products = product_array.data();
  const auto look = KOLA_LAMBDA(Index row, Flags & vanishes) { vanishes.bits |= products[row] == Scalar(0) ? 1 : 0; };
  if (reduce_over_ranks<Flags>(signs.context(), "kola::Constraints::check_products", signs.graph.rows, look).bits != 0)
    throw SetupError("a multiplier's column does not match the row of its constraint. Try preconditioner auto.");
  divide_rows(result, signs, products);
}

template <class Scalar>
void take_phases(BlockMatrix<Scalar>& result, const BlockMatrix<Scalar>& matrix, bool conjugates) {
  map_entries(
      result, matrix, KOLA_LAMBDA(Index /*row*/, Index /*column*/, Scalar entry) {
        return entry == Scalar(0) ? entry : conjugates ? conjugate(phase(entry)) : phase(entry);
      });
}

/// In the rows in which T has an entry. Without `values`, to zero.
template <class Scalar>
void set_pivots_diagonal(BlockMatrix<Scalar>& matrix, const Graph& t, const Scalar* values) {
  const BlockRows<Scalar> rows = matrix.rows();
  for_each(
      matrix.context(), "kola::Constraints::set_diagonal", rows.rows, KOLA_LAMBDA(Index row) {
        if (t.length(row) > 0) rows.values[rows.find(row, row)] = values != nullptr ? values[row] : Scalar(0);
      });
}

/// Y A Z, and the patterns on the way to it.
template <class Scalar>
class Elimination {
 public:
  explicit Elimination(const Context& context)
      : pivots(context), tc_(context), bv_(context), z_(context), y_(context), az_(context) {}

  void compute(const Fields<Scalar>& fields, const BlockMatrix<Scalar>& t, const BlockMatrix<Scalar>& v) {
    const BlockMatrix<Scalar>& a = fields.a->rows();
    const BlockMatrix<Scalar>& b = fields.b->rows();
    const BlockMatrix<Scalar> identity = identity_on<Scalar>(a.range);
    multiply(tc_, t, t.values.data(), fields.c->rows());
    multiply(bv_, b, b.values.data(), v);
    add(z_, 1, identity, -1, tc_);
    add(y_, 1, identity, -1, bv_);
    for (BlockMatrix<Scalar>* projection : {&z_, &y_}) set_pivots_diagonal<Scalar>(*projection, t.graph, nullptr);
    reduced.compute(a.context(), [&](BlockMatrix<Scalar>& yaz) {
      multiply(az_, a, a.values.data(), z_, {}, RowOrder::any);
      multiply(yaz, y_, y_.values.data(), az_);
      az_.release_entries();
      set_pivots_diagonal(yaz, t.graph, fields.a->inspection().diagonal().data());
    });
  }

  BlockMatrix<Scalar> pivots;
  ComputedMatrix<Scalar> reduced;

 private:
  BlockMatrix<Scalar> tc_, bv_, z_, y_, az_;
};

template <class Scalar>
class NullSpaceMethod final : public ConstraintStage<Scalar> {
 public:
  NullSpaceMethod(const SparseMatrix<Scalar>& matrix, const FieldMarks& marks, Constraint kind,
                  const typename ConstraintStage<Scalar>::Make& make)
      : ConstraintStage<Scalar>(matrix, marks, kind == Constraint::pivoted ? "eliminated" : "met by projection"),
        projected_(WorkVector<Scalar>::on_all_ranks(fields_.first.partition)) {
    if (kind == Constraint::pivoted) elimination_.emplace(this->context());
    this->set_up(make);
  }

  void apply(Vector<Scalar>& dst, const Vector<Scalar>& src, const Dots<Scalar>& dots) override {
    v_.split(src);
    right_inverse_->apply(v_.u, v_.g, {});
    fields_.a->apply_and_add(projected_, v_.f, -1, v_.u);  // f − A T g
    left_inverse_->apply(v_.p, projected_, {});
    fields_.b->apply_and_add(projected_, projected_, -1, v_.p);  // Y times that
    this->inner_->apply(v_.u, projected_, {});                   // y
    fields_.c->apply_and_add(v_.g, v_.g, -1, v_.u);
    right_inverse_->apply_and_add(v_.u, v_.u, 1, v_.g);  // u = y + T (g − C y)
    fields_.a->apply_and_add(v_.f, v_.f, -1, v_.u);
    left_inverse_->apply(v_.p, v_.f, {});  // λ
    v_.merge(dst, dots);
  }

 private:
  using ConstraintStage<Scalar>::fields_;
  using ConstraintStage<Scalar>::v_;

  void prepare_parts() override {
    this->inner_->prepare();
    for (Matrix<Scalar>* part : {&*fields_.a, &*fields_.b, &*fields_.c, &*left_inverse_, &*right_inverse_})
      part->prepare();
  }

  void compute() override {
    const Context& context = this->context();
    const BlockMatrix<Scalar>& c = fields_.c->rows();
    if (elimination_) pick_pivots(elimination_->pivots, fields_);
    const BlockMatrix<Scalar>& support = elimination_ ? elimination_->pivots : c;
    BlockMatrix<Scalar> signs(context), c_transposed(context);
    take_phases(signs, support, /*conjugates=*/false);
    left_inverse_.compute(context, [&](BlockMatrix<Scalar>& v) { normalize_against(v, signs, fields_.b->rows()); });
    take_phases(signs, support, /*conjugates=*/true);
    transpose(c_transposed, c, Transposition::plain);
    normalize_against(signs, signs, c_transposed);
    right_inverse_.compute(context, [&](BlockMatrix<Scalar>& t) { transpose(t, signs, Transposition::plain); });
    if (elimination_) elimination_->compute(fields_, right_inverse_->rows(), left_inverse_->rows());
  }

  SparseMatrix<Scalar> unconstrained() const override {
    return elimination_ ? elimination_->reduced.shared() : fields_.a.shared();
  }

  std::optional<Elimination<Scalar>> elimination_;
  ComputedMatrix<Scalar> right_inverse_, left_inverse_;  ///< T and V
  WorkVector<Scalar> projected_;
};

}  // namespace

template <class Scalar>
LinearOperator<Scalar> make_null_space_method(const SparseMatrix<Scalar>& matrix, const FieldMarks& marks,
                                              Constraint kind, const typename ConstraintStage<Scalar>::Make& make) {
  return LinearOperator<Scalar>(std::make_shared<NullSpaceMethod<Scalar>>(matrix, marks, kind, make));
}

#define KOLA_MAKE(Scalar)                                                                                            \
  template LinearOperator<Scalar> make_null_space_method(const SparseMatrix<Scalar>&, const FieldMarks&, Constraint, \
                                                         const ConstraintStage<Scalar>::Make&);
KOLA_FOR_EACH_SCALAR(KOLA_MAKE)
#undef KOLA_MAKE

}  // namespace kola::detail

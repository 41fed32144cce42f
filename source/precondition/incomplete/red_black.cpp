#include "precondition/incomplete/red_black.hpp"

#include "base/instantiate.hpp"
#include "sparse/spmv/layout.hpp"
#include "vector/fused_dots.hpp"

namespace kola::detail {
namespace {

/// The matrix's entries on one triangle of a FactorPattern, with each row divided by its diagonal if that is given.
template <class Scalar>
struct TriangleEntries {
  Graph matrix;
  const Scalar* values;
  const Index* nodes;
  const Index* columns;
  const Scalar* diagonal;

  KOKKOS_INLINE_FUNCTION Scalar operator()(Index position, Offset entry, int /*a*/, int /*b*/) const {
    const Offset k = matrix.find(nodes[position], columns[entry]);
    return k < 0 ? Scalar(0) : diagonal != nullptr ? values[k] / diagonal[nodes[position]] : values[k];
  }
};

/// own(i) − (F t)ᵢ for the black rows. Threads start at the top of a slice, so that their loads coalesce.
template <class Scalar, class Rows, class Own>
struct BlackRows {
  Rows rows;
  Index reds;
  Own own;

  KOKKOS_INLINE_FUNCTION static Index idle(Index reds) { return reds % Slices::height; }

  template <class Store>
  KOKKOS_INLINE_FUNCTION void operator()(Offset thread, const Store& store) const {
    if (thread < idle(reds)) return;
    rows(thread + reds - idle(reds),
         [&](Offset position, const Scalar& sum) { store(position - reds, own(position - reds) - sum); });
  }
};

/// An Operator that is a member function of its owner.
template <class Scalar, class Owner>
class Member final : public Operator<Scalar> {
 public:
  using Function = void (Owner::*)(Scalar*, const Scalar*, const Dots<Scalar>&);

  Member(const Partition& partition, Owner& owner, Function function)
      : Operator<Scalar>(partition, partition), owner_(owner), function_(function) {}

  void apply(Vector<Scalar>& dst, const Vector<Scalar>& src, const Dots<Scalar>& dots) override {
    (owner_.*function_)(dst.data(), src.data(), dots);
  }

 private:
  Owner& owner_;
  Function function_;
};

/// The place of each node among those of its own colour.
Array<Index> number_within_colours(const Context& context, const StagedOrder& order) {
  Array<Index> result(context, order.positions.size());
  const Index* positions = order.positions.data();
  const Index reds = order.schedule.bounds()[1];
  Index* numbers = result.data();
  for_each(
      context, "kola::RedBlack::number", static_cast<Offset>(result.size()),
      KOLA_LAMBDA(Index node) { numbers[node] = positions[node] < reds ? positions[node] : positions[node] - reds; });
  return result;
}

template <class Scalar>
class ReducedSystem final : public RedBlack<Scalar> {
 public:
  ReducedSystem(const Context& context, const FactorPattern& pattern, const Array<Index>& numbers)
      : context_(context),
        pattern_(pattern),
        reds_(pattern.order.schedule.bounds()[1]),
        blacks_(static_cast<Index>(numbers.size()) - reds_),
        e_(context, pattern.upper.graph(), 1, numbers.data(), &pattern.order.schedule),
        f_(context, pattern.lower.graph(), 1, numbers.data(), &pattern.order.schedule),
        g_(context, blacks_),
        inverse_pivots_(context, blacks_),
        t_(context, reds_),
        matrix_(Partition(blacks_, context), *this, &ReducedSystem::multiply),
        preconditioner_(matrix_.range(), *this, &ReducedSystem::precondition) {}

  Operator<Scalar>& matrix() override { return matrix_; }
  Operator<Scalar>& preconditioner() override { return preconditioner_; }
  Scalar* inverse_pivots() override { return inverse_pivots_.data(); }

  void load(Matrix<Scalar>& matrix) override {
    diagonal_ = matrix.inspection().diagonal().data();
    if (revision_ == matrix.revision()) return;
    const Graph graph = matrix.rows().graph;
    const Scalar* values = matrix.rows().values.data();
    const Scalar* diagonal = diagonal_;
    const Index* nodes = pattern_.order.nodes.data();
    e_.template load<1>(TriangleEntries<Scalar>{graph, values, nodes, pattern_.upper.columns.data(), diagonal});
    f_.template load<1>(TriangleEntries<Scalar>{graph, values, nodes, pattern_.lower.columns.data(), nullptr});
    const Index* black_nodes = nodes + reds_;
    Scalar* g = g_.data();
    for_each(
        context_, "kola::RedBlack::load", blacks_, KOLA_LAMBDA(Index i) { g[i] = diagonal[black_nodes[i]]; });
    revision_ = matrix.revision();
  }

  /// y = G p − F (D⁻¹E p)
  void multiply(Scalar* y, const Scalar* p, const Dots<Scalar>& dots) {
    const Scalar* g = g_.data();
    for_red_rows(p, Overwrite<Scalar>{t_.data()});
    for_black_rows(
        y, KOLA_LAMBDA(Offset i)->Scalar { return g[i] * p[i]; }, dots);
  }

  void precondition(Scalar* z, const Scalar* r, const Dots<Scalar>& dots) {
    const Scalar* inverses = inverse_pivots_.data();
    const auto scaled = KOLA_LAMBDA(Offset i)->Scalar { return inverses[i] * r[i]; };
    compute_rows(context_, "kola::RedBlack::scale", blacks_, each_row(scaled), z, dots);
  }

  void restrict_load(Scalar* reduced, const Scalar* r) override {
    const Index* nodes = pattern_.order.nodes.data();
    const Index* black_nodes = nodes + reds_;
    const Scalar* diagonal = diagonal_;
    Scalar* t = t_.data();
    for_each(
        context_, "kola::RedBlack::restrict", reds_, KOLA_LAMBDA(Index i) { t[i] = r[nodes[i]] / diagonal[nodes[i]]; });
    for_black_rows(reduced, KOLA_LAMBDA(Offset i)->Scalar { return r[black_nodes[i]]; }, {});
  }

  void extend_answer(Scalar* e, const Scalar* reduced, const Scalar* r) override {
    const Index* positions = pattern_.order.positions.data();
    const Scalar* diagonal = diagonal_;
    const Scalar* t = t_.data();
    const Index reds = reds_;
    for_red_rows(reduced, Overwrite<Scalar>{t_.data()});
    for_each(
        context_, "kola::RedBlack::extend", reds_ + blacks_, KOLA_LAMBDA(Index node) {
          const Index position = positions[node];
          e[node] = position < reds ? r[node] / diagonal[node] - t[position] : reduced[position - reds];
        });
  }

 private:
  void for_red_rows(const Scalar* black, Overwrite<Scalar> store) const {
    e_.template start_product<1>(black, 0);
    for_each(context_, "kola::RedBlack::red_rows", reds_, store_rows(e_.template rows<1>(black), store));
  }

  template <class Own>
  void for_black_rows(Scalar* result, const Own& own, const Dots<Scalar>& dots) const {
    f_.template start_product<1>(t_.data(), 1);
    const auto product = f_.template rows<1>(t_.data());
    using Rows = BlackRows<Scalar, decltype(product), Own>;
    compute_rows(context_, "kola::RedBlack::black_rows", blacks_ + Rows::idle(reds_), Rows{product, reds_, own}, result,
                 dots);
  }

  Context context_;
  const FactorPattern& pattern_;
  Index reds_, blacks_;
  Layout<Scalar> e_, f_;  ///< D⁻¹E and F.
  Array<Scalar> g_, inverse_pivots_, t_;
  const Scalar* diagonal_ = nullptr;  ///< The matrix's, as of the last load().
  std::optional<std::uint64_t> revision_;
  Member<Scalar, ReducedSystem> matrix_, preconditioner_;
};

}  // namespace

template <class Scalar>
std::unique_ptr<RedBlack<Scalar>> RedBlack<Scalar>::make(const Context& context, const FactorPattern& pattern) {
  return std::make_unique<ReducedSystem<Scalar>>(context, pattern, number_within_colours(context, pattern.order));
}

KOLA_INSTANTIATE(RedBlack);

}  // namespace kola::detail

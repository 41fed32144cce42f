// Triangular solves by level scheduling (Anderson and Saad, Int. J. High Speed Comput. 1, 1989), or by the Jacobi
// iteration y = w − L y (Anzt, Chow and Dongarra, Euro-Par 2015).
#include "precondition/incomplete/sweeps.hpp"

#include "base/instantiate.hpp"
#include "vector/fused_dots.hpp"

namespace kola::detail {
namespace {

/// One triangle's view of the stored blocks.
template <class Stored, int B>
struct TriangleBlocks {
  const Stored* blocks;
  const Offset* mirrors;  ///< Null for the upper triangle.
  bool transposed;
  bool conjugated;

  KOKKOS_INLINE_FUNCTION Stored operator()(Index /*node*/, Offset entry, int a, int b) const {
    const std::size_t block = mirrors != nullptr ? mirrors[entry] : entry;
    const Stored value = blocks[block * B * B + (transposed ? b * B + a : a * B + b)];
    return conjugated ? conjugate(value) : value;
  }
};

template <class Stored>
struct Subtract {
  Stored* w;
  KOKKOS_INLINE_FUNCTION void operator()(Offset row, const Stored& sum) const { w[row] -= sum; }
};

template <int B, class Stored>
void sweep(const Context& context, const char* label, const Layout<Stored>& triangle, const Schedule& schedule,
           Direction direction, Stored* w) {
  // The stage that a sweep starts with depends on nothing.
  const int idle = schedule.is_sequential() ? 0 : 1;
  const bool forward = direction == Direction::forward;
  const int first = forward ? idle : 0;
  const int end = schedule.stages() - (forward ? 0 : idle);
  const auto rows = triangle.template rows<B>(w);
  const auto body = store_rows(rows, Subtract<Stored>{w});
  if (!triangle.has_long_rows())
    return for_each_by_stage(context, label, schedule, first, end, direction, rows.threads_per_node, body);
  for (int i = 0; i < end - first; ++i) {
    const int stage = forward ? first + i : end - 1 - i;
    triangle.template start_product<B>(w, stage);
    for_each_by_stage(context, label, schedule, stage, stage + 1, direction, rows.threads_per_node, body);
  }
}

template <class Stored>
struct SubtractFrom {
  Stored* result;
  const Stored* w;
  KOKKOS_INLINE_FUNCTION void operator()(Offset row, const Stored& sum) const { result[row] = w[row] - sum; }
};

/// result = Σ (−T)ᵏ w, up to k = `count`. With the same count for both triangles, IC stays Hermitian and definite
/// (Chow, Anzt, Scott and Dongarra, J. Parallel Distrib. Comput. 119, 2018). `spare` has room for two vectors.
template <int B, class Stored>
void relax(const Context& context, const Layout<Stored>& triangle, Index nodes, int count, Stored* result,
           const Stored* w, Stored* spare) {
  const Stored* last = w;
  for (int k = 1; k <= count; ++k) {
    Stored* next = k == count ? result : spare + static_cast<std::size_t>(k % 2) * nodes * B;
    triangle.template start_product<B>(last);
    const auto rows = triangle.template rows<B>(last);
    for_each(context, "kola::Sweeps::relax", nodes * rows.threads_per_node,
             store_rows(rows, SubtractFrom<Stored>{next, w}));
    last = next;
  }
}

/// One pack of a node's rows of w −= T w.
template <class Stored, int B>
struct SubtractFromPanel {
  Graph triangle;
  TriangleBlocks<Stored, B> blocks;
  const Index* positions;
  Pack<Stored>* w;
  int packs;

  KOKKOS_INLINE_FUNCTION void operator()(Offset thread) const {
    const auto position = static_cast<Index>(thread / packs);
    Pack<Stored>* column = w + thread % packs;
    Pack<Stored> sums[B];
    for (int a = 0; a < B; ++a) sums[a] = column[(static_cast<std::size_t>(position) * B + a) * packs];
    for (Offset k = triangle.begin(position); k < triangle.end(position); ++k)
      for (int b = 0; b < B; ++b) {
        const Pack<Stored> known = column[(static_cast<std::size_t>(positions[triangle.columns[k]]) * B + b) * packs];
        for (int a = 0; a < B; ++a) sums[a].add(-blocks(position, k, a, b), known);
      }
    for (int a = 0; a < B; ++a) column[(static_cast<std::size_t>(position) * B + a) * packs] = sums[a];
  }
};

}  // namespace

template <class Stored>
Sweeps<Stored>::Sweeps(const Context& context, const FactorPattern& pattern, int node_size, int jacobi_sweeps)
    : context_(context),
      pattern_(pattern),
      node_size_(node_size),
      jacobi_sweeps_(jacobi_sweeps),
      lower_(context, pattern.lower.graph(), node_size, pattern.order.positions.data(), &pattern.order.schedule),
      upper_(context, pattern.upper.graph(), node_size, pattern.order.positions.data(), &pattern.order.schedule),
      iterates_(context, jacobi_sweeps > 0 ? 3 * pattern.order.nodes.size() * node_size : 0) {}

template <class Stored>
void Sweeps<Stored>::load(const Stored* u, const Stored* l, bool transposed) {
  with_node_size(node_size_, [&](auto size) {
    constexpr int b = decltype(size)::value;
    const bool adjoint = l == nullptr;
    TriangleBlocks<Stored, b> of_u{u, nullptr, transposed, false};
    TriangleBlocks<Stored, b> of_l{adjoint ? u : l, nullptr, adjoint != transposed, adjoint};
    auto& below = transposed ? of_u : of_l;
    below.mirrors = pattern_.mirrors.data();
    lower_.template load<b>(below);
    upper_.template load<b>(transposed ? of_l : of_u);
  });
}

template <class Stored>
void Sweeps<Stored>::solve(Stored* w) const {
  with_node_size(node_size_, [&](auto size) {
    constexpr int b = decltype(size)::value;
    if (jacobi_sweeps_ > 0) {
      const auto nodes = static_cast<Index>(pattern_.order.nodes.size());
      Stored* halfway = iterates_.data();
      relax<b>(context_, lower_, nodes, jacobi_sweeps_, halfway, w, halfway + nodes * b);
      return relax<b>(context_, upper_, nodes, jacobi_sweeps_, w, halfway, halfway + nodes * b);
    }
    sweep<b>(context_, "kola::Sweeps::forward", lower_, pattern_.order.schedule, Direction::forward, w);
    sweep<b>(context_, "kola::Sweeps::backward", upper_, pattern_.order.schedule, Direction::backward, w);
  });
}

template <class Stored>
void Sweeps<Stored>::solve(const Panel<Stored>& w, const Stored* u, const Stored* l) const {
  with_node_size(node_size_, [&](auto size) {
    constexpr int b = decltype(size)::value;
    const Schedule& schedule = pattern_.order.schedule;
    const auto take = [&](const GraphArrays& triangle, TriangleBlocks<Stored, b> blocks, Direction direction) {
      for_each_by_stage(context_, "kola::Sweeps::panel", schedule, 0, schedule.stages(), direction, w.packs_in_row(),
                        SubtractFromPanel<Stored, b>{triangle.graph(), blocks, pattern_.order.positions.data(),
                                                     w.packs(), w.packs_in_row()});
    };
    const bool adjoint = l == nullptr;
    take(pattern_.lower, {adjoint ? u : l, pattern_.mirrors.data(), adjoint, adjoint}, Direction::forward);
    take(pattern_.upper, {u, nullptr, false, false}, Direction::backward);
  });
}

KOLA_INSTANTIATE_STORED(Sweeps);

}  // namespace kola::detail

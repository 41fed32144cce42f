// The support of a bubble lies inside those of its vertices, and so does its row's pattern. On the boundary, though, a
// vertex can lie inside another too. The constant u, which is 1 on the vertices and 0 on the bubbles, decides there: it
// solves A u = 0 on the nodes in doubt. Only the first unknown of each node is looked at.
#include "multigrid/coarsening/vertices.hpp"

#include "base/instantiate.hpp"
#include "parallel/reductions.hpp"
#include "sparse/all_columns.hpp"
#include "sparse/ghost_rows.hpp"

namespace kola::detail {
namespace {

/// Whether the node's pattern lies strictly inside that of this neighbour.
KOLA_DEVICE bool lies_inside(const Graph& graph, Index node, Index other) {
  if (other >= graph.rows || graph.length(other) <= graph.length(node)) return false;
  Offset found = graph.begin(node);
  while (found < graph.end(node) && graph.find(other, graph.columns[found]) >= 0) ++found;
  return found == graph.end(node);
}

/// Inside how many of its neighbours that `count` the node lies, up to `most`.
template <class Counts>
KOLA_DEVICE int count_supersets(const Graph& graph, Index node, int most, const Counts& counts) {
  int supersets = 0;
  for (Offset k = graph.begin(node); k < graph.end(node) && supersets < most; ++k)
    supersets +=
        graph.columns[k] < graph.rows && counts(graph.columns[k]) && lies_inside(graph, node, graph.columns[k]) ? 1 : 0;
  return supersets;
}

KOLA_DEVICE bool is_maximal(const Graph& graph, Index node) {
  return count_supersets(graph, node, 1, [](Index) { return true; }) == 0;
}

KOLA_DEVICE bool is_maximal(const Team& team, const Graph& graph, Index node) {
  for (Offset first = graph.begin(node); first < graph.end(node); first += team.size) {
    const Offset k = first + team.lane;
    if (team.tally(k < graph.end(node) && lies_inside(graph, node, graph.columns[k])).total > 0) return false;
  }
  return true;
}

/// Of some of the entries in a sampled row.
struct VertexEntries {
  bool is_judged = false;  ///< A row with ghosts, or with no neighbour, is not.
  bool is_bubble = false;
  Sums<double, 2> sums;  ///< Of those in the columns of vertices, and of their sizes.
};

/// The couplings of the first unknowns.
template <class Value>
struct FirstUnknowns : BlockRows<Value> {
  KOLA_DEVICE double at(Index node, Offset k) const {
    return real_part(this->row(node, 0)[(k - this->begin(node)) * this->width]);
  }

  KOLA_DEVICE double diagonal(Index node) const {
    const Offset k = this->find(node, node);
    return k >= 0 ? at(node, k) : 0;
  }

  KOLA_DEVICE double times(Index node, const double* u) const {
    double sum = 0;
    for (Offset k = this->begin(node); k < this->end(node); ++k) sum += at(node, k) * u[this->columns[k]];
    return sum;
  }
};

/// Conjugate gradients with Jacobi's preconditioner, for the entries of u whose `scales`, 1 / aᵢᵢ, are not zero.
template <class Value>
void solve_for_constant(const BlockMatrix<Value>& matrix, const double* scales, double* u) {
  constexpr int most_steps = 50;
  constexpr double wanted_gain = 1e-6;  // of the squared residual
  const Context& context = matrix.context();
  const FirstUnknowns<Value> A{matrix.rows()};
  const Array<double> vectors = for_all_columns<double>(matrix, 3);
  double* r = vectors.data();
  double* p = r + matrix.all_columns();
  double* q = p + matrix.all_columns();
  const auto sum = [&](const auto& term) {
    return reduce_over_ranks<Sums<double>>(context, "kola::AMG::solve_for_constant", A.rows, term)[0];
  };
  const auto start = KOLA_LAMBDA(Index i, Sums<double> & rho) {
    r[i] = scales[i] != 0 ? -A.times(i, u) : 0;
    p[i] = scales[i] * r[i];
    rho[0] += p[i] * r[i];
  };
  const auto multiply = KOLA_LAMBDA(Index i, Sums<double> & curvature) {
    q[i] = scales[i] != 0 ? A.times(i, p) : 0;
    curvature[0] += p[i] * q[i];
  };
  double rho = sum(start);
  const double goal = wanted_gain * std::fabs(rho);
  for (int step = 0; step < most_steps && std::fabs(rho) > goal; ++step) {
    update_ghosts(matrix, p, 1);
    const double alpha = rho / sum(multiply);
    const auto advance = KOLA_LAMBDA(Index i, Sums<double> & next) {
      u[i] += alpha * p[i];
      r[i] -= alpha * q[i];
      next[0] += scales[i] * r[i] * r[i];
    };
    const double last_rho = std::exchange(rho, sum(advance));
    const double beta = rho / last_rho;
    for_each(
        context, "kola::AMG::solve_for_constant", A.rows,
        KOLA_LAMBDA(Index i) { p[i] = scales[i] * r[i] + beta * p[i]; });
  }
}

}  // namespace

template <class Value>
bool has_hierarchical_basis(const BlockMatrix<Value>& matrix) {
  static constexpr int teams_for_each = on_gpu ? most_lanes : 1;
  constexpr double vanishing_share = 0.01;
  const FirstUnknowns<Value> A{matrix.rows()};
  const Index teams = smaller(A.rows, 64) * teams_for_each;
  const auto share_array =
      made_collectively(matrix.ranks(), [&] { return Array<VertexEntries>(matrix.context(), teams); });
  VertexEntries* shares = share_array.data();
  for_each_team(
      matrix.context(), "kola::AMG::sample_bubbles", teams, most_lanes, KOLA_LAMBDA(const Team& team, Index i) {
        const auto node = static_cast<Index>(scramble(i / teams_for_each) % A.rows);
        VertexEntries own;
        own.is_judged = A.length(node) > 1 && A.columns[A.end(node) - 1] < A.rows;
        own.is_bubble = own.is_judged && !is_maximal(team, A, node);
        for (Offset k = A.begin(node) + i % teams_for_each; own.is_bubble && k < A.end(node); k += teams_for_each)
          if (is_maximal(team, A, A.columns[k])) own.sums.join({{A.at(node, k), std::fabs(A.at(node, k))}});
        if (team.lane == 0) shares[i] = own;
      });

  const std::vector<VertexEntries> found = download(matrix.context(), shares, teams);
  int lead = 0;
  for (Index first = 0; first < teams; first += teams_for_each) {
    Sums<double, 2> sums;
    for (int i = 0; i < teams_for_each; ++i) sums.join(found[first + i].sums);
    const bool vanishes = found[first].is_bubble && std::fabs(sums[0]) <= vanishing_share * sums[1];
    if (found[first].is_judged) lead += vanishes ? 2 : -1;
  }
  return join_across(matrix.ranks(), Sums<int>{{lead}})[0] > 0;
}

// A bubble lies inside two vertices or more, unless one of its own is in doubt or fixed.
template <class Value>
void mark_vertices(const BlockMatrix<Value>& matrix, std::uint8_t* marks) {
  static constexpr double near_one = 0.1;
  static constexpr double rounding = 1e-5;
  const Context& context = matrix.context();
  const FirstUnknowns<Value> A{matrix.rows()};
  const GhostedRows<Value> all(matrix, matrix);
  const Graph graph = all->graph;
  const Array<double> constant = on_all_columns(
      matrix, KOLA_LAMBDA(Index node) { return is_maximal(graph, node) ? 1.0 : 0.0; });
  double* u = constant.data();
  const Array<double> scales = on_all_columns(
      matrix, KOLA_LAMBDA(Index node) {
        const bool is_in_doubt =
            u[node] == 0 && count_supersets(graph, node, 2, [&](Index other) { return u[other] != 0; }) < 2;
        return is_in_doubt && A.diagonal(node) != 0 ? 1 / A.diagonal(node) : 0.0;
      });
  solve_for_constant(matrix, scales.data(), u);
  for_each(
      context, "kola::AMG::round_constant", A.rows,
      KOLA_LAMBDA(Index node) { u[node] = std::fabs(u[node] - 1) < near_one ? 1 : 0; });
  update_ghosts(matrix, u, 1);

  // The tip of a corner lies inside several vertices. It is the one term that its row lacks.
  for_each(
      context, "kola::AMG::mark_vertices", A.rows, KOLA_LAMBDA(Index node) {
        const double diagonal = A.diagonal(node);
        const bool is_tip = std::fabs(A.times(node, u) + diagonal) < rounding * std::fabs(diagonal);
        marks[node] = u[node] != 0 || is_tip ? 1 : 0;
      });
}

#define KOLA_MAKE(Value)                                           \
  template bool has_hierarchical_basis(const BlockMatrix<Value>&); \
  template void mark_vertices(const BlockMatrix<Value>&, std::uint8_t*);
KOLA_FOR_EACH_STORED(KOLA_MAKE)
#undef KOLA_MAKE

}  // namespace kola::detail

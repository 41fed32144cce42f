#include "multigrid/upwinding.hpp"

#include "base/instantiate.hpp"
#include "multigrid/smoothers/eigenvalue.hpp"
#include "parallel/reductions.hpp"
#include "sparse/all_columns.hpp"
#include "sparse/sum.hpp"
#include "sparse/transpose.hpp"

namespace kola::detail {
namespace {

/// For each scalar column, the size of its component's constant there. Zero if its row holds a Dirichlet value.
template <class Value>
Array<double> constants_of(const BlockMatrix<Value>& matrix, const Diagonal<Value>& diagonal,
                           const Modes<Wide<Value>>* modes) {
  const int size = matrix.height;
  const Wide<Value>* vectors = modes != nullptr ? modes->values.data() : nullptr;
  const Value* entries = diagonal.entries.data();
  const RealOf<Value>* norms = diagonal.row_norms.data();
  Array<double> result = for_all_columns<double>(matrix, size);
  double* constants = result.data();
  for_each(
      matrix.context(), "kola::AMG::find_constants", matrix.graph.rows * size, KOLA_LAMBDA(Index row) {
        constants[row] = vectors != nullptr ? magnitude(vectors[static_cast<std::size_t>(row) * size + row % size]) : 1;
        if (norms[row] <= (1 + negligible_coupling) * magnitude(entries[row])) constants[row] = 0;
      });
  update_ghosts(matrix, constants, size);
  return result;
}

/// A reaction term may flip a few.
template <class Value>
int usual_sign(const Context& context, const Diagonal<Value>& diagonal) {
  const Value* entries = diagonal.entries.data();
  const auto vote = KOLA_LAMBDA(Offset row, Sums<GlobalIndex> & lead) {
    lead[0] += (real_part(entries[row]) > 0 ? 1 : 0) - (real_part(entries[row]) < 0 ? 1 : 0);
  };
  const auto count = static_cast<Offset>(diagonal.entries.size());
  return reduce_over_ranks<Sums<GlobalIndex>>(context, "kola::AMG::vote_on_sign", count, vote)[0] >= 0 ? 1 : -1;
}

/// To one scalar row of a matrix and of its Hermitian part, which have the same pattern.
template <class Value>
struct AddDiffusion {
  using Real = RealOf<Value>;

  BlockRows<Value> matrix, hermitian;
  const double* constants;
  double share;
  int sign;        ///< Of the diagonal.
  int components;  ///< Those of a node whose reaction term is to be kept definite.

  /// By how much the reaction term, which is the Hermitian part's product with the constants, falls short of diagonal
  /// dominance. Newton's makes smooth errors grow, and each coarsening gives it more weight.
  KOLA_DEVICE double reaction_deficit(const Team& team, Index node, int a) const {
    const int size = matrix.height;
    double deficit = 0;
    for (int b = 0; a < components && b < components; ++b) {
      double sum = 0;
      for (Offset k = team.lane; k < matrix.length(node); k += team.size)
        sum += real_part(hermitian.row(node, a)[k * size + b]) *
               constants[static_cast<std::size_t>(matrix.columns[matrix.begin(node) + k]) * size + b];
      sum = team.sum(sum);
      deficit += b == a ? -sign * sum : std::abs(sum);
    }
    return larger(deficit, 0.0);
  }

  KOLA_DEVICE void operator()(const Team& team, Index row) const {
    const int size = matrix.height;
    const Index node = row / size;
    const int a = row % size;
    Value* whole = matrix.row(node, a);
    Value* part = hermitian.row(node, a);
    const double deficit = constants[row] != 0 ? reaction_deficit(team, node, a) / constants[row] : 0;
    double outflow = 0;
    for (Offset k = team.lane; k < matrix.length(node); k += team.size) {
      const Index other = matrix.columns[matrix.begin(node) + k];
      const double* theirs = constants + static_cast<std::size_t>(other) * size;
      for (int b = 0; b < size; ++b)
        if (constants[row] == 0 || theirs[b] == 0) part[k * size + b] = whole[k * size + b];
      const double diffusion = sign * share * std::abs(real_part(whole[k * size + a] - part[k * size + a]));
      if (diffusion == 0) continue;
      whole[k * size + a] -= static_cast<Real>(diffusion);
      part[k * size + a] -= static_cast<Real>(diffusion);
      outflow += diffusion * theirs[a] / constants[row];
    }
    outflow = team.sum(outflow) + sign * deficit;
    team.sync();
    if (team.lane != 0 || outflow == 0) return;
    const Offset own = (matrix.find(node, node) - matrix.begin(node)) * size + a;
    whole[own] += static_cast<Real>(outflow);
    part[own] += static_cast<Real>(outflow);
  }
};

}  // namespace

template <class Value>
void Upwinding<Value>::apply(BlockMatrix<Value>& matrix, const Diagonal<Value>& diagonal,
                             const Modes<Wide<Value>>* modes, double share) {
  transpose(adjoint, galerkin);
  add(matrix, 1, galerkin, 0, adjoint);  // on the pattern of both
  add(hermitian, 0.5, galerkin, 0.5, adjoint);
  galerkin.values = {};
  adjoint.values = {};
  const Array<double> constants = constants_of(matrix, diagonal, modes);
  for_each_team(
      matrix.context(), "kola::AMG::add_diffusion", matrix.graph.rows * matrix.height, matrix.lanes(),
      AddDiffusion<Value>{matrix.rows(), hermitian.rows(), constants.data(), share,
                          usual_sign(matrix.context(), diagonal), modes != nullptr ? modes->translations : 0});
}

template <class Value>
double Upwinding<Value>::bound_hermitian_part(int lanczos_steps) const {
  Product<Value> product(hermitian, Role::coarse);
  product.load();
  return bound_eigenvalues(hermitian, product, Diagonal<Value>::of(hermitian, nullptr), lanczos_steps);
}

#define KOLA_MAKE(Value) template struct Upwinding<Value>;
KOLA_FOR_EACH_STORED(KOLA_MAKE)
#undef KOLA_MAKE

}  // namespace kola::detail

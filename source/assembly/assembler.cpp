// Finite-element assembly, A = Σₑ Pₑᵀ Aₑ Pₑ, with Pₑ the restriction to element e. Each entry gathers its own terms, so
// sums need no atomics. On one rank they go straight into the matrix. On several, each rank first sums a matrix over
// its owned and ghost unknowns, and then sends the ghosts' rows to their owners.
#include <kola/assembly/assembler.hpp>

#include "assembly/connectivity.hpp"
#include "base/instantiate.hpp"
#include "device/team.hpp"
#include "operator/matrix.hpp"
#include "parallel/ghosts.hpp"

namespace kola {
namespace detail {
namespace {

/// The rows of one node, with a lane for each scalar column. Four rows share each read of the sources.
template <class Scalar>
struct SumBlocks {
  static constexpr int rows_at_once = 4;

  BlockSources sources;
  int size;
  const Scalar* terms;
  Scalar factor;
  bool adds;
  Scalar* values;
  int* has_non_finite;  ///< Set by a sum that is not finite, so that no second pass must check them.

  KOLA_DEVICE void operator()(const Team& team, Index node) const {
    const Offset begin = sources.nodes.begin(node);
    const Offset span = sources.nodes.length(node) * size;
    for (int first = 0; first < size; first += rows_at_once)
      for (Offset j = team.lane; j < span; j += team.size) {
        Scalar sums[rows_at_once] = {};
        add_terms(sums, begin + j / size, first, j % size);
        Scalar* value = values + begin * size * size + first * span + j;
        KOLA_UNROLL
        for (int a = 0; a < rows_at_once; ++a) {
          if (first + a >= size) continue;
          const Scalar sum = adds ? value[a * span] + factor * sums[a] : factor * sums[a];
          value[a * span] = sum;
          if (!is_finite(sum)) Kokkos::atomic_exchange(has_non_finite, 1);
        }
      }
  }

  KOLA_DEVICE void add_terms(Scalar (&sums)[rows_at_once], Offset block, int first, int b) const {
    for (Offset k = sources.offsets[block]; k < sources.offsets[block + 1]; ++k) {
      if (sources.places[k] == BlockSources::none) return;
      const Index stride = (sources.widths != nullptr ? sources.widths[k] : sources.width) * size;
      const Scalar* term = terms + static_cast<std::size_t>(sources.places[k]) * size + first * stride + b;
      KOLA_UNROLL
      for (int a = 0; a < rows_at_once; ++a)
        if (first + a < size) sums[a] += term[a * stride];
    }
  }
};

/// The caller's element arrays on the device. Collective.
template <class Scalar>
const Scalar* element_arrays(const Context& context, InputValues<Scalar> input, std::size_t expected, const char* what,
                             Array<Scalar>& staging) {
  return made_collectively(context.communicator(), [&] {
    if (input.size() != expected)
      throw InputError("the elements' ", what, " hold ", expected, " numbers, but ", input.size(), " were given.");
    return on_device(context, input.data(), input.size(), staging);
  });
}

}  // namespace

template <class Scalar>
struct Assembly {
  Assembly(const Partition& partition, const std::optional<InputIndices>& offsets, InputIndices nodes,
           int nodes_per_element, int block_size)
      : unknowns(partition),
        mesh(made_collectively(ranks(),
                               [&] { return Connectivity(partition, offsets, nodes, nodes_per_element, block_size); })),
        pattern(made_collectively(ranks(), [&] { return mesh.scalar_pattern(context()); })),
        matrix(make_matrix()) {}

  const Context& context() const { return unknowns.context(); }
  const Communicator& ranks() const { return unknowns.communicator(); }
  InputValues<Scalar> own_sum() const { return {rank_sum.data(), rank_sum.size()}; }

  std::shared_ptr<Matrix<Scalar>> storage() const {
    if (matrix.storage()->pattern() != matrix_pattern)
      throw UsageError("the assembler's matrix has been replaced, or has a new pattern. Make a new Assembler.");
    return matrix.storage();
  }

  Scalar* sum() const { return ranks().size() > 1 ? rank_sum.data() : storage()->rows().values.data(); }

  void start_from_zero() {
    if (!is_summing) fill(context(), sum(), pattern.graph().entries, Scalar(0));
    is_summing = true;
  }

  /// b = factor × Σ, or b += that.
  void sum_vectors(Vector<Scalar>& b, InputValues<Scalar> input, Scalar factor, bool adds) {
    require_partition(b, unknowns, "the assembled vector");
    const InOrder order(context(), b.context());
    Array<Scalar> staging;
    const Scalar* terms = element_arrays(context(), input, mesh.vector_numbers(), "vectors", staging);
    const Graph places = mesh.places_of_nodes();
    const int size = mesh.block_size();
    const Index owned = unknowns.locally_owned_size();
    Scalar* own = b.data();
    Scalar* ghosts = ghost_sums.data();
    for_each(
        context(), "kola::Assembler::sum_vectors", places.rows * size, KOLA_LAMBDA(Index row) {
          Scalar total = 0;
          for (Offset k = places.begin(row / size); k < places.end(row / size); ++k)
            total += terms[static_cast<std::size_t>(places.columns[k]) * size + row % size];
          Scalar& entry = row < owned ? own[row] : ghosts[row - owned];
          entry = adds && row < owned ? entry + factor * total : factor * total;
        });
    if (to_owners) to_owners->add_back(ghosts, own);
    context().fence();
  }

  Partition unknowns;
  Connectivity mesh;
  GraphArrays pattern;       ///< Over the local numbers.
  Array<Scalar> rank_sum;    ///< Its values, on several ranks.
  Array<Scalar> ghost_sums;  ///< Of a vector.
  std::optional<Exchange<Scalar>> to_owners;
  SparseMatrix<Scalar> matrix;
  SharedPattern matrix_pattern = matrix.storage()->pattern();
  bool is_summing = false;
  bool is_known_finite = false;
  bool has_accessor = false;  ///< Then the caller may write at any time.

 private:
  SparseMatrix<Scalar> make_matrix() {
    const std::size_t entries = pattern.graph().entries;
    if (ranks().size() == 1) {
      const auto zero = std::make_shared<Matrix<Scalar>>(
          make_pattern({unknowns, unknowns, Triangle::general}, {pattern.offsets.share(), pattern.columns.share()},
                       {pattern.graph().entries}));
      fill(context(), zero->rows().values.data(), static_cast<Offset>(entries), Scalar(0));
      return SparseMatrix<Scalar>(zero);
    }
    collectively(ranks(), [&] {
      rank_sum = zeros<Scalar>(context(), entries);
      ghost_sums = Array<Scalar>(context(), unknowns.n_ghosts());
      if (unknowns.ghosts()) to_owners.emplace(unknowns.ghosts()->route);
    });
    return SparseMatrix<Scalar>::from_local_numbering(unknowns, {pattern.offsets.data(), pattern.offsets.size()},
                                                      {pattern.columns.data(), entries}, own_sum());
  }
};

}  // namespace detail

using detail::Assembly;

template <class Scalar>
Assembler<Scalar>::Assembler(const Partition& unknowns, InputIndices nodes, int nodes_per_element, int block_size)
    : assembly_(std::make_unique<Assembly<Scalar>>(unknowns, std::nullopt, nodes, nodes_per_element, block_size)) {}

template <class Scalar>
Assembler<Scalar>::Assembler(const Partition& unknowns, InputIndices offsets, InputIndices nodes, int block_size)
    : assembly_(std::make_unique<Assembly<Scalar>>(unknowns, offsets, nodes, 0, block_size)) {}

template <class Scalar>
Assembler<Scalar>::Assembler(Assembler&&) noexcept = default;

template <class Scalar>
Assembler<Scalar>& Assembler<Scalar>::operator=(Assembler&&) noexcept = default;

template <class Scalar>
Assembler<Scalar>::~Assembler() = default;

template <class Scalar>
SparseMatrix<Scalar>& Assembler<Scalar>::matrix() {
  return assembly_->matrix;
}

template <class Scalar>
void Assembler<Scalar>::assemble(InputValues<Scalar> element_matrices) {
  add(element_matrices);
  finish();
}

template <class Scalar>
void Assembler<Scalar>::add(InputValues<Scalar> element_matrices, Scalar factor) {
  using namespace detail;
  const Context& context = assembly_->context();
  const Connectivity& mesh = assembly_->mesh;
  Array<Scalar> staging;
  const Scalar* terms = element_arrays(context, element_matrices, mesh.matrix_numbers(), "matrices", staging);
  const Graph nodes = mesh.sources().nodes;
  const Array<int> has_non_finite = zeros<int>(context, 1);
  for_each_team(context, "kola::Assembler::sum_matrices", nodes.rows,
                lanes_for(1.0 * nodes.entries * mesh.block_size() / larger(nodes.rows, 1)),
                SumBlocks<Scalar>{mesh.sources(), mesh.block_size(), terms, factor, assembly_->is_summing,
                                  assembly_->sum(), has_non_finite.data()});
  assembly_->is_summing = true;
  assembly_->is_known_finite = download(context, has_non_finite.data()) == 0;
}

template <class Scalar>
MatrixAccessor<Scalar> Assembler<Scalar>::accessor() {
  assembly_->start_from_zero();
  assembly_->has_accessor = true;
  assembly_->context().fence();
  const detail::Graph graph = assembly_->pattern.graph();
  return {graph.rows, graph.offsets, graph.columns, assembly_->sum()};
}

template <class Scalar>
void Assembler<Scalar>::finish() {
  assembly_->start_from_zero();
  assembly_->is_summing = false;
  if (assembly_->ranks().size() > 1) return assembly_->storage()->update(assembly_->own_sum());
  if (std::exchange(assembly_->is_known_finite, false) && !assembly_->has_accessor)
    return assembly_->storage()->note_finite_values();
  assembly_->storage()->values_changed();
}

template <class Scalar>
void Assembler<Scalar>::assemble(Vector<Scalar>& b, InputValues<Scalar> element_vectors) {
  assembly_->sum_vectors(b, element_vectors, 1, false);
}

template <class Scalar>
void Assembler<Scalar>::add(Vector<Scalar>& b, InputValues<Scalar> element_vectors, Scalar factor) {
  assembly_->sum_vectors(b, element_vectors, factor, true);
}

KOLA_INSTANTIATE(Assembler);

}  // namespace kola

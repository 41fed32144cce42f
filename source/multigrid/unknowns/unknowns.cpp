#include "multigrid/unknowns/unknowns.hpp"

#include "base/instantiate.hpp"
#include "multigrid/coarsening/vertices.hpp"
#include "multigrid/unknowns/guess.hpp"
#include "multigrid/unknowns/nodes.hpp"
#include "parallel/reductions.hpp"
#include "sparse/structure.hpp"

namespace kola::detail {
namespace {

template <class Number>
Modes<Number> modes_by_slot(const BlockPattern& matrix, const Modes<Number>& modes, const NodeLayout& layout) {
  const int count = modes.count;
  Modes<Number> result{{}, count, layout.size, smaller(modes.translations, layout.size)};
  collectively(matrix.ranks(), [&] { result.values = Array<Number>(matrix.context(), layout.rows.size() * count); });
  const Index* rows = layout.rows.data();
  const Number* from = modes.values.data();
  Number* to = result.values.data();
  for_each(
      matrix.context(), "kola::AMG::renumber_modes", static_cast<Offset>(layout.rows.size()), KOLA_LAMBDA(Offset slot) {
        for (int c = 0; c < count; ++c)
          to[static_cast<std::size_t>(slot) * count + c] =
              rows[slot] >= 0 ? from[static_cast<std::size_t>(rows[slot]) * count + c] : Number(0);
      });
  return result;
}

/// The constant in a modal basis.
template <class Scalar>
Modes<Wide<Scalar>> first_functions(const Partition& rows, int element_size) {
  Modes<Wide<Scalar>> modes = NearNullspace<Scalar>::translations(rows, 1);
  Wide<Scalar>* values = modes.values.data();
  for_each(
      rows.context(), "kola::AMG::first_functions", rows.locally_owned_size(),
      KOLA_LAMBDA(Index row) { values[row] = row % element_size == 0 ? 1 : 0; });
  return modes;
}

/// Whether most of a sample of rows has the pattern of one of its neighbours. Collective.
bool has_twins(const BlockPattern& matrix) {
  const Graph graph = matrix.graph;
  const auto look = KOLA_LAMBDA(Index sample, Sums<int> & lead) {
    const auto row = static_cast<Index>(scramble(sample) % graph.rows);
    bool is_twin = false;
    for (Offset k = graph.begin(row); k < graph.end(row) && !is_twin; ++k) {
      const Index other = graph.columns[k];
      is_twin = other != row && other < graph.rows && graph.length(other) == graph.length(row);
      for (Offset i = 0; i < graph.length(row) && is_twin; ++i)
        is_twin = graph.columns[graph.begin(row) + i] == graph.columns[graph.begin(other) + i];
    }
    lead[0] += is_twin ? 1 : -1;
  };
  return reduce_over_ranks<Sums<int>>(matrix.context(), "kola::AMG::sample_twins", smaller(graph.rows, 128), look)[0] >
         0;
}

/// Whether the fields of consecutive rows are 0 to size − 1, over and over. Collective.
bool take_turns(const BlockPattern& matrix, const Index* fields, int size) {
  const auto look = KOLA_LAMBDA(Index row, Flags & differs) { differs.bits |= fields[row] != row % size ? 1 : 0; };
  return reduce_over_ranks<Flags>(matrix.context(), "kola::AMG::compare_fields", matrix.graph.rows, look).bits == 0;
}

/// Whether the rows have more than one field. Collective.
bool differ(const BlockPattern& matrix, const Index* fields) {
  const auto look = KOLA_LAMBDA(Index row, Extremes & range) { range.add(fields[row]); };
  const auto range = reduce_over_ranks<Extremes>(matrix.context(), "kola::AMG::survey_fields", matrix.graph.rows, look);
  return range.least < range.most;
}

template <class Scalar>
class UnknownsFinder {
 public:
  explicit UnknownsFinder(const Matrix<Scalar>& matrix)
      : matrix_(matrix.rows()),
        hints_(matrix.hints()),
        has_fields_(hints_.fields && differ(matrix_, hints_.fields->data())),
        guess_(guess_numbering(matrix_)) {
    found_.modes = hints_.near_nullspace;
  }

  Unknowns<Scalar> find() && {
    const int of_pattern = common_block_size(matrix_);
    int size = found_.modes && of_pattern % found_.modes->node_size != 0 ? found_.modes->node_size : of_pattern;
    if (size == 1 && !hints_.points) size = guess_.interleaved;
    const bool contradicts_fields = has_fields_ && !take_turns(matrix_, hints_.fields->data(), size);
    if (!take_elements() && !((size == 1 || contradicts_fields) && take_scattered_nodes())) {
      found_.layout.size = size;
      if (contradicts_fields && found_.note.empty())
        found_.note =
            "Multigrid did not use the fields, as it found no nodes in which they meet. Give the coordinates too.";
    }
    if (!found_.modes && hints_.points && found_.layout.size == 1)
      set_modes(NearNullspace<Scalar>::translations(matrix_.range, 1));
    // Bubbles are told by their zeros too.
    found_.layout.drops_zeros =
        guess_.stores_zeros && of_pattern == 1 && guess_.is_nodal && !has_hierarchical_basis(matrix_);
    return std::move(found_);
  }

 private:
  void set_modes(Modes<Wide<Scalar>> modes) {
    found_.modes = std::make_shared<const Modes<Wide<Scalar>>>(std::move(modes));
  }

  /// Coarsening to the modes in each element must leave fewer unknowns by a fair margin.
  bool take_elements() {
    const int size = guess_.element_size;
    if (size == 0 || guess_.interleaved > 1 || has_fields_) return false;
    if (found_.modes ? size < 2 * found_.modes->count : !guess_.is_nodal && !guess_.is_modal) return false;
    if (!found_.modes && !guess_.is_nodal) set_modes(first_functions<Scalar>(matrix_.range, size));
    found_.element_size = size;
    return true;
  }

  std::optional<Aggregates> find_places() const {
    if (hints_.points) return rows_by_point(matrix_, hints_.points->data());
    if (guess_.blocked > 1) return rows_by_block(matrix_, guess_.blocked);
    if (has_fields_ || has_twins(matrix_)) return rows_by_pattern(matrix_);
    return std::nullopt;
  }

  bool take_scattered_nodes() {
    const std::optional<Aggregates> places = find_places();
    const int usual = places ? usual_size(matrix_, *places) : 1;
    if (usual == 1) return false;
    const Array<Index> components = has_fields_ ? hints_.fields->share() : infer_components(matrix_, *places, usual);
    const int count = count_components(matrix_, components.data());
    if (count > largest_block) {
      found_.note = join("Multigrid did not use the fields, as a node has ", largest_block, " unknowns at most.");
      return false;
    }
    if (!has_fields_) {
      const ComponentEvidence evidence = weigh_components(matrix_, components.data(), usual);
      if (!evidence.annihilates_constants && !(hints_.points && evidence.couples_like_with_like)) {
        if (hints_.points)
          found_.note =
              "Multigrid did not use the coordinates, as it could not tell the components of a node apart. Give the "
              "fields too.";
        return false;
      }
    }
    found_.layout = lay_out_nodes(matrix_, *places, components.data(), count, usual);
    if (!found_.modes || found_.modes->dimension > 0)
      set_modes(NearNullspace<Scalar>::of_components(matrix_.range, hints_.points ? hints_.points->data() : nullptr,
                                                     hints_.points ? hints_.dimension : 0, count, components.data()));
    set_modes(modes_by_slot(matrix_, *found_.modes, found_.layout));
    return true;
  }

  const BlockMatrix<Scalar>& matrix_;
  const Hints<Scalar>& hints_;
  bool has_fields_;
  NumberingGuess guess_;
  Unknowns<Scalar> found_;
};

}  // namespace

template <class Scalar>
Unknowns<Scalar> Unknowns<Scalar>::of(const Matrix<Scalar>& matrix, const AMGOptions& options) {
  const bool ignores_nodes = options.coarsening == Coarsening::classical || options.coarsening == Coarsening::mixed;
  if (!ignores_nodes && !options.block_size) return UnknownsFinder<Scalar>(matrix).find();
  Unknowns named;
  named.modes = matrix.hints().near_nullspace;
  if (ignores_nodes && (named.modes || matrix.hints().fields))
    named.note = "Classical and mixed coarsening use no coordinates, fields or near-nullspace.";
  if (ignores_nodes) return named;
  collectively(matrix.ranks(), [&] {
    if (matrix.range().locally_owned_size() % *options.block_size != 0)
      throw OptionError("amg.block_size is ", *options.block_size, ", which does not divide the ",
                        matrix.range().locally_owned_size(), " rows", matrix.ranks().size() > 1 ? " of a rank." : ".");
  });
  named.layout.size = *options.block_size;
  return named;
}

template <class Scalar>
std::uint64_t checksum_of_zeros(const BlockMatrix<Scalar>& matrix) {
  const Scalar* values = matrix.values.data();
  const auto add = KOLA_LAMBDA(Offset k, Sums<std::uint64_t> & sum) {
    if (values[k] == Scalar(0)) sum[0] += scramble(k);
  };
  return reduce_over_ranks<Sums<std::uint64_t>>(matrix.context(), "kola::AMG::sum_zeros", matrix.graph.entries, add)[0];
}

#define KOLA_MAKE(Scalar)           \
  template struct Unknowns<Scalar>; \
  template std::uint64_t checksum_of_zeros(const BlockMatrix<Scalar>&);
KOLA_FOR_EACH_SCALAR(KOLA_MAKE)
#undef KOLA_MAKE

}  // namespace kola::detail

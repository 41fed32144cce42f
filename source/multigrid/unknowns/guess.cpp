#include "multigrid/unknowns/guess.hpp"

#include <kola/algebra/matrix_options.hpp>

#include "base/instantiate.hpp"
#include "base/messages.hpp"
#include "multigrid/block_diagonal.hpp"

namespace kola::detail {
namespace {

constexpr int samples = 128;

/// Rows r, r + step, … r + (size − 1) step belong together.
struct Hypothesis {
  int size;
  bool is_blocked;
};

/// What is counted for each hypothesis, over the sampled nodes that have no ghosts.
struct Count {
  enum Kind { sampled, first_vanishes, second_vanishes, last_vanishes, is_coupled, is_element, entries, zeros, kinds };
};

template <class Scalar>
struct TestHypothesis {
  /// A mass term or a foundation leaves this much of a row's sum.
  static constexpr double vanishing_share = 2e-3;

  BlockRows<Scalar> rows;
  const Hypothesis* hypotheses;
  int* tallies;

  struct OwnSum {
    bool vanishes;
    double share;         ///< Of the row's magnitudes, that its own component has.
    bool reaches_second;  ///< A slice of one component of a regular grid reaches no other slice.
  };

  template <class Component>
  KOLA_DEVICE OwnSum sum_own_component(Index row, const Component& component_of) const {
    Wide<Scalar> sum = 0;
    double own = 0;
    double all = 0;
    bool reaches_second = false;
    rows.for_each_entry(row, [&](const Scalar& value, Index column) {
      all += magnitude(value);
      reaches_second = reaches_second || component_of(column) == 1;
      if (component_of(column) != component_of(row)) return;
      sum += widen(value);
      own += magnitude(value);
    });
    return {magnitude(sum) <= vanishing_share * own, own / all, reaches_second};
  }

  /// Whether most of the nodes that one row reaches, another reaches too.
  template <class NodeOf, class RowOf>
  KOLA_DEVICE bool share_neighbours(Index row, Index other, int size, const NodeOf& node_of,
                                    const RowOf& row_of) const {
    Offset shared = 0;
    for (Offset k = rows.begin(row); k < rows.end(row); ++k) {
      int a = 0;
      while (a < size && rows.find(other, row_of(node_of(rows.columns[k]), a)) < 0) ++a;
      shared += a < size ? 1 : 0;
    }
    return 4 * shared >= 3 * rows.length(row);
  }

  /// An element has a neighbour across each face. A vertex in two dimensions has about six, but three unknowns at most.
  KOLA_DEVICE bool is_in_element(Index row, int size) const {
    int blocks = 1;
    for (Offset k = rows.begin(row) + 1; k < rows.end(row); ++k)
      blocks += rows.columns[k] / size != rows.columns[k - 1] / size ? 1 : 0;
    return size >= 3 && blocks <= (size > 3 ? 7 : 4) && 4 * rows.length(row) >= 3 * blocks * size;
  }

  KOLA_DEVICE void operator()(Offset item) const {
    const Hypothesis hypothesis = hypotheses[item / samples];
    const int size = hypothesis.size;
    const Index nodes = rows.rows / size;
    const auto node = static_cast<Index>(scramble(item % samples) % nodes);
    const auto row_in = [&](Index any, int a) { return hypothesis.is_blocked ? a * nodes + any : any * size + a; };
    const auto row_of = [&](int a) { return row_in(node, a); };
    const auto node_of = [&](Index column) { return hypothesis.is_blocked ? column % nodes : column / size; };
    const auto component_of = [&](Index column) { return hypothesis.is_blocked ? column / nodes : column % size; };
    for (const int a : {0, smaller(1, size - 1), size - 1})
      if (rows.length(row_of(a)) <= 1 || rows.columns[rows.end(row_of(a)) - 1] >= rows.rows) return;

    const auto count = [&](Count::Kind what, int number) {
      Kokkos::atomic_add(tallies + item / samples * Count::kinds + what, number);
    };
    const OwnSum first = sum_own_component(row_of(0), component_of);
    count(Count::sampled, 1);
    count(Count::first_vanishes, first.vanishes);
    count(Count::second_vanishes, sum_own_component(row_of(smaller(1, size - 1)), component_of).vanishes);
    count(Count::last_vanishes, sum_own_component(row_of(size - 1), component_of).vanishes);
    count(Count::is_coupled, size <= largest_block && first.vanishes && first.share < 0.95 && first.reaches_second &&
                                 share_neighbours(row_of(size - 1), row_of(0), size, node_of, row_in));
    count(Count::is_element, !hypothesis.is_blocked && is_in_element(row_of(size - 1), size));
    if (size > 1) return;
    int zero_count = 0;
    rows.for_each_entry(node, [&](const Scalar& value, Index /*column*/) { zero_count += value == Scalar(0) ? 1 : 0; });
    count(Count::entries, static_cast<int>(smaller<Offset>(rows.length(node), 1 << 20)));
    count(Count::zeros, smaller(zero_count, 1 << 20));
  }
};

/// Those whose size divides the rows of every rank, from the largest size down to 1.
std::vector<Hypothesis> list_hypotheses(const BlockPattern& matrix) {
  Index divisor = 0;
  for (const GlobalIndex share : gather_numbers(matrix.ranks(), matrix.graph.rows))
    divisor = std::gcd(divisor, static_cast<Index>(share));
  std::vector<Hypothesis> hypotheses;
  for (int size = most_block_rows; size > 0; --size) {
    if (divisor % size != 0) continue;
    if (size > 1 && size <= largest_block) hypotheses.push_back({size, true});
    hypotheses.push_back({size, false});
  }
  return hypotheses;
}

NumberingGuess judge(const std::vector<Hypothesis>& hypotheses, const std::vector<double>& tallies) {
  NumberingGuess guess;
  for (std::size_t h = 0; h < hypotheses.size(); ++h) {
    const auto [size, is_blocked] = hypotheses[h];
    const double* tally = tallies.data() + h * Count::kinds;
    const auto mostly = [tally](Count::Kind what) { return tally[what] > 0.6 * tally[Count::sampled]; };
    int& components = is_blocked ? guess.blocked : guess.interleaved;
    if (components == 1 && size <= largest_block && mostly(Count::first_vanishes) && mostly(Count::last_vanishes) &&
        mostly(Count::is_coupled))
      components = size;
    if (guess.element_size == 0 && mostly(Count::is_element)) {
      guess.element_size = size;
      guess.is_modal = mostly(Count::first_vanishes) && !mostly(Count::second_vanishes);
    }
    if (size > 1) continue;
    guess.is_nodal = mostly(Count::first_vanishes);
    guess.stores_zeros = tally[Count::zeros] > 0.05 * tally[Count::entries];
  }
  return guess;
}

}  // namespace

template <class Scalar>
NumberingGuess guess_numbering(const BlockMatrix<Scalar>& matrix) {
  const Context& context = matrix.context();
  const std::vector<Hypothesis> hypotheses = list_hypotheses(matrix);
  std::vector<double> tallies = made_collectively(matrix.ranks(), [&] {
    const Array<Hypothesis> on_device = upload(context, hypotheses);
    const Array<int> own = zeros<int>(context, hypotheses.size() * Count::kinds);
    for_each(context, "kola::AMG::guess_numbering",
             matrix.graph.rows > 0 ? static_cast<Offset>(hypotheses.size()) * samples : 0,
             TestHypothesis<Scalar>{matrix.rows(), on_device.data(), own.data()});
    const std::vector<int> numbers = download(context, own.data(), own.size());
    return std::vector<double>(numbers.begin(), numbers.end());
  });
  sum_numbers(matrix.ranks(), tallies.data(), static_cast<int>(tallies.size()));
  return judge(hypotheses, tallies);
}

#define KOLA_MAKE(Scalar) template NumberingGuess guess_numbering(const BlockMatrix<Scalar>&);
KOLA_FOR_EACH_SCALAR(KOLA_MAKE)
#undef KOLA_MAKE

}  // namespace kola::detail

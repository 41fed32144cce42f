// Extended+i interpolation (De Sterck et al., NLAA 15, 2008) as two sparse products (Li, Sjögreen and Yang, SISC 43,
// 2021). Row k of Q holds the strong entries of k towards coarse points, and sums to βₖ; a coarse point has its own
// diagonal there. A fine point i takes P = LQ from its strong neighbours k, with
//
//   lᵢₖ = −aᵢₖ / (ãᵢ (βₖ + aₖᵢ)),   ãᵢ = aᵢᵢ + Σ weak aᵢⱼ + Σ aᵢₖ aₖᵢ / (βₖ + aₖᵢ),
//
// where aₖᵢ counts only if k is fine, and if it has the sign of βₖ.
#include "base/instantiate.hpp"
#include "multigrid/coarsening/pmis.hpp"
#include "multigrid/coarsening/transfer.hpp"
#include "multigrid/coarsening/truncate.hpp"
#include "sparse/all_columns.hpp"
#include "sparse/ghost_rows.hpp"
#include "sparse/spgemm/multiply.hpp"

namespace kola::detail {
namespace {

template <class Value>
struct WeighNeighbours {
  BlockRows<Value> matrix;  ///< With the rows of the ghosts.
  const std::uint8_t* marks;
  const Index* points;
  const Value* sums;
  Value* weights;

  KOLA_DEVICE void operator()(const Team& team, Index i) const {
    const bool is_fine = points[i] == fine_point;
    Value diagonal = 0;
    for (Offset entry = matrix.begin(i) + team.lane; entry < matrix.end(i); entry += team.size) {
      const Index k = matrix.columns[entry];
      const Value value = matrix.values[entry];
      if ((marks[entry] & Mark::extended) == 0) {
        diagonal += (marks[entry] & Mark::isolated) == 0 ? value : Value(0);
      } else if (sums[k] == Value(0)) {
        diagonal += value;
        weights[entry] = 0;
      } else {
        const Value back = points[k] == fine_point ? entry_towards(k, i) : Value(0);
        weights[entry] = (is_fine ? value : Value(1)) / (sums[k] + back);
        diagonal += weights[entry] * back;
      }
    }
    if (!is_fine) return;
    diagonal = team.sum(diagonal);
    const Value scale = diagonal != Value(0) ? Value(-1) / diagonal : Value(0);
    for (Offset entry = matrix.begin(i) + team.lane; entry < matrix.end(i); entry += team.size)
      weights[entry] = (marks[entry] & Mark::extended) != 0 ? weights[entry] * scale : Value(0);
  }

  KOLA_DEVICE Value entry_towards(Index k, Index i) const {
    const Offset entry = matrix.find(k, i);
    const Value value = entry >= 0 ? matrix.values[entry] : Value(0);
    return real_part(inner(sums[k], value)) > 0 ? value : Value(0);
  }
};

template <class Value>
class ClassicalTransfer final : public Transfer<Value> {
 public:
  ClassicalTransfer(const BlockMatrix<Value>& matrix, const Diagonal<Value>& diagonal, StrengthRule rule,
                    int most_entries)
      : Transfer<Value>(matrix.context()),
        most_entries_(most_entries),
        injection_(matrix.context()),
        direct_(matrix.context()),
        extended_(matrix.context()) {
    Strength<Value> strength = Strength<Value>::of(matrix, diagonal, rule);
    marks_ = std::move(strength.marks);
    points_ = choose_coarse_points(matrix, strength.graph.graph());
    mark_entries(matrix);
    number_points(matrix);
  }

  void interpolate(BlockMatrix<Value>& interpolation, const BlockMatrix<Value>& matrix,
                   const Spectrum<Value>& /*spectrum*/) override {
    multiply<Value>(direct_, matrix, matrix.values.data(), injection_, {marks_.data(), Mark::direct});
    multiply<Value>(extended_, matrix, weigh_neighbours(matrix).data(), direct_, {marks_.data(), Mark::extended});
    direct_.release_entries();
    collectively(matrix.ranks(), [&] {
      if (!interpolation.is_counted()) choose_largest(interpolation, extended_, most_entries_);
      interpolation.allocate_entries();
      keep_row_sums(interpolation, extended_);
    });
    extended_.release_entries();
  }

  void use_piecewise_constants(const BlockPattern& /*matrix*/) override { most_entries_ = 1; }

  std::size_t bytes() const override {
    return marks_.size() + points_.size() * sizeof(Index) + injection_.bytes() + direct_.bytes() + extended_.bytes();
  }

  void mark_entries(const BlockPattern& matrix) {
    const Graph graph = matrix.graph;
    const Index* points = points_.data();
    std::uint8_t* marks = marks_.data();
    for_each_team(
        matrix.context(), "kola::AMG::mark_interpolation", graph.rows, lanes_for(matrix.mean_length() / 2),
        KOLA_LAMBDA(const Team& team, Index row) {
          for (Offset k = graph.begin(row) + team.lane; k < graph.end(row); k += team.size) {
            const Index column = graph.columns[k];
            if (points[row] == coarse_point ? column == row : (marks[k] & Mark::strong) != 0)
              marks[k] |= Mark::extended | (points[column] == coarse_point ? Mark::direct : 0);
          }
        });
  }

  void number_points(const BlockPattern& matrix) {
    const Context& context = matrix.context();
    const Index count = matrix.graph.rows;
    const Index* points = points_.data();
    injection_.range = matrix.range;
    collectively(matrix.ranks(), [&] { make_injection(injection_, points, fine_point); });
    Index* columns = injection_.columns.data();
    Value* ones = injection_.values.data();
    for_each(
        context, "kola::AMG::number_points", smaller<Offset>(injection_.graph.entries, count), KOLA_LAMBDA(Index k) {
          columns[k] = k;
          ones[k] = 1;
        });
    injection_.domain = this->coarse_nodes = Partition::from_owned_size(injection_.graph.entries, context);
  }

  /// The values of L, at the places of the matrix.
  Array<Value> weigh_neighbours(const BlockMatrix<Value>& matrix) const {
    const Context& context = matrix.context();
    const BlockRows<Value> direct = direct_.rows();
    const Array<Value> sum_array = for_all_columns<Value>(matrix, 1);
    Value* sums = sum_array.data();
    for_each(
        context, "kola::AMG::sum_direct", direct.rows, KOLA_LAMBDA(Index row) {
          Value sum = 0;
          for (Offset k = direct.begin(row); k < direct.end(row); ++k) sum += direct.values[k];
          sums[row] = sum;
        });
    update_ghosts(matrix, sums, 1);

    const GhostedRows<Value> all(matrix, matrix);
    auto weights = made_collectively(matrix.ranks(), [&] { return Array<Value>(context, matrix.graph.entries); });
    for_each_team(context, "kola::AMG::weigh_neighbours", direct.rows, lanes_for(matrix.mean_length() / 2),
                  WeighNeighbours<Value>{all->rows(), marks_.data(), points_.data(), sums, weights.data()});
    return weights;
  }

 private:
  int most_entries_;
  Array<std::uint8_t> marks_;
  Array<Index> points_;
  BlockMatrix<Value> injection_;
  BlockMatrix<Value> direct_;    ///< Q. Between uses, only its counts.
  BlockMatrix<Value> extended_;  ///< LQ, likewise.
};

}  // namespace

template <class Value>
OwnedTransfer<Value> make_classical_transfer(const BlockMatrix<Value>& matrix, const Diagonal<Value>& diagonal,
                                             StrengthRule rule, int most_entries) {
  return std::make_unique<ClassicalTransfer<Value>>(matrix, diagonal, rule, most_entries);
}

#define KOLA_MAKE(Value)                                                                                   \
  template OwnedTransfer<Value> make_classical_transfer(const BlockMatrix<Value>&, const Diagonal<Value>&, \
                                                        StrengthRule, int);
KOLA_FOR_EACH_STORED(KOLA_MAKE)
#undef KOLA_MAKE

}  // namespace kola::detail

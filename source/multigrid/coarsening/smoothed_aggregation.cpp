// Smoothed aggregation (Vaněk, Mandel and Brezina, Computing 56, 1996). The tentative interpolation T cuts the modes B
// into aggregates, so that B = T Bc. A step of Jacobi then lowers its energy: P = (I − ω D⁻¹A) T. Where D has the
// blocks of the nodes, P does not depend on the axes in which a solid is given.
//
// Weak entries are left out of that product, to keep P sparse. What they would have done to B goes to each node's own
// aggregate instead, so that P Bc = (I − ω D⁻¹A) B still holds. For one constant mode, that is lumping.
#include "base/instantiate.hpp"
#include "multigrid/coarsening/energy.hpp"
#include "multigrid/coarsening/smooth_interpolation.hpp"
#include "multigrid/coarsening/tentative.hpp"
#include "sparse/all_columns.hpp"
#include "sparse/spgemm/multiply.hpp"

namespace kola::detail {
namespace {

/// ω times the bound on the eigenvalues: the classical 4/3, and the bound's margin given back.
constexpr double smoothing_weight = 1.5;

template <class Value>
class SmoothedAggregation final : public Transfer<Value> {
 public:
  using Number = Wide<Value>;

  SmoothedAggregation(const BlockMatrix<Value>& matrix, const Diagonal<Value>& diagonal, const Modes<Number>& modes,
                      StrengthRule rule)
      : Transfer<Value>(matrix.context()), tentative_(matrix.context()) {
    rule.scaled = true;
    rule.components = smaller(modes.translations > 0 ? modes.translations : modes.count, matrix.height);
    Strength<Value> strength = Strength<Value>::of(matrix, diagonal, rule);
    marks_ = std::move(strength.marks);
    modes_ = with_ghost_values(matrix, modes.values.data(), matrix.height * modes.count);
    clear_isolated_modes(strength.weights, modes.count);
    collectively(matrix.ranks(), [&] {
      aggregates_ =
          aggregate(matrix.context(), strength.graph.graph(), rule.must_be_mutual, matrix.all_columns(), rule.groups);
    });
    strength = {};
    this->coarse_nodes = Partition::from_owned_size(aggregates_.count, matrix.context());
    this->coarse_modes = {{}, modes.count, modes.count, rule.components};
    collectively(matrix.ranks(), [&] { factorize_modes(matrix); });
  }

  void interpolate(BlockMatrix<Value>& interpolation, const BlockMatrix<Value>& matrix,
                   const Spectrum<Value>& spectrum) override {
    multiply<Value>(interpolation, matrix, matrix.values.data(), tentative_, {marks_.data(), Mark::smoothing});
    const auto omega = static_cast<RealOf<Value>>(smoothing_weight / spectrum.largest);
    const bool is_by_nodes = spectrum.blocks != nullptr && !spectrum.blocks->has_groups();
    with_flag(tentative_.height * tentative_.width == 1, [&](auto is_scalar) {
      const FinishSmoothing<Value, decltype(is_scalar)::value> finish{
          matrix.rows(),
          tentative_.rows(),
          interpolation.rows(),
          marks_.data(),
          is_by_nodes ? nullptr : spectrum.diagonal.entries.data(),
          modes_.data(),
          this->coarse_modes.values.data(),
          omega};
      for_each_team(matrix.context(), "kola::AMG::smooth_interpolation", matrix.graph.rows * matrix.height,
                    is_scalar ? matrix.lanes() : lanes_for(tentative_.width), finish);
    });
    if (!is_by_nodes) return;
    for_each_team(matrix.context(), "kola::AMG::relax_interpolation", matrix.graph.rows,
                  lanes_for(interpolation.mean_length() * interpolation.width / 2),
                  RelaxByNodes<Value>{tentative_.rows(), interpolation.rows(), spectrum.blocks->view(), omega});
    if (has_uneven_nodes(matrix, spectrum))
      minimize_energy(interpolation, matrix, *spectrum.blocks, this->coarse_modes);
  }

  void use_piecewise_constants(const BlockPattern& matrix) override {
    const Graph graph = matrix.graph;
    std::uint8_t* marks = marks_.data();
    for_each_entry(
        matrix.context(), "kola::AMG::use_piecewise_constants", graph,
        KOLA_LAMBDA(Index node, Offset k) { marks[k] = graph.columns[k] == node ? Mark::smoothing : 0; });
  }

  /// The diagonal of TᴴMT, which is about the lumped mass. But smoothing can also shrink a function to nearly nothing,
  /// as beside a Dirichlet boundary, and then the diagonal of PᴴMP bounds it.
  Array<double> coarsen_masses(const BlockMatrix<Value>& restriction, const double* masses) const override {
    static constexpr double lumped_over_diagonal = 3;
    const Context& context = tentative_.context();
    const BlockRows<Value> rows = tentative_.rows();
    const Offset* offsets = aggregates_.offsets.data();
    const Index* members = aggregates_.members.data();
    const Index count = aggregates_.count * rows.width;
    Array<double> result = restrict_masses(restriction, masses, 2);
    double* coarse = result.data();
    for_each_team(
        context, "kola::AMG::aggregate_masses", count, lanes(), KOLA_LAMBDA(const Team& team, Index i) {
          double sum = 0;
          for (Offset k = offsets[i / rows.width] + team.lane; k < offsets[i / rows.width + 1]; k += team.size)
            for (int a = 0; a < rows.height; ++a)
              sum += squared_magnitude(rows.row(members[k], a)[i % rows.width]) * masses[members[k] * rows.height + a];
          sum = team.sum(sum);
          if (team.lane == 0) coarse[i] = smaller(sum, lumped_over_diagonal * coarse[i]);
        });
    return result;
  }

  std::size_t bytes() const override {
    return marks_.size() + (modes_.size() + this->coarse_modes.values.size()) * sizeof(Number) + tentative_.bytes() +
           aggregates_.members.size() * sizeof(Index);
  }

  /// The error is zero where smoothing solves exactly, and so must the modes be.
  void clear_isolated_modes(const Array<RealOf<Value>>& weight_array, int count) {
    const RealOf<Value>* weights = weight_array.data();
    Number* modes = modes_.data();
    for_each(
        tentative_.context(), "kola::AMG::clear_isolated_modes", static_cast<Offset>(weight_array.size()),
        KOLA_LAMBDA(Offset row) {
          for (int c = 0; c < count && weights[row] == 0; ++c) modes[static_cast<std::size_t>(row) * count + c] = 0;
        });
  }

 private:
  int lanes() const {
    return lanes_for(0.5 * tentative_.graph.entries * tentative_.height / larger(aggregates_.count, 1));
  }

  void factorize_modes(const BlockPattern& matrix) {
    const Context& context = matrix.context();
    const int count = this->coarse_modes.count;
    tentative_.range = matrix.range;
    tentative_.domain = this->coarse_nodes;
    tentative_.height = matrix.height;
    tentative_.width = count;
    make_injection(tentative_, std::exchange(aggregates_.of_nodes, {}).data(), aggregates_.count);
    this->coarse_modes.values = Array<Number>(context, static_cast<std::size_t>(aggregates_.count) * count * count);
    const Array<Number> work(context, modes_.size());
    for_each_team(context, "kola::AMG::factorize_modes", aggregates_.count, lanes(),
                  AggregateQR<Value>{aggregates_.offsets.data(), aggregates_.members.data(), modes_.data(), work.data(),
                                     tentative_.rows(), this->coarse_modes.values.data()});
  }

  Array<std::uint8_t> marks_;
  Array<Number> modes_;  ///< With those of the ghosts.
  Aggregates aggregates_;
  BlockMatrix<Value> tentative_;
};

}  // namespace

template <class Value>
OwnedTransfer<Value> make_smoothed_aggregation(const BlockMatrix<Value>& matrix, const Diagonal<Value>& diagonal,
                                               const Modes<Wide<Value>>& modes, StrengthRule rule) {
  return std::make_unique<SmoothedAggregation<Value>>(matrix, diagonal, modes, rule);
}

#define KOLA_MAKE(Value)                                                                                     \
  template OwnedTransfer<Value> make_smoothed_aggregation(const BlockMatrix<Value>&, const Diagonal<Value>&, \
                                                          const Modes<Wide<Value>>&, StrengthRule);
KOLA_FOR_EACH_STORED(KOLA_MAKE)
#undef KOLA_MAKE

}  // namespace kola::detail

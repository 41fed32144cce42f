// Gauss-Seidel as it suits a GPU: by colours of nodes within each rank, and Jacobi between ranks.
#include "base/instantiate.hpp"
#include "graph/ordering.hpp"
#include "multigrid/smoothers/smoothing.hpp"
#include "sparse/input/coordinates.hpp"

namespace kola::detail {
namespace {

template <class Value>
class ColouredGaussSeidel final : public Smoothing<Value> {
 public:
  ColouredGaussSeidel(const BlockMatrix<Value>& matrix, Product<Value>& product, int sweeps)
      : Smoothing<Value>(product),
        matrix_(matrix),
        sweeps_(sweeps),
        scales_(matrix.context(), matrix.graph.rows * matrix.height) {
    const std::optional<GraphArrays> symmetrized = symmetrize(matrix.context(), matrix.graph);
    order_ = order_by_colour(matrix.context(), symmetrized ? symmetrized->graph() : matrix.graph);
  }

  void load(const Diagonal<Value>& diagonal, double /*largest*/) override {
    const BlockRows<Value> rows = matrix_.rows();
    const Value* entries = diagonal.entries.data();
    Value* scales = scales_.data();
    for_each(
        matrix_.context(), "kola::AMG::invert_diagonal", static_cast<Offset>(scales_.size()), KOLA_LAMBDA(Index row) {
          const Index node = row / rows.height;
          const Offset inside =
              first_at_least(rows.columns + rows.begin(node), Offset{0}, rows.length(node), rows.rows);
          double outside = 0;
          for (Offset k = inside * rows.width; k < rows.length(node) * rows.width; ++k)
            outside += magnitude(rows.row(node, row % rows.height)[k]);
          scales[row] = lifted_inverse(entries[row], outside / 2);
        });
  }

  FirstStep<Value> first_step(Value* x) const override { return {x, scales_.data(), 0}; }

  void smooth(LevelVectors<Value>& vectors, Guess /*guess*/, Direction direction) override {
    const int colours = order_.schedule.stages();
    for (int sweep = 0; sweep < sweeps_; ++sweep) {
      this->product().update_ghosts(vectors.x);
      for (int i = 0; i < colours; ++i)
        relax_colour(direction == Direction::forward ? i : colours - 1 - i, vectors.x, vectors.b, direction);
    }
  }

  std::size_t bytes() const override {
    return scales_.size() * sizeof(Value) + order_.nodes.size() * 2 * sizeof(Index);
  }

  void relax_colour(int colour, Value* x, const Value* b, Direction direction) const {
    const BlockRows<Value> rows = matrix_.rows();
    const std::vector<Index>& bounds = order_.schedule.bounds();
    const Index* nodes = order_.nodes.data() + bounds[colour];
    const Value* scales = scales_.data();
    for_each_team(
        matrix_.context(), "kola::AMG::gauss_seidel", bounds[colour + 1] - bounds[colour],
        lanes_for(matrix_.mean_length() / 2), KOLA_LAMBDA(const Team& team, Index i) {
          const Index node = nodes[i];
          const int size = rows.height;
          for (int step = 0; step < size; ++step) {
            const int a = direction == Direction::forward ? step : size - 1 - step;
            const Value* values = rows.row(node, a);
            Value sum = 0;
            for (Offset k = team.lane; k < rows.length(node); k += team.size)
              for (int c = 0; c < size; ++c)
                sum += values[k * size + c] * x[rows.columns[rows.begin(node) + k] * size + c];
            sum = team.sum(sum);
            if (team.lane == 0) x[node * size + a] += scales[node * size + a] * (b[node * size + a] - sum);
            team.sync();
          }
        });
  }

 private:
  const BlockMatrix<Value>& matrix_;
  int sweeps_;
  Array<Value> scales_;
  StagedOrder order_;
};

}  // namespace

template <class Value>
std::unique_ptr<Smoothing<Value>> make_gauss_seidel(const BlockMatrix<Value>& matrix, Product<Value>& product,
                                                    int sweeps, bool /*is_hermitian*/) {
  return made_collectively(matrix.ranks(),
                           [&] { return std::make_unique<ColouredGaussSeidel<Value>>(matrix, product, sweeps); });
}

#define KOLA_MAKE(Value) \
  template std::unique_ptr<Smoothing<Value>> make_gauss_seidel(const BlockMatrix<Value>&, Product<Value>&, int, bool);
KOLA_FOR_EACH_STORED(KOLA_MAKE)
#undef KOLA_MAKE

}  // namespace kola::detail

// Gauss-Seidel as it suits a CPU: each thread takes a stretch of nodes in their own order, and between stretches it is
// Jacobi. Without symmetry, as on a coarse level of convection, an error could grow from row to row all along a sweep.
// So there the diagonal is also lifted until it outweighs either triangle of its row.
#include "base/instantiate.hpp"
#include "multigrid/smoothers/gauss_seidel_sweeps.hpp"
#include "multigrid/smoothers/smoothing.hpp"

namespace kola::detail {
namespace {

template <class Value>
class SequentialGaussSeidel final : public Smoothing<Value> {
 public:
  SequentialGaussSeidel(const BlockMatrix<Value>& matrix, Product<Value>& product, int sweeps, bool is_hermitian,
                        int parts, bool all_have_one_part)
      : Smoothing<Value>(product),
        matrix_(matrix),
        sweeps_(sweeps),
        is_hermitian_(is_hermitian),
        parts_(parts),
        all_have_one_part_(all_have_one_part),
        below_(matrix.context(), matrix.graph.rows),
        scales_(matrix.context(), matrix.graph.rows * matrix.height) {}

  void load(const Diagonal<Value>& diagonal, double /*largest*/) override {
    for_each_stretch(matrix_.context(), "kola::AMG::invert_diagonal", matrix_.graph.rows, parts_,
                     [&](int /*part*/, Index first, Index end) {
                       for (Index node = first; node < end; ++node) load_node(diagonal, node, first, end);
                     });
  }

  FirstStep<Value> first_step(Value* x) const override { return {x, scales_.data(), 0}; }

  void smooth(LevelVectors<Value>& vectors, Guess /*guess*/, Direction direction) override {
    for (int sweep = 0; sweep < sweeps_; ++sweep) {
      this->product().update_ghosts(vectors.x);
      if (parts_ > 1)
        copy_bytes(matrix_.context(), vectors.spare, vectors.x, sizeof(Value) * matrix_.all_columns() * matrix_.width);
      with_flag(is_plain(), [&](auto plain) {
        run<decltype(plain)::value>(vectors, [&](const auto& sweeps) {
          direction == Direction::forward ? sweeps.forward() : sweeps.backward();
        });
      });
    }
  }

  void smooth_and_find_residual(LevelVectors<Value>& vectors, Guess guess) override {
    if (guess != Guess::first_step || sweeps_ > 1 || !is_plain())
      return Smoothing<Value>::smooth_and_find_residual(vectors, guess);
    run<true>(vectors, [&](const auto& sweeps) { sweeps.forward_from_zero(vectors.spare); });
    this->product().update_ghosts(vectors.x);
    run<true>(vectors, [&](const auto& sweeps) { sweeps.finish_residual(vectors.spare); });
  }

  std::size_t bytes() const override { return scales_.size() * sizeof(Value) + below_.size() * sizeof(Index); }

 private:
  bool is_plain() const { return matrix_.height == 1 && all_have_one_part_; }

  void load_node(const Diagonal<Value>& diagonal, Index node, Index first, Index end) const {
    const BlockRows<Value> rows = matrix_.rows();
    const Index* columns = rows.columns + rows.begin(node);
    const auto length = static_cast<int>(rows.length(node));
    const auto count_before = [&](Index column) { return first_at_least(columns, 0, length, column); };
    const int inside = length == 0 || columns[0] >= first ? 0 : count_before(first);
    const int below = count_before(node);
    const int beyond = length == 0 || columns[length - 1] < end ? length : count_before(end);
    below_.data()[node] = below;
    for (int a = 0; a < rows.height; ++a) {
      const auto weight = [&](int from, int to) {
        double sum = 0;
        for (int k = from * rows.width; k < to * rows.width; ++k) sum += magnitude(rows.row(node, a)[k]);
        return sum;
      };
      const Value entry = diagonal.entries.data()[node * rows.height + a];
      const double least = is_hermitian_ ? 0 : larger(weight(inside, below), weight(below + 1, beyond));
      const double lift = (weight(0, inside) + weight(beyond, length)) / 2 + larger(least - magnitude(entry), 0.0);
      scales_.data()[node * rows.height + a] = lifted_inverse(entry, lift);
    }
  }

  template <bool plain, class Pass>
  void run(const LevelVectors<Value>& vectors, const Pass& pass) const {
    const Value* old = parts_ > 1 ? vectors.spare : vectors.x;
    for_each_stretch(matrix_.context(), "kola::AMG::gauss_seidel", matrix_.graph.rows, parts_,
                     [&](int /*part*/, Index first, Index end) {
                       pass(GaussSeidelSweeps<Value, plain>{matrix_.rows(), below_.data(), scales_.data(), vectors.b,
                                                            old, vectors.x, first, end});
                     });
  }

  const BlockMatrix<Value>& matrix_;
  int sweeps_;
  bool is_hermitian_;
  int parts_;
  bool all_have_one_part_;  ///< Of all ranks, as they must exchange their ghosts alike.
  Array<Index> below_;
  Array<Value> scales_;
};

}  // namespace

template <class Value>
std::unique_ptr<Smoothing<Value>> make_gauss_seidel(const BlockMatrix<Value>& matrix, Product<Value>& product,
                                                    int sweeps, bool is_hermitian) {
  const int parts = parts_for(matrix.context(), matrix.graph.rows);
  const bool all_have_one_part = join_across(matrix.ranks(), Largest{1.0 * parts}).value == 1;
  return made_collectively(matrix.ranks(), [&] {
    return std::make_unique<SequentialGaussSeidel<Value>>(matrix, product, sweeps, is_hermitian, parts,
                                                          all_have_one_part);
  });
}

#define KOLA_MAKE(Value) \
  template std::unique_ptr<Smoothing<Value>> make_gauss_seidel(const BlockMatrix<Value>&, Product<Value>&, int, bool);
KOLA_FOR_EACH_STORED(KOLA_MAKE)
#undef KOLA_MAKE

}  // namespace kola::detail

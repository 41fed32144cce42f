#include <optional>

#include "base/instantiate.hpp"
#include "cuda/cusparse_factorize.hpp"
#include "cuda/cusparse_solve.hpp"
#include "precondition/incomplete/factors.hpp"
#include "vector/fused_dots.hpp"

namespace kola::detail {
namespace {

template <class Scalar>
class CusparseFactors final : public Factors<Scalar> {
 public:
  using Real = RealOf<Scalar>;

  CusparseFactors(const BlockPattern& pattern, bool hermitian)
      : context_(pattern.context()),
        graph_(context_, pattern.graph),
        hermitian_(hermitian),
        handle_(make_handle(context_)),
        factors_(context_, pattern.graph.entries),
        ends_(context_, pattern.graph.rows),
        middle_(context_, pattern.graph.rows) {}

  First factorize(const BlockMatrix<Scalar>& matrix, const Scalar* diagonal, const DiagonalFacts& facts,
                  double shift) override {
    const DeviceScope device;
    for (auto& solve : solves_) solve.reset();
    sign_ = hermitian_ && facts.first_negative.found() ? -1 : 1;
    copy_shifted(matrix.values.data(), shift);
    First failure = factorize_with_cusparse(context_, handle_.get(), graph_.get(), factors_.data(), hermitian_);
    failure.join(find_failed_pivot(diagonal));
    if (failure.found()) return failure;
    plan(false);
    return {};
  }

  void prepare(bool transposed) override {
    if (transposed && !hermitian_ && !solves_[3]) plan(true);
  }

  void solve(Scalar* z, const Scalar* r, const Dots<Scalar>& dots, Application how) override {
    const DeviceScope device;
    const bool mirrored = how.transposed && hermitian_;  // Mᵀ is the conjugate of M
    const int first = how.transposed && !hermitian_ ? 2 : 0;
    const Real sign = sign_;
    Scalar* ends = ends_.data();
    for_each(
        context_, "kola::Factors::enter", graph_.get().rows,
        KOLA_LAMBDA(Offset i) { ends[i] = sign * (mirrored ? conjugate(r[i]) : r[i]); });
    solves_[first]->run();
    solves_[first + 1]->run();
    const auto result = KOLA_LAMBDA(Offset i)->Scalar { return mirrored ? conjugate(ends[i]) : ends[i]; };
    compute_rows(context_, "kola::Factors::leave", graph_.get().rows, each_row(result), z, dots);
  }

  void copy_shifted(const Scalar* values, double shift) {
    const Graph graph = graph_.get();
    const Real sign = sign_;
    const auto diagonal_factor = static_cast<Real>(sign * (1 + shift));
    Scalar* factors = factors_.data();
    for_each_entry(
        context_, "kola::Factors::copy", graph, KOLA_LAMBDA(Index row, Offset k) {
          factors[k] = (graph.columns[k] == row ? diagonal_factor : sign) * values[k];
        });
  }

  /// cuSPARSE reports exact zeros only. This applies the rule of Kola's own factorisation.
  First find_failed_pivot(const Scalar* diagonal) {
    const Graph graph = graph_.get();
    const Scalar* factors = factors_.data();
    const bool hermitian = hermitian_;
    return reduce_to_host<First>(
        context_, "kola::Factors::check_pivots", graph.rows, KOLA_LAMBDA(Offset row, First & failure) {
          const Scalar stored = factors[graph.find(row, row)];
          const double size = hermitian ? real_part(stored) * magnitude(stored) : magnitude(stored);
          if (!(is_finite(size) && size > pivot_tolerance<Scalar> * magnitude(diagonal[row]))) failure.add(row);
        });
  }

 private:
  void plan(bool transposed) {
    const DeviceScope device;
    const int first = transposed ? 2 : 0;
    const auto [there, back] = triangles_of<Scalar>(hermitian_, transposed);
    solves_[first].emplace(context_, handle_.get(), graph_.get(), factors_.data(), there, ends_.data(), middle_.data());
    solves_[first + 1].emplace(context_, handle_.get(), graph_.get(), factors_.data(), back, middle_.data(),
                               ends_.data());
  }

  Context context_;
  AlignedGraph graph_;
  bool hermitian_;
  SparseHandle handle_;
  Array<Scalar> factors_, ends_, middle_;
  Real sign_ = 1;
  std::optional<TriangularSolve<Scalar>> solves_[4];  ///< Two for M, then two for Mᵀ.
};

}  // namespace

template <class Scalar>
std::unique_ptr<Factors<Scalar>> make_cusparse_factors(const BlockPattern& pattern, bool hermitian) {
  return std::make_unique<CusparseFactors<Scalar>>(pattern, hermitian);
}

#define KOLA_MAKE(Scalar) template std::unique_ptr<Factors<Scalar>> make_cusparse_factors(const BlockPattern&, bool);
KOLA_FOR_EACH_SCALAR(KOLA_MAKE)
#undef KOLA_MAKE

}  // namespace kola::detail

// Eigen's supernodal LU, for builds that have no faster library.
#include <Eigen/SparseLU>
#include <complex>

#include "base/abandonable.hpp"
#include "base/host_memory.hpp"
#include "direct/on_first_rank.hpp"

namespace kola::detail {
namespace {

/// Whatever rows the pivoting picks, L and U each fit into the Cholesky factor of AᵀA (George and Ng, SISC 6, 1985).
/// This counts that factor by the subtrees of its rows in the column elimination tree, and stops at `most_entries`.
template <class Matrix>
FactorSize bound_factors(const Matrix& A, const Eigen::VectorXi& places, double most_entries) {
  const auto size = static_cast<Index>(A.cols());
  std::vector<Index> order(size), first_column(size, -1), parents(size, -1), last_visit(size, -1), counts(size, 1);
  for (Index column = 0; column < size; ++column) order[places[column]] = column;
  FactorSize bound{2.0 * size, 0};
  for (Index k = 0; k < size && bound.entries <= most_entries; ++k) {
    last_visit[k] = k;
    for (typename Matrix::InnerIterator entry(A, order[k]); entry; ++entry) {
      if (first_column[entry.row()] < 0) first_column[entry.row()] = k;
      for (Index j = first_column[entry.row()]; last_visit[j] != k; j = parents[j]) {
        last_visit[j] = k;
        if (parents[j] < 0) parents[j] = k;
        bound.entries += 2;
        bound.operations += 4.0 * counts[j]++;
      }
    }
  }
  return bound;
}

template <class Value>
class EigenLU final : public HostSolver<Value>, public std::enable_shared_from_this<EigenLU<Value>> {
 public:
  bool factorize(HostEntries<Value> entries) override {
    load(entries);
    entries = {};
    run_abandonable([self = this->shared_from_this()] { self->compute(); });
    return lu_.info() == Eigen::Success;
  }

  void solve(std::vector<Value>& b) override {
    for (std::size_t k = 0; k < b.size(); ++k) b[k] *= row_scales_[k % row_scales_.size()];
    using Columns = Eigen::Matrix<Value, Eigen::Dynamic, Eigen::Dynamic>;
    Eigen::Map<Columns> in_place(b.data(), matrix_.rows(), static_cast<Eigen::Index>(b.size() / row_scales_.size()));
    in_place = lu_.solve(Columns(in_place));
  }

  FactorSize size() const override { return size_; }

 private:
  /// Pivots are chosen by size, which means little until all rows have the same.
  void load(const HostEntries<Value>& entries) {
    row_scales_.assign(entries.size, 0);
    for (std::size_t k = 0; k < entries.values.size(); ++k)
      row_scales_[entries.rows[k]] = std::max(row_scales_[entries.rows[k]], std::abs(entries.values[k]));
    for (double& scale : row_scales_) scale = scale > 0 ? std::ldexp(1.0, -std::max(std::ilogb(scale), -1022)) : 1;
    std::vector<Eigen::Triplet<Value>> scaled;
    scaled.reserve(entries.values.size());
    for (std::size_t k = 0; k < entries.values.size(); ++k)
      scaled.emplace_back(entries.rows[k], entries.columns[k], entries.values[k] * row_scales_[entries.rows[k]]);
    matrix_.resize(entries.size, entries.size);
    matrix_.setFromTriplets(scaled.begin(), scaled.end());
  }

  void compute() {
    if (size_.entries == 0) analyze();
    lu_.factorize(matrix_);
  }

  /// Eigen does not survive a failed allocation. It reserves 20 times the matrix for each factor, and copies one that
  /// outgrows its room into one half as large again.
  void analyze() {
    constexpr double entry_bytes = sizeof(Value) + sizeof(int);
    constexpr double reserved = 40;
    constexpr double growth = 1.75;
    lu_.analyzePattern(matrix_);
    const double countable = 10 * std::min(physical_memory_left(), address_space_left()) / entry_bytes;
    const FactorSize bound = bound_factors(matrix_, lu_.colsPermutation().indices(), countable);
    require_host_memory(entry_bytes * (reserved * static_cast<double>(matrix_.nonZeros()) + growth * bound.entries));
    size_ = bound;
  }

  std::vector<double> row_scales_;
  Eigen::SparseMatrix<Value> matrix_;
  Eigen::SparseLU<Eigen::SparseMatrix<Value>> lu_;
  FactorSize size_;
};

}  // namespace

template <class Value>
std::shared_ptr<HostSolver<Value>> make_eigen_lu(const Communicator& ranks) {
  return std::make_shared<OnFirstRank<Value>>(ranks, [] { return std::make_shared<EigenLU<Value>>(); });
}

template std::shared_ptr<HostSolver<double>> make_eigen_lu(const Communicator&);
template std::shared_ptr<HostSolver<std::complex<double>>> make_eigen_lu(const Communicator&);

}  // namespace kola::detail

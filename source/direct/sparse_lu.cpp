#include "direct/sparse_lu.hpp"

#include <Eigen/SparseLU>
#include <complex>
#include <future>
#include <kola/base/error.hpp>
#include <thread>

#include "base/deadline.hpp"

namespace kola::detail {

template <class Value>
struct SparseLU<Value>::Factors {
  /// Eigen cannot be interrupted. So under a time limit it runs on a thread of its own, which may be left to finish.
  static std::shared_ptr<Factors> of(const Eigen::SparseMatrix<Value>& matrix) {
    auto factors = std::make_shared<Factors>();
    const std::optional<double> seconds = SetupDeadline::current().seconds_left();
    if (!seconds) {
      factors->lu.compute(matrix);
      return factors;
    }
    SetupDeadline::require_time_left();
    std::packaged_task<void()> task([factors, matrix] { factors->lu.compute(matrix); });
    std::future<void> done = task.get_future();
    std::thread(std::move(task)).detach();
    while (done.wait_for(std::chrono::milliseconds(10)) == std::future_status::timeout)
      SetupDeadline::require_time_left();
    done.get();
    return factors;
  }

  Eigen::SparseLU<Eigen::SparseMatrix<Value>> lu;
};

template <class Value>
SparseLU<Value>::SparseLU(Index size, const std::vector<Triplet<Value>>& entries) : row_scales_(size) {
  if (size == 0) return;
  // Pivots are chosen by size, which means little until all rows have the same.
  for (const auto& entry : entries) row_scales_[entry.row] = std::max(row_scales_[entry.row], std::abs(entry.value));
  for (double& scale : row_scales_) scale = scale > 0 ? std::ldexp(1.0, -std::max(std::ilogb(scale), -1022)) : 1;
  std::vector<Eigen::Triplet<Value>> scaled;
  scaled.reserve(entries.size() + size);
  for (const auto& [row, column, value] : entries) scaled.emplace_back(row, column, value * row_scales_[row]);
  for (Index row = 0; row < size; ++row) scaled.emplace_back(row, row, 0);
  Eigen::SparseMatrix<Value> matrix(size, size);
  matrix.setFromTriplets(scaled.begin(), scaled.end());

  factors_ = Factors::of(matrix);
  if (factors_->lu.info() == Eigen::Success) return;
  constexpr double perturbation = 1e-9;
  is_perturbed_ = true;
  matrix.diagonal().array() += perturbation;
  factors_.reset();
  factors_ = Factors::of(matrix);
  if (factors_->lu.info() != Eigen::Success)
    throw SetupError("the direct solve found no factors: the matrix is singular, or the host is out of memory.");
}

template <class Value>
SparseLU<Value>::~SparseLU() = default;

template <class Value>
void SparseLU<Value>::solve(std::vector<Value>& b) const {
  if (b.empty()) return;
  for (std::size_t row = 0; row < b.size(); ++row) b[row] *= row_scales_[row];
  using Column = Eigen::Matrix<Value, Eigen::Dynamic, 1>;
  Eigen::Map<Column> in_place(b.data(), static_cast<Eigen::Index>(b.size()));
  in_place = factors_->lu.solve(Column(in_place));
}

template class SparseLU<double>;
template class SparseLU<std::complex<double>>;

}  // namespace kola::detail

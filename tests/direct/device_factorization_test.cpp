// These run on cuDSS where there is one, and always on a dense model of static pivoting.
#include "direct/factorization.hpp"
#include "support/dense_oracles.hpp"
#include "support/meshes.hpp"
#include "support/on_device.hpp"

namespace kola::test {
namespace {

using detail::FactorForm;

/// Eliminates in the given order, and pivots only for `matched_lu`.
template <class Value>
class DenseStaticPivoting final : public detail::DeviceSolver {
 public:
  DenseStaticPivoting(const Context& context, const detail::DeviceEntries& entries)
      : context_(context), entries_(entries), size_(entries.graph.rows) {}

  bool factorize() override {
    const detail::HostGraph graph = to_host(context_, entries_.graph);
    const Numbers values = fetch(entries_.values, graph.columns.size());
    matrix_ = {size_, size_, {}};
    for (int row = 0; row < size_; ++row)
      for (Offset k = graph.offsets[row]; k < graph.offsets[row + 1]; ++k)
        matrix_.entries.push_back({row, graph.columns[k], values[k]});
    if (entries_.form == FactorForm::cholesky) return is_hermitian_definite(matrix_, 1e-14);
    if (entries_.form == FactorForm::matched_lu) return true;
    order_ = detail::download(context_, entries_.order->rows.data(), size_);
    return true;
  }

  void solve(void* x, const void* b, int columns) override {
    for (int c = 0; c < columns; ++c) {
      const Numbers load = fetch(static_cast<const Value*>(b) + c * size_, size_);
      const auto answer = scalars<Value>(order_.empty() ? solve_densely(matrix_, load).x : eliminate(load));
      detail::copy_bytes(context_, static_cast<Value*>(x) + c * size_, answer.data(), size_ * sizeof(Value));
      context_.fence();
    }
  }

  detail::FactorSize size() const override { return {}; }

 private:
  Numbers fetch(const void* items, std::size_t count) const {
    return numbers(detail::download(context_, static_cast<const Value*>(items), count));
  }

  /// Gauss-Jordan elimination.
  Numbers eliminate(Numbers b) const {
    Numbers A = dense_values(matrix_);
    for (const int pivot : order_) {
      Number& diagonal = A[pivot * size_ + pivot];
      if (std::abs(diagonal) < 1e-10) diagonal = 1e-10;
      for (int row = 0; row < size_; ++row) {
        const Number factor = row != pivot ? A[row * size_ + pivot] / diagonal : 0;
        for (int column = 0; column < size_; ++column) A[row * size_ + column] -= factor * A[pivot * size_ + column];
        b[row] -= factor * b[pivot];
      }
    }
    for (int row = 0; row < size_; ++row) b[row] /= A[row * size_ + row];
    return b;
  }

  Context context_;
  detail::DeviceEntries entries_;
  int size_;
  HostMatrix matrix_{};
  std::vector<Index> order_;
};

template <class Scalar>
class DeviceFactors {
 public:
  DeviceFactors(const HostMatrix& A, bool uses_cudss) : matrix(device_matrix<Scalar>(A)) {
    factors_ = detail::make_device_factorization<Scalar>(
        matrix.context(), [this, uses_cudss](const Context& context, const detail::DeviceEntries& entries) {
          forms.push_back(entries.form);
          if (uses_cudss) return detail::make_cudss(context, entries);
          return std::unique_ptr<detail::DeviceSolver>(
              std::make_unique<DenseStaticPivoting<detail::Wide<Scalar>>>(context, entries));
        });
  }

  /// Whether the factors of the matrix's values, which are A's, solve for a load in its range.
  testing::AssertionResult invert(const HostMatrix& A) {
    if (!factors_->factorize(*matrix.storage())) return testing::AssertionFailure() << "no factors";
    const Numbers b = multiply(A, integers(A.m, field_of<Scalar>));
    Vector<Scalar> x(A.m);
    factors_->solve(x.data(), device_vector<Scalar>(b).data(), 1);
    return is_near(multiply(A, numbers(x)), b, 1e-4);
  }

  SparseMatrix<Scalar> matrix;
  std::vector<FactorForm> forms;  ///< All that were tried.

 private:
  std::unique_ptr<detail::Factorization<Scalar>> factors_;
};

std::vector<bool> device_solvers() { return detail::has_cudss() ? std::vector{false, true} : std::vector{false}; }

template <class Scalar>
void expect_forms(const HostMatrix& A, const std::vector<FactorForm>& forms) {
  for (const bool uses_cudss : device_solvers()) {
    DeviceFactors<Scalar> factors(A, uses_cudss);
    EXPECT_TRUE(factors.invert(A)) << "with cuDSS: " << uses_cudss;
    EXPECT_EQ(factors.forms, forms) << "with cuDSS: " << uses_cudss;
  }
}

template <class Scalar>
class DeviceFactorizations : public testing::Test {};
TYPED_TEST_SUITE(DeviceFactorizations, Scalars);

TYPED_TEST(DeviceFactorizations, TakeTheCheapestFormThatWorks) {
  const HostMatrix positive = definite(laplacian(10), field_of<TypeParam>);
  expect_forms<TypeParam>(positive, {FactorForm::cholesky});
  expect_forms<TypeParam>(scaled(positive, -1), {FactorForm::hermitian_ldl});
  expect_forms<TypeParam>(tridiagonal(100, -1, 1.375, -1), {FactorForm::cholesky, FactorForm::hermitian_ldl});
  expect_forms<TypeParam>(dominant(scattered(100, 100, 4), field_of<TypeParam>), {FactorForm::lu});
  if (is_complex<TypeParam>) expect_forms<TypeParam>(scaled(laplacian(10), {1, 1}), {FactorForm::symmetric_ldl});
}

TEST(DeviceFactorization, NeedsNoMatchingForASaddlePointOrASingularMatrix) {
  expect_forms<double>(without_zeros(from_gallery("stokes:2").A), {FactorForm::hermitian_ldl});
  expect_forms<double>(scaled(insulated_laplacian(9), -1), {FactorForm::hermitian_ldl});
}

TEST(DeviceFactorization, MatchesRowsWhereRefinementFails) {
  HostMatrix A = dominant(scattered(200, 200, 3));
  for (Entry& entry : A.entries) entry.row = (7 * entry.row + 50) % A.m;
  expect_forms<double>(A, {FactorForm::lu, FactorForm::matched_lu});
}

TEST(DeviceFactorization, AnalysesAgainOnlyIfTheSymmetryChanges) {
  for (const bool uses_cudss : device_solvers()) {
    DeviceFactors<double> factors(laplacian(10), uses_cudss);
    for (const HostMatrix& A : {laplacian(10), scaled(laplacian(10), 1e9), convection(10), scaled(convection(10), 3)}) {
      factors.matrix.update_values(values_of(A));
      EXPECT_TRUE(factors.invert(A));
    }
    EXPECT_EQ(factors.forms, (std::vector{FactorForm::cholesky, FactorForm::lu}));
  }
}

}  // namespace
}  // namespace kola::test

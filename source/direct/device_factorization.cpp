// Static pivoting needs an equilibrated matrix, and may still give poor factors. So a trial solve checks them, and a
// sturdier form replaces those that iterative refinement cannot mend.
#include "base/deadline.hpp"
#include "base/instantiate.hpp"
#include "direct/factorization.hpp"
#include "operator/equilibration.hpp"

namespace kola::detail {
namespace {

/// The same pattern, with an entry for each place on the diagonal.
GraphArrays with_whole_diagonal(const Context& context, const Graph& graph) {
  GraphArrays result{{context, static_cast<std::size_t>(graph.rows) + 1}, {}};
  Offset* offsets = result.offsets.data();
  for_each(
      context, "kola::Direct::count_entries", graph.rows,
      KOLA_LAMBDA(Index row) { offsets[row] = graph.length(row) + (graph.find(row, row) < 0 ? 1 : 0); });
  result.columns = Array<Index>(context, counts_to_offsets(context, offsets, graph.rows));
  Index* columns = result.columns.data();
  for_each_entry(
      context, "kola::Direct::list_entries", result.graph(), KOLA_LAMBDA(Index row, Offset k) {
        const Offset old = graph.begin(row) + k - offsets[row];
        const bool has_new_entry = offsets[row + 1] - offsets[row] > graph.length(row);
        const Offset gap = has_new_entry ? graph.first_from(row, row) : graph.end(row);
        columns[k] = old == gap ? row : graph.columns[old > gap ? old - 1 : old];
      });
  return result;
}

template <class Scalar>
void copy_scaled(const BlockMatrix<Wide<Scalar>>& scaled, const BlockRows<Scalar>& from, Scales scales) {
  const BlockRows<Wide<Scalar>> to = scaled.rows();
  for_each_team(
      scaled.context(), "kola::Direct::scale_entries", to.rows, scaled.lanes(),
      KOLA_LAMBDA(const Team& team, Index row) {
        for (Offset k = to.begin(row) + team.lane; k < to.end(row); k += team.size) {
          const Index column = to.columns[k];
          const Offset old =
              to.length(row) == from.length(row) ? from.begin(row) + k - to.begin(row) : from.find(row, column);
          to.values[k] = old < 0 ? 0 : widen(from.values[old]) * scales.rows[row] * scales.columns[column];
        }
      });
}

/// From `width` interleaved vectors to one after another, or back.
template <class To, class From>
void copy_scaled(const Context& context, To* to, const From* from, const Array<double>& scale_array, int width,
                 bool interleaves) {
  const double* scales = scale_array.data();
  const std::size_t rows = scale_array.size();
  for_each(
      context, "kola::Direct::scale_vector", static_cast<Offset>(rows), KOLA_LAMBDA(Offset row) {
        for (std::size_t c = 0, k = static_cast<std::size_t>(row) * width; c < static_cast<std::size_t>(width);
             ++c, ++k)
          to[interleaves ? k : c * rows + row] = To(widen(from[interleaves ? c * rows + row : k]) * scales[row]);
      });
}

/// r −= A x, and then ‖r‖. Waits for the context.
template <class Value>
double subtract_product(Value* r, const BlockMatrix<Value>& matrix, const Value* x) {
  const BlockRows<Value> A = matrix.rows();
  const auto subtract = KOLA_LAMBDA(Index row, Norm & norm) {
    A.for_each_entry(row, [&](const Value& value, Index column) { r[row] -= value * x[column]; });
    norm.add(r[row]);
  };
  return reduce_to_host<Norm>(matrix.context(), "kola::Direct::update_residual", A.rows, subtract).value();
}

/// Whether a few steps of refinement solve for a load in the matrix's range, so that a singular one passes too.
template <class Value>
bool refinement_converges(const BlockMatrix<Value>& matrix, DeviceSolver& solver, Value* x, Value* r) {
  constexpr int most_steps = 3;
  constexpr double wanted_gain = 1e-9;
  for_each(
      matrix.context(), "kola::Direct::start_trial", matrix.graph.rows, KOLA_LAMBDA(Index row) {
        x[row] = uniform(row) - 0.5;
        r[row] = 0;
      });
  const double load = subtract_product(r, matrix, x);
  for (int step = 0; step < most_steps; ++step) {
    solver.solve(x, r, 1);
    if (subtract_product(r, matrix, x) <= wanted_gain * load) return true;
  }
  return false;
}

template <class Scalar>
FactorForm cheapest_form(Matrix<Scalar>& matrix) {
  Inspection<Scalar>& inspection = matrix.inspection();
  if (inspection.asymmetric_entry().found())
    return inspection.equals_its_transpose() ? FactorForm::symmetric_ldl : FactorForm::lu;
  const bool has_positive_diagonal = inspection.diagonal_facts().signs[0] == matrix.range().size();
  return has_positive_diagonal ? FactorForm::cholesky : FactorForm::hermitian_ldl;
}

FactorForm sturdier_than(FactorForm form) {
  return form == FactorForm::cholesky ? FactorForm::hermitian_ldl : FactorForm::matched_lu;
}

template <class Scalar>
class DeviceFactorization final : public Factorization<Scalar> {
 public:
  DeviceFactorization(const Context& context, MakeDeviceSolver make_solver)
      : make_solver_(std::move(make_solver)), scaled_(context) {}

  bool factorize(Matrix<Scalar>& matrix) override {
    if (!solver_) allocate(matrix);
    const FactorForm cheapest = cheapest_form(matrix);
    const bool keeps_form = std::exchange(cheapest_, cheapest) == cheapest && solver_;
    load(matrix);
    if (!keeps_form) analyze(matrix, cheapest);
    while (!has_good_factors()) {
      if (form_ == FactorForm::matched_lu) return false;
      analyze(matrix, sturdier_than(form_));
    }
    return true;
  }

  void solve(Scalar* x, const Scalar* b, int width) override {
    const std::size_t size = static_cast<std::size_t>(scaled_.graph.rows) * width;
    const Array<Value> load = width > 1 ? Array<Value>(scaled_.context(), size) : b_.share();
    const Array<Value> answer = width > 1 ? Array<Value>(scaled_.context(), size) : x_.share();
    copy_scaled(scaled_.context(), load.data(), b, equilibration_.rows, width, /*interleaves=*/false);
    solver_->solve(answer.data(), load.data(), width);
    copy_scaled(scaled_.context(), x, answer.data(), equilibration_.columns, width, /*interleaves=*/true);
  }

  FactorSize size() const override { return solver_->size(); }

  void add_notes(std::vector<std::string>& notes) const override {
    if (form_ == FactorForm::matched_lu)
      notes.emplace_back("The direct solve had to match rows to find large pivots, which takes much longer.");
  }

 private:
  using Value = Wide<Scalar>;

  void allocate(const Matrix<Scalar>& matrix) {
    scaled_.set_rows(with_whole_diagonal(scaled_.context(), matrix.rows().graph));
    scaled_.allocate_entries();
    x_ = Array<Value>(scaled_.context(), scaled_.graph.rows);
    b_ = Array<Value>(scaled_.context(), scaled_.graph.rows);
  }

  void load(Matrix<Scalar>& matrix) {
    equilibration_ = equilibrate(matrix);
    if (cheapest_ != FactorForm::lu) equilibration_.columns = equilibration_.rows.share();
    copy_scaled(scaled_, matrix.rows().rows(), equilibration_.scales());
  }

  void analyze(Matrix<Scalar>& matrix, FactorForm form) {
    solver_.reset();
    form_ = form;
    const Dissection* order = form != FactorForm::matched_lu ? &matrix.dissection() : nullptr;
    SetupDeadline::require_time_left();
    solver_ = make_solver_(scaled_.context(), {scaled_.graph, scaled_.values.data(), is_complex<Scalar>, form, order});
  }

  bool has_good_factors() {
    SetupDeadline::require_time_left();
    if (!solver_->factorize()) return false;
    return form_ == FactorForm::cholesky || refinement_converges(scaled_, *solver_, x_.data(), b_.data());
  }

  MakeDeviceSolver make_solver_;
  Equilibration equilibration_;
  BlockMatrix<Value> scaled_;
  Array<Value> x_, b_;
  FactorForm cheapest_ = FactorForm::lu;  ///< That the last values allowed. While it stays, so does the form.
  FactorForm form_ = FactorForm::lu;
  std::unique_ptr<DeviceSolver> solver_;
};

}  // namespace

template <class Scalar>
std::unique_ptr<Factorization<Scalar>> make_device_factorization(const Context& context, MakeDeviceSolver make_solver) {
  return std::make_unique<DeviceFactorization<Scalar>>(context, std::move(make_solver));
}

#define KOLA_MAKE(Scalar) \
  template std::unique_ptr<Factorization<Scalar>> make_device_factorization(const Context&, MakeDeviceSolver);
KOLA_FOR_EACH_SCALAR(KOLA_MAKE)
#undef KOLA_MAKE

}  // namespace kola::detail

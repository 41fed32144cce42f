// A solver for MFEM's own matrices and vectors. Link kola::c: this needs neither Kokkos nor nvcc, so an MFEM that was
// built for the CPU can solve on a GPU.
#pragma once

#include <algorithm>
#include <kola/interop/binding.hpp>
#include <kola/interop/mfem_edges.hpp>
#include <map>
#include <memory>

#ifdef MFEM_USE_MPI
#include <kola/interop/binding_ranks.hpp>
#endif

namespace kola {

/// Takes the place of an MFEM solver and its preconditioner, for a SparseMatrix or a HypreParMatrix. Bad input fails an
/// MFEM_VERIFY, with Kola's reason. Its norms are those of the true residual.
class MfemSolver : public mfem::IterativeSolver {
 public:
  /// The `space` gives multigrid the components and positions of the unknowns, or the auxiliary spaces of edges and
  /// faces. It must outlive each SetOperator.
  explicit MfemSolver(const mfem::FiniteElementSpace* space = nullptr) : space_(space) {
    rel_tol = -1;  // Kola's own default, until SetRelTol
    max_iter = 10000;
    print_options.Warnings().Errors();
  }

  explicit MfemSolver(const mfem::Operator& A, const mfem::FiniteElementSpace* space = nullptr) : MfemSolver(space) {
    MfemSolver::SetOperator(A);
  }

  /// Sets one of Kola's options, as in ("preconditioner", "amg").
  MfemSolver& Set(const std::string& key, const std::string& value) {
    if (solver_ != nullptr) check(kola_solver_set(solver_, key.c_str(), value.c_str()));
    options_[key] = value;
    return *this;
  }

  /// Makes each block of rows a field, as for a matrix from HypreParMatrixFromBlocks. The space is then that of the
  /// first block. It precedes SetOperator, which takes a BlockMatrix's own offsets.
  MfemSolver& SetBlockOffsets(const mfem::Array<int>& offsets) {
    offsets_.assign(offsets.begin(), offsets.end());
    solver_.reset();
    return *this;
  }

  /// Copies the matrix. If its pattern is that of the last one, the preconditioner is kept, refreshed or rebuilt as
  /// the option `upkeep` says.
  void SetOperator(const mfem::Operator& A) override {
    using detail::binding::array;
    detail::from_mfem::Rows rows = read(A);
    oper = &A;
    height = A.Height();
    width = A.Width();
    if (on_all_ranks(solver_ != nullptr && rows.offsets == pattern_.offsets && rows.columns == pattern_.columns))
      return check(kola_matrix_update_values(matrix_, array(rows.values)));

    solver_.reset();
    matrix_ = copy_of(rows);
    give_hints();
    detail::binding::Solver solver;
    check(kola_solver_create(solver.reset(), matrix_));
    check(kola_solver_set(solver, "split.blocks", split_blocks_.c_str()));
    for (const auto& [key, value] : options_) check(kola_solver_set(solver, key.c_str(), value.c_str()));
    solver_ = std::move(solver);
    rows.values = std::vector<mfem::real_t>();
    pattern_ = std::move(rows);
  }

  /// Kola makes its own, so this one is never set up or applied.
  void SetPreconditioner(mfem::Solver& /*unused*/) override {}

  void Mult(const mfem::Vector& b, mfem::Vector& x) const override { solve(kola_solver_solve, b, x); }
  void MultTranspose(const mfem::Vector& b, mfem::Vector& x) const override {
    solve(kola_solver_solve_transposed, b, x);
  }

  /// Of the last solve, whether it converged or not. Its `text` says what Kola chose, and what to try after a failure.
  kola_report GetReport() const {
    kola_report report{};
    check(kola_solver_report(solver_, &report, sizeof report));
    return report;
  }

 private:
  static void check(kola_status status) {
    MFEM_VERIFY(status == KOLA_SUCCESS || status == KOLA_NOT_CONVERGED, kola_last_error());
  }

  detail::from_mfem::Rows read(const mfem::Operator& A) {
#ifdef MFEM_USE_MPI
    if (const auto* shared = dynamic_cast<const mfem::HypreParMatrix*>(&A)) {
      communicator_ = shared->GetComm();
      check(ranks_.open(communicator_));
      return detail::from_mfem::Rows(*shared);
    }
    communicator_ = MPI_COMM_NULL;
#endif
    if (const auto* blocks = dynamic_cast<const mfem::BlockMatrix*>(&A)) {
      offsets_.assign(blocks->RowOffsets().begin(), blocks->RowOffsets().end());
      return read(*std::unique_ptr<mfem::SparseMatrix>(blocks->CreateMonolithic()));
    }
    const auto* own = dynamic_cast<const mfem::SparseMatrix*>(&A);
    MFEM_VERIFY(own != nullptr, "Kola needs a SparseMatrix or a HypreParMatrix, as the assembly level LEGACY makes.");
    check(detail::binding::start_once(KOLA_DEFAULT_DEVICE));
    if (alone_ == nullptr) check(kola_context_create(alone_.reset(), nullptr));
    return detail::from_mfem::Rows(*own);
  }

  detail::binding::Matrix copy_of(const detail::from_mfem::Rows& rows) const {
    using detail::binding::array;
    detail::binding::Matrix matrix;
    check(kola_matrix_create_csr(matrix.reset(), context(), static_cast<std::int64_t>(rows.offsets.size()) - 1,
                                 rows.width, array(rows.offsets), array(rows.columns), array(rows.values), 0));
    return matrix;
  }

  void give_auxiliary_spaces() {
    using namespace detail::from_mfem;
    const int dimension = space_->GetMesh()->Dimension();
    const int order = space_->FEColl()->GetOrder();
    const mfem::H1_FECollection nodal(order, dimension);
    const auto vectors = space_like(*space_, nodal, dimension);
    const auto to_own = copy_of(interpolation<mfem::IdentityInterpolator>(*vectors, *space_));
    if (has_edges(*space_)) {
      const auto gradient = copy_of(interpolation<mfem::GradientInterpolator>(*space_like(*space_, nodal), *space_));
      return check(kola_matrix_set_edge_interpolation(matrix_, gradient, dimension, to_own));
    }
    const mfem::ND_FECollection nedelec(order, dimension);
    const auto edges = space_like(*space_, nedelec);
    const auto curl = copy_of(interpolation<mfem::CurlInterpolator>(*edges, *space_));
    const auto to_edges = copy_of(interpolation<mfem::IdentityInterpolator>(*vectors, *edges));
    check(kola_matrix_set_face_interpolation(matrix_, curl, to_own, to_edges));
  }

  /// The components of the first block's space are fields of their own.
  void give_blocks() {
    using detail::binding::array;
    using namespace detail::from_mfem;
    MFEM_VERIFY(offsets_.front() == 0 && offsets_.back() == height && std::is_sorted(offsets_.begin(), offsets_.end()),
                "The block offsets must rise from 0 to the height of the matrix.");
    const bool has_space =
        space_ != nullptr && has_points(*space_) && on_all_ranks(space_->GetTrueVSize() == offsets_[1]);
    std::vector<std::int32_t> fields = has_space ? components_of(*space_) : std::vector<std::int32_t>(offsets_[1]);
    int field = 1;
    split_blocks_ = "0";
    for (; has_space && field < space_->GetVDim(); ++field) split_blocks_ += "+" + std::to_string(field);
    for (std::size_t block = 2; block < offsets_.size(); ++block, ++field) {
      fields.resize(offsets_[block], field);
      split_blocks_ += "," + std::to_string(field);
    }
    check(kola_matrix_set_fields(matrix_, array(fields)));
    if (!has_space) return;
    const int dimension = space_->GetMesh()->SpaceDimension();
    std::vector<double> points = points_of(*space_);
    points.resize(static_cast<std::size_t>(height) * dimension);
    check(kola_matrix_set_coordinates(matrix_, dimension, array(points)));
  }

  void give_hints() {
    using detail::binding::array;
    using namespace detail::from_mfem;
    if (offsets_.size() > 1) return give_blocks();
    if (space_ == nullptr || !(has_points(*space_) || has_edges(*space_) || has_faces(*space_))) return;
    if (!on_all_ranks(space_->GetTrueVSize() == height)) {
      if (print_options.warnings && speaks())
        mfem::out << "Kola: the matrix has other unknowns than the space, which therefore gives no hints.\n";
      return;
    }
    if (!has_points(*space_)) return give_auxiliary_spaces();
    if (space_->GetVDim() > 1) check(kola_matrix_set_fields(matrix_, array(components_of(*space_))));
    check(kola_matrix_set_coordinates(matrix_, space_->GetMesh()->SpaceDimension(), array(points_of(*space_))));
  }

  void solve(kola_status (*function)(kola_solver*, kola_array, kola_array), const mfem::Vector& b,
             mfem::Vector& x) const {
    using detail::binding::array;
    MFEM_VERIFY(solver_ != nullptr, "Kola's solver has no matrix yet. Call SetOperator first.");
    set_unless_given("rtol", rel_tol < 0 ? "auto" : detail::binding::text_of(rel_tol));
    set_unless_given("atol", detail::binding::text_of(abs_tol));
    set_unless_given("max_iterations", std::to_string(max_iter));
    if (!iterative_mode) x = 0.0;
    check(function(solver_, array(x.HostReadWrite(), x.Size()), array(b.HostRead(), b.Size())));

    const kola_report report = GetReport();
    converged = report.verdict == KOLA_CONVERGED;
    final_iter = report.iterations;
    final_norm = report.residual;
    initial_norm = report.relative_residual > 0
                       ? report.residual * report.initial_relative_residual / report.relative_residual
                       : -1;
    const bool wants_summary = print_options.summary || print_options.first_and_last || print_options.iterations;
    if ((wants_summary || (print_options.warnings && !converged)) && speaks())
      mfem::out << "Kola: " << report.text << '\n';
  }

  void set_unless_given(const char* key, const std::string& value) const {
    if (options_.count(key) == 0) check(kola_solver_set(solver_, key, value.c_str()));
  }

#ifdef MFEM_USE_MPI
  kola_context* context() const { return communicator_ != MPI_COMM_NULL ? ranks_.context() : alone_; }

  bool on_all_ranks(bool condition) const {
    int holds = condition ? 1 : 0;
    if (communicator_ != MPI_COMM_NULL) MPI_Allreduce(MPI_IN_PLACE, &holds, 1, MPI_INT, MPI_MIN, communicator_);
    return holds != 0;
  }

  bool speaks() const {
    int rank = 0;
    if (communicator_ != MPI_COMM_NULL) MPI_Comm_rank(communicator_, &rank);
    return rank == 0;
  }

  MPI_Comm communicator_ = MPI_COMM_NULL;  ///< Of the matrix, if that is a HypreParMatrix.
  detail::binding::Ranks ranks_;
#else
  kola_context* context() const { return alone_; }
  static bool on_all_ranks(bool condition) { return condition; }
  static bool speaks() { return true; }
#endif

  const mfem::FiniteElementSpace* space_;
  std::vector<int> offsets_;
  std::string split_blocks_ = "auto";  ///< The fields of each of those blocks.
  std::map<std::string, std::string> options_;
  detail::from_mfem::Rows pattern_;
  detail::binding::Context alone_;
  detail::binding::Matrix matrix_;
  detail::binding::Solver solver_;
};

}  // namespace kola

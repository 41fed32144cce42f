// The calls whose arrays hold several vectors: load cases and modes.
#include <deque>
#include <kola/eigen/modes.hpp>

#include "interop/c/handles.hpp"
#include "interop/c/operands.hpp"

namespace kola::c {
namespace {

template <class Scalar>
kola_array column_of(kola_array array, int count, int column) {
  array.size /= count;
  array.data = static_cast<const Scalar*>(array.data) + array.size * column;
  return array;
}

template <class Scalar>
void solve_many(kola_solver& handle, const LinearOperator<Scalar>& A, int count, const kola_array& x,
                const kola_array& b) {
  detail::collectively(A.context().communicator(), [&] {
    if (count < 1) throw UsageError("the number of right-hand sides must be 1 or more, not ", count, ".");
    check_array(x, "x", type_of<Scalar>(), std::int64_t{count} * A.domain().locally_owned_size());
    check_array(b, "b", type_of<Scalar>(), std::int64_t{count} * A.range().locally_owned_size());
    require_apart<Scalar>({A.domain(), x, "x"}, {A.range(), b, "b"});
  });
  std::deque<Operands<Scalar>> operands;
  std::vector<Vector<Scalar>> solutions, loads;
  solutions.reserve(count);
  loads.reserve(count);
  for (int c = 0; c < count; ++c) {
    Operands<Scalar>& pair =
        operands.emplace_back(VectorArgument{A.domain(), column_of<Scalar>(x, count, c), "x"},
                              VectorArgument{A.range(), column_of<Scalar>(b, count, c), "b"}, /*reads_result=*/true);
    solutions.push_back(detail::vector_at(A.domain(), pair.result().data()));
    loads.push_back(detail::vector_at(A.range(), const_cast<Scalar*>(pair.source().data())));
  }
  Solver<Scalar>& typed = ready_solver(handle, A);
  std::vector<Report> reports = typed.solve(solutions, loads);
  for (const Operands<Scalar>& pair : operands) pair.write_back();
  keep_reports(handle, std::move(reports), typed.free_motion() != nullptr);
}

struct ModeArrays {
  kola_array eigenvalues, vectors, residuals;
};

template <class Scalar>
void find_modes(kola_solver& handle, const LinearOperator<Scalar>& A, kola_matrix* mass, const WantedModes& wanted,
                const ModeArrays& out) {
  const Context& context = A.context();
  const std::optional<SparseMatrix<Scalar>> K = with_entries(A);
  const auto* given = mass != nullptr ? std::get_if<LinearOperator<Scalar>>(&look_up(mass).any) : nullptr;
  const std::optional<SparseMatrix<Scalar>> M = given != nullptr ? with_entries(*given) : std::nullopt;
  detail::collectively(context.communicator(), [&] {
    if (!K || (mass != nullptr && !M)) throw UsageError("modes need matrices with entries, both of one scalar.");
    if (handle.preconditioner) throw UsageError("modes take only Kola's own preconditioners.");
    if (wanted.count < 1) return;
    check_array(out.eigenvalues, "the eigenvalues", KOLA_DOUBLE, wanted.count);
    check_array(out.vectors, "the vectors", type_of<Scalar>(),
                std::int64_t{wanted.count} * A.range().locally_owned_size());
    if (out.residuals.size != 0) check_array(out.residuals, "the residuals", KOLA_DOUBLE, wanted.count);
  });
  const Eigenpairs<Scalar> pairs = M ? modes(*K, *M, wanted, handle.options) : modes(*K, wanted, handle.options);
  const auto write = [&context](const kola_array& to, const auto* from) {
    if (to.size > 0) detail::copy_bytes(context, const_cast<void*>(to.data), from, to.size * sizeof *from);
  };
  write(out.eigenvalues, pairs.eigenvalues.data());
  write(out.residuals, pairs.residuals.data());
  for (int c = 0; c < wanted.count; ++c)
    write(column_of<Scalar>(out.vectors, wanted.count, c), pairs.vectors[c].data());
  context.fence();
  keep_reports(handle, {pairs.report}, /*has_free_motion=*/false);
}

}  // namespace
}  // namespace kola::c

using namespace kola::c;

kola_status kola_solver_solve_many(kola_solver* solver, int count, kola_array x, kola_array b) {
  return visit_solver(__func__, solver,
                      [&](kola_solver& handle, const auto& A) { solve_many(handle, A, count, x, b); });
}

kola_status kola_solver_modes(kola_solver* solver, kola_matrix* mass, int count, const double* shift,
                              kola_array eigenvalues, kola_array vectors, kola_array residuals) {
  const kola::WantedModes wanted{count, shift != nullptr ? std::optional(*shift) : std::nullopt};
  return visit_solver(__func__, solver, [&](kola_solver& handle, const auto& A) {
    find_modes(handle, A, mass, wanted, {eigenvalues, vectors, residuals});
  });
}

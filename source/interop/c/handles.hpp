// The objects behind the handles that several files use.
#pragma once

#include <kola/solver/solver.hpp>

#include "interop/c/lifetime.hpp"
#include "interop/c/poll.hpp"
#include "interop/c/scalars.hpp"

struct kola_context {
  static constexpr std::string_view kind = "context";
  kola::Context context;
};

struct kola_matrix {
  static constexpr std::string_view kind = "matrix";
  kola::c::AnyScalar<kola::LinearOperator> any;  ///< Copies share the operator.
  bool one_based = false;

  /// Calls `work` with the LinearOperator. Errors from here on count rows as its input did.
  template <class Work>
  void visit(kola::c::Call& call, const Work& work) {
    call.one_based = one_based;
    std::visit(work, any);
  }
};

struct kola_history {
  static constexpr std::string_view kind = "history";
  kola::c::AnyScalar<kola::SolutionHistory> any;
};

struct kola_solver {
  static constexpr std::string_view kind = "solver";
  kola_matrix matrix;
  kola::Options options;
  std::optional<kola_matrix> preconditioner = {};
  std::shared_ptr<kola::c::Poll> poll = {};                  ///< Behind the options' should_stop.
  std::optional<kola::c::AnyScalar<kola::Solver>> any = {};  ///< Empty until it is set up.
  std::vector<kola::Report> reports = {};                    ///< Of the last call that solved.
  std::vector<std::string> report_texts = {};
  bool has_free_motion = false;
  std::string option_text = {};
};

namespace kola::c {

/// The operator as a SparseMatrix that shares it, if it is one.
template <class Scalar>
std::optional<SparseMatrix<Scalar>> with_entries(const LinearOperator<Scalar>& A);

/// The handle's Solver, set up now if it was not.
template <class Scalar>
Solver<Scalar>& ready_solver(kola_solver& solver, const LinearOperator<Scalar>& A) {
  const auto set_up = [&] {
    if (solver.preconditioner)
      return Solver<Scalar>(A, std::get<LinearOperator<Scalar>>(solver.preconditioner->any), solver.options);
    if (const auto matrix = with_entries(A)) return Solver<Scalar>(*matrix, solver.options);
    return Solver<Scalar>(A, LinearOperator<Scalar>::identity(A.range()), solver.options);
  };
  if (!solver.any) solver.any.emplace(set_up());
  auto& typed = std::get<Solver<Scalar>>(*solver.any);
  typed.control() = solver.options.control;
  return typed;
}

/// Ends a call that solved. @throws NotConverged
void keep_reports(kola_solver& solver, std::vector<Report> reports, bool has_free_motion);

/// Calls work(solver, matrix) with what the handle stands for, as the C function of that name.
template <class Work>
kola_status visit_solver(const char* function, kola_solver* handle, const Work& work) {
  return guarded(function, [&](Call& call) {
    kola_solver& solver = look_up(handle);
    if (solver.poll) solver.poll->restart();
    solver.matrix.visit(call, [&](const auto& A) { work(solver, A); });
  });
}

}  // namespace kola::c

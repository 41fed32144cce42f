// The objects behind the context and matrix handles, which several files use.
#pragma once

#include <kola/algebra/sparse_matrix.hpp>

#include "interop/c/lifetime.hpp"
#include "interop/c/scalars.hpp"

struct kola_context {
  static constexpr std::string_view kind = "context";
  kola::Context context;
};

struct kola_matrix {
  static constexpr std::string_view kind = "matrix";
  std::shared_ptr<kola::c::AnyScalar<kola::SparseMatrix>> any;  ///< Shared with its solvers.
  bool one_based;

  /// Calls `work` with the SparseMatrix. Errors from here on count rows as its input did.
  template <class Work>
  void visit(kola::c::Call& call, const Work& work) const {
    call.one_based = one_based;
    std::visit(work, *any);
  }
};

#pragma once

namespace kola {

/// Which blocks a preconditioner for [A B; C D] keeps, where S = D − C A⁻¹B.
enum class BlockForm {
  automatic,   ///< `diagonal` for MINRES, or by hand for a Hermitian matrix; otherwise `triangular`.
  diagonal,    ///< diag(A, ±S), which is definite, as MINRES needs.
  triangular,  ///< [A B; 0 S], with which GMRES takes about half the iterations.
};

struct SchurOptions {
  BlockForm form = BlockForm::automatic;
};

}  // namespace kola

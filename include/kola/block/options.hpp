#pragma once

#include <map>
#include <string>
#include <vector>

namespace kola {

/// Which blocks a preconditioner for [A B; C D] keeps, where S = D − C A⁻¹B.
enum class BlockForm {
  automatic,   ///< `diagonal` for MINRES, or by hand for a Hermitian matrix; otherwise `triangular`.
  diagonal,    ///< diag(A, ±S), which is definite, as MINRES needs.
  triangular,  ///< [A B; 0 S], with which GMRES takes about half the iterations.
};

/// What stands in for S.
enum class SchurComplement {
  automatic,  ///< A blend of the other two, and a term for convection.
  mass,       ///< A matrix like the second field's mass matrix over the viscosity.
  laplacian,  ///< D − C Δ⁻¹B, where Δ is the diagonal of A.
};

struct SchurOptions {
  BlockForm form = BlockForm::automatic;
  SchurComplement complement = SchurComplement::automatic;
};

/// How a field split combines its blocks.
enum class SplitForm {
  jacobi,
  gauss_seidel,
  symmetric,  ///< Gauss-Seidel, forward and then backward.
  schur,      ///< For two blocks, under SchurOptions. The second block's method inverts what stands in for S.
};

/// For the fields of SparseMatrix::set_fields.
struct SplitOptions {
  SplitForm form = SplitForm::gauss_seidel;

  /// The fields of each block, which there count from 0 in this order. Empty, each field is a block.
  std::vector<std::vector<int>> blocks = {};

  /// What Options::set has been given for keys such as `split.0.preconditioner`.
  std::map<std::string, std::string> of_blocks = {};
};

}  // namespace kola

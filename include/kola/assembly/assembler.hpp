#pragma once

#include <kola/algebra/sparse_matrix.hpp>
#include <kola/assembly/accessor.hpp>
#include <memory>

namespace kola {

namespace detail {
template <class Scalar>
struct Assembly;
}

/// Sums element matrices and vectors on the device, in an order that never varies. It finds the pattern once.
///
/// Each rank gives its own elements, in local numbers: the partition's owned unknowns come first, then its ghosts, and
/// node i has the `block_size` unknowns from i × block_size on. What falls on ghosts goes to their owners. An element's
/// unknowns are ordered by node, and its matrix by rows; the elements' arrays follow one another without gaps.
///
/// All members but matrix() and accessor() are collective, and wait for the context. Input of the wrong size, or a node
/// out of range, is an InputError on every rank.
template <class Scalar>
class Assembler {
 public:
  /// For elements that all have the same number of nodes.
  Assembler(const Partition& unknowns, InputIndices nodes, int nodes_per_element, int block_size = 1);

  /// For mixed elements: the nodes of element e stand from offsets[e] up to offsets[e + 1].
  Assembler(const Partition& unknowns, InputIndices offsets, InputIndices nodes, int block_size = 1);

  Assembler(Assembler&&) noexcept;
  Assembler& operator=(Assembler&&) noexcept;
  ~Assembler();

  /// Zeros at first. It has an entry for each two unknowns of an element, and a full diagonal.
  SparseMatrix<Scalar>& matrix();

  /// add(), then finish().
  void assemble(InputValues<Scalar> element_matrices);

  /// Adds to the sum in progress, or starts one from zero. Until finish(), the matrix must not be used.
  void add(InputValues<Scalar> element_matrices, Scalar factor = 1);

  /// For the sum in progress, or starts one from zero. The kernels that use it must be ordered before finish(), as they
  /// are on the context's execution space.
  MatrixAccessor<Scalar> accessor();

  /// Makes the sum the matrix's values. @throws InputError if one is not finite.
  void finish();

  /// Overwrites `b` with the sum of the element vectors.
  void assemble(Vector<Scalar>& b, InputValues<Scalar> element_vectors);

  /// b += factor × the sum of the element vectors.
  void add(Vector<Scalar>& b, InputValues<Scalar> element_vectors, Scalar factor = 1);

 private:
  std::unique_ptr<detail::Assembly<Scalar>> assembly_;
};

}  // namespace kola

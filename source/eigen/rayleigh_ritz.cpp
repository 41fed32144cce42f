#include "eigen/rayleigh_ritz.hpp"

#include <Eigen/Eigenvalues>
#include <Eigen/QR>
#include <complex>

namespace kola::detail {
namespace {

template <class Number>
using EigenMatrix = Eigen::Matrix<Number, Eigen::Dynamic, Eigen::Dynamic>;

template <class Number>
using ByRows = Eigen::Matrix<Number, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

template <class Number>
EigenMatrix<Number> to_eigen(const Dense<Number>& matrix) {
  return Eigen::Map<const ByRows<Number>>(matrix.values.data(), matrix.rows, matrix.columns);
}

template <class Number>
Dense<Number> to_dense(const EigenMatrix<Number>& matrix) {
  Dense<Number> result(static_cast<int>(matrix.rows()), static_cast<int>(matrix.cols()));
  Eigen::Map<ByRows<Number>>(result.values.data(), matrix.rows(), matrix.cols()) = matrix;
  return result;
}

template <class Number>
EigenMatrix<Number> blend_of(const Projection<Number>& projection, Blend blend) {
  return blend.stiffness * to_eigen(projection.stiffness) + blend.mass * to_eigen(projection.mass);
}

/// The diagonal scaling that gives a Gram matrix a unit diagonal, without the columns for its zeros.
template <class Number>
EigenMatrix<Number> normalizer_of(const EigenMatrix<Number>& gram) {
  const Eigen::ArrayXd squares = gram.diagonal().real().array().abs();
  EigenMatrix<Number> result = EigenMatrix<Number>::Zero(gram.rows(), (squares > 0).count());
  for (Eigen::Index i = 0, j = 0; i < gram.rows(); ++i)
    if (squares[i] > 0) result(i, j++) = 1 / std::sqrt(squares[i]);
  return result;
}

/// Of CᴴA C, with the eigenvectors multiplied by C.
template <class Number>
struct Decomposition {
  Decomposition(const EigenMatrix<Number>& matrix, const EigenMatrix<Number>& basis) : vectors(basis) {
    if (basis.cols() == 0) return;
    const EigenMatrix<Number> product = matrix * basis;
    const Eigen::SelfAdjointEigenSolver<EigenMatrix<Number>> solver(EigenMatrix<Number>(basis.adjoint() * product));
    values = solver.eigenvalues();
    vectors = basis * solver.eigenvectors();
  }

  Eigen::VectorXd values;
  EigenMatrix<Number> vectors;
};

/// The coefficients of an orthonormal basis, without the directions in which the scaled Gram matrix is below `least`.
template <class Number>
struct Orthonormal {
  Orthonormal(const EigenMatrix<Number>& gram, double least) {
    const Decomposition<Number> parts(gram, normalizer_of(gram));
    const Eigen::Index kept = (parts.values.array() >= least).count();
    const Eigen::VectorXd scales = parts.values.tail(kept).cwiseSqrt().cwiseInverse();
    basis = parts.vectors.rightCols(kept) * scales.asDiagonal();
    has_lost_directions = kept < parts.values.size();
    is_definite = (parts.values.array() > -least).all();
  }

  EigenMatrix<Number> basis;
  bool has_lost_directions, is_definite;
};

}  // namespace

template <class Number>
void Projection<Number>::set(int row, int column, const Matrix& of_stiffness, const Matrix& of_mass) {
  const int order = std::max({size(), row + of_mass.rows, column + of_mass.columns});
  for (const auto& [whole, part] : {std::pair(&stiffness, &of_stiffness), std::pair(&mass, &of_mass)}) {
    EigenMatrix<Number> grown = EigenMatrix<Number>::Zero(order, order);
    grown.topLeftCorner(whole->rows, whole->rows) = to_eigen(*whole);
    grown.block(row, column, part->rows, part->columns) = to_eigen(*part);
    grown.block(column, row, part->columns, part->rows) = to_eigen(*part).adjoint();
    *whole = to_dense<Number>((grown + grown.adjoint()) / 2);
  }
}

template <class Number>
auto Projection<Number>::solve(Blend blend, Blend inner_product, double least) const -> RitzPairs {
  const Orthonormal<Number> kept(blend_of(*this, inner_product), least);
  const Decomposition<Number> pairs(blend_of(*this, blend), kept.basis);
  return {to_dense(pairs.vectors), kept.has_lost_directions, kept.is_definite};
}

template <class Number>
auto Projection<Number>::orthonormalizer(int known, Blend inner_product, double least) const -> Matrix {
  const int added = size() - known;
  const EigenMatrix<Number> gram = blend_of(*this, inner_product);
  const EigenMatrix<Number> normalizer = normalizer_of<Number>(gram.bottomRightCorner(added, added));
  EigenMatrix<Number> projected(size(), normalizer.cols());
  const EigenMatrix<Number> basis = Orthonormal<Number>(gram.topLeftCorner(known, known), std::sqrt(least)).basis;
  const EigenMatrix<Number> overlaps = gram.topRightCorner(known, added) * normalizer;
  projected.topRows(known) = -basis * EigenMatrix<Number>(basis.adjoint() * overlaps);
  projected.bottomRows(added) = normalizer;
  const Decomposition<Number> rest(gram, projected);
  const Eigen::VectorXd scales = rest.values.cwiseMax(least).cwiseSqrt().cwiseInverse();
  return to_dense<Number>(rest.vectors * scales.asDiagonal());
}

template <class Number>
auto Projection<Number>::directions(const RitzPairs& pairs, int kept, const std::vector<int>& active,
                                    Blend inner_product) const -> Matrix {
  const EigenMatrix<Number> others = to_eigen(pairs.vectors).rightCols(std::max(pairs.vectors.columns - kept, 0));
  const EigenMatrix<Number> columns = blend_of(*this, inner_product)(Eigen::all, active);
  const EigenMatrix<Number> coordinates = others.adjoint() * columns;
  const Eigen::Index count = std::min(coordinates.rows(), coordinates.cols());
  if (count == 0) return {size(), 0};
  const EigenMatrix<Number> q = Eigen::HouseholderQR<EigenMatrix<Number>>(coordinates).householderQ();
  return to_dense<Number>(others * q.leftCols(count));
}

template <class Number>
Projection<Number> Projection<Number>::in_basis(const Matrix& coefficients) const {
  const EigenMatrix<Number> c = to_eigen(coefficients);
  const auto transformed = [&](const Matrix& matrix) {
    return to_dense<Number>(c.adjoint() * EigenMatrix<Number>(to_eigen(matrix) * c));
  };
  return {transformed(stiffness), transformed(mass)};
}

template struct Projection<double>;
template struct Projection<std::complex<double>>;

}  // namespace kola::detail

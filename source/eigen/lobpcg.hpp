// LOBPCG (Knyazev, SISC 23, 2001), in the robust form of Duersch, Shao, Yang and Gu (SISC 40, 2018). Each iteration
// takes the best X from the span of
//
//   X,   P, the part of the last X that is orthogonal to it,   and W = T (K X − M X Λ),
//
// where T is the preconditioner. Vectors that have converged stay in X, but add nothing to P and W.
//
// The inner product is that of K + σM, with σ at the top of the block's eigenvalues. It is definite for a free body and
// for a singular M alike, and in it the lowest modes are those with the most mass. K X and M X are multiplied anew in
// each iteration, which costs less than updating them, and leaves no drift.
#pragma once

#include "eigen/search_space.hpp"

namespace kola::detail {

template <class Scalar>
class LOBPCG {
 public:
  using Space = SearchSpace<Scalar>;
  using Block = Panel<Scalar>;

  /// Sets the first to T times the second, whose columns have the norm 1.
  using Precondition = std::function<void(const Block&, const Block&)>;

  /// A few vectors beyond those wanted keep the last from converging at the pace of its nearest neighbour.
  LOBPCG(const Pencil<Scalar>& pencil, Space& space, int wanted)
      : pencil_(pencil),
        space_(space),
        vectors_(
            static_cast<int>(smaller<GlobalIndex>(panel_width(wanted + larger(3, wanted / 5)), pencil.rows().size()))),
        shift_(pencil.scale),
        x_(space.random(vectors_)) {}

  Block run(ModeTest& test, const Precondition& precondition) && {
    x_ = space_.combination({&x_}, checked(extend({}, x_)).vectors, vectors_);
    for (;;) {
      std::optional<Block> residuals = measure(test);
      if (!residuals) return std::move(x_);
      Block w = residuals->like();
      precondition(w, *residuals);
      residuals.reset();
      advance(w, test.active());
    }
  }

 private:
  using Number = typename Space::Number;

  Blend inner_product() const { return {1, shift_}; }

  typename Space::Basis known() const { return p_ ? typename Space::Basis{&x_, &*p_} : typename Space::Basis{&x_}; }

  // The rounding of the Gram matrices grows as the shift falls, and the basis must not magnify it much.
  typename Space::RitzPairs extend(const typename Space::Basis& basis, Block& w) {
    const double least = std::clamp(10 * std::sqrt(epsilon<Scalar> * pencil_.scale / shift_), 1e-5, 0.05);
    return space_.extend(projection_, basis, w, {0, -1}, inner_product(), least);
  }

  static typename Space::RitzPairs checked(typename Space::RitzPairs pairs) {
    if (!pairs.is_definite) refuse_negative_eigenvalues();
    return pairs;
  }

  [[noreturn]] static void refuse_negative_eigenvalues() {
    throw InputError(
        "the stiffness matrix has a negative eigenvalue, so it is not positive semi-definite. Give a shift to find the "
        "modes nearest to that.");
  }

  /// The normalised residuals of the active vectors, unless the test ends the search.
  std::optional<Block> measure(ModeTest& test) {
    const auto images = space_.multiply(x_);
    Space::project(projection_, known(), 0, images);
    const std::vector<ModeMeasurement> modes = space_.measure(x_, images, 1000 * epsilon<Scalar>);
    double top = 1e4 * epsilon<Scalar> * pencil_.scale, bottom = 0;
    for (const ModeMeasurement& mode : modes) {
      if (is_finite(mode.eigenvalue)) top = larger(top, mode.eigenvalue);
      bottom = smaller(bottom, mode.eigenvalue);
    }
    if (bottom < -0.01 * top) refuse_negative_eigenvalues();
    shift_ = top;
    if (!test.goes_on(modes)) return std::nullopt;
    const std::vector<int> active = test.active();
    Dense<Number> picks(x_.width(), static_cast<int>(active.size()));
    for (int j = 0; j < picks.columns; ++j) picks(active[j], j) = 1 / modes[active[j]].residual;
    return space_.combination({&images.of_stiffness}, picks, picks.columns);
  }

  void advance(Block& w, const std::vector<int>& active) {
    typename Space::Basis basis = known();
    const auto pairs = checked(extend(basis, w));
    basis.push_back(&w);
    const Dense<Number> of_p = projection_.directions(pairs, vectors_, active, inner_product());
    std::optional<Block> p;
    if (of_p.columns > 0) p = space_.combination(basis, of_p, of_p.columns);
    x_ = space_.combination(basis, pairs.vectors, vectors_);
    p_ = std::move(p);
    const Projection<Number> of_directions =
        projection_.in_basis(leading_columns(of_p, of_p.columns, p_ ? p_->width() : 0));
    projection_ = {};
    projection_.set(x_.width(), x_.width(), of_directions.stiffness, of_directions.mass);
  }

  const Pencil<Scalar>& pencil_;
  Space& space_;
  int vectors_;
  double shift_;  ///< σ
  Block x_;
  std::optional<Block> p_;
  Projection<Number> projection_;  ///< Of X and P, and within advance() of W too.
};

}  // namespace kola::detail

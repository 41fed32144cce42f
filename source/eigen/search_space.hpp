// What LOBPCG and subspace iteration do with their panels. All is collective.
#pragma once

#include "eigen/gradient_projection.hpp"
#include "eigen/mode_test.hpp"
#include "eigen/rayleigh_ritz.hpp"
#include "vector/panel_kernels.hpp"
#include "vector/work_vector.hpp"

namespace kola::detail {

template <class Scalar>
class SearchSpace {
 public:
  using Kernels = PanelKernels<Scalar>;
  using Block = Panel<Scalar>;
  using Number = typename Kernels::Number;
  using Basis = std::vector<const Block*>;
  using RitzPairs = typename Projection<Number>::RitzPairs;

  /// The pencil must outlive it.
  explicit SearchSpace(const Pencil<Scalar>& pencil)
      : pencil_(pencil), gradients_(GradientProjection<Scalar>::of(pencil)) {}

  bool avoids_gradients() const { return gradients_ != nullptr; }

  /// The same on any number of ranks.
  Block random(int vectors) const {
    Block x(pencil_.rows(), vectors);
    auto column = WorkVector<Scalar>::on_all_ranks(pencil_.rows());
    Kernels::clear(x);
    for (int c = 0; c < vectors; ++c) {
      VectorKernels<Scalar>(pencil_.rows()).fill_randomly(column.data(), c);
      Kernels::set_column(x, c, column.data());
    }
    return x;
  }

  /// The panel that the coefficients make of a basis, with so many columns.
  Block combination(const Basis& basis, const Dense<Number>& coefficients, int vectors) const {
    Block result(pencil_.rows(), vectors);
    Kernels::multiply(result, basis, leading_columns(coefficients, vectors, result.width()));
    return result;
  }

  /// The Ritz pairs of the `known` panels, which are well conditioned, and of `w`. The projection of the former grows
  /// to that of all. `w` is made orthogonal to them only if it is too near for `least`, as in solve().
  RitzPairs extend(Projection<Number>& projection, const Basis& known, Block& w, Blend blend, Blend inner_product,
                   double least) {
    constexpr int most_rounds = 3;
    const int size = projection.size();
    Basis basis = known;
    basis.push_back(&w);
    for (int round = 0;; ++round) {
      constrain(w);
      const Images images = multiply(w);
      project(projection, basis, size, images);
      RitzPairs pairs = projection.solve(blend, inner_product, least);
      if (!pairs.has_lost_directions || !pairs.is_definite || round == most_rounds) return pairs;
      w = combination(basis, projection.orthonormalizer(size, inner_product, 100 * epsilon<Scalar>), w.width());
    }
  }

  struct Images {
    Block of_stiffness, of_mass;
  };

  Images multiply(const Block& x) const {
    Images images{x.like(), x.like()};
    pencil_.stiffness->apply_to_panel(images.of_stiffness, x);
    pencil_.mass->apply_to_panel(images.of_mass, x);
    return images;
  }

  /// Sets the projection's columns from `column` on, for the panel that has these images.
  static void project(Projection<Number>& projection, const Basis& basis, int column, const Images& images) {
    int row = 0;
    for (const Block* part : basis) {
      projection.set(row, column, Kernels::gram(*part, images.of_stiffness), Kernels::gram(*part, images.of_mass));
      row += part->width();
    }
  }

  /// Replaces K x by the residuals. A vector whose mass is below that share of the largest has none.
  std::vector<ModeMeasurement> measure(const Block& x, const Images& images, double least_mass) const {
    const auto energies = Kernels::dots(x, images.of_stiffness), masses = Kernels::dots(x, images.of_mass);
    double largest_mass = 0;
    for (const Number& mass : masses) largest_mass = larger(largest_mass, std::real(mass));
    std::vector<ModeMeasurement> modes(x.width());
    typename Kernels::Numbers factors(x.width());
    for (int c = 0; c < x.width(); ++c) {
      modes[c].mass = std::real(masses[c]);
      if (modes[c].mass <= least_mass * largest_mass) continue;
      modes[c].eigenvalue = std::real(energies[c]) / modes[c].mass;
      factors[c] = -modes[c].eigenvalue;
    }
    Kernels::add(images.of_stiffness, factors, images.of_mass);
    const auto residuals = Kernels::norms(images.of_stiffness), inertias = Kernels::norms(images.of_mass),
               sizes = Kernels::norms(x);
    for (int c = 0; c < x.width(); ++c) {
      modes[c].residual = residuals[c];
      modes[c].inertia = inertias[c];
      modes[c].floor = 30 * epsilon<Scalar> * pencil_.largest_stiffness * sizes[c];
    }
    return modes;
  }

  /// Zeroes the fixed rows, and takes out the gradients. Public only as it defines a kernel.
  void constrain(const Block& x) {
    const double* is_free = pencil_.is_free.data();
    Pack<Scalar>* packs = x.packs();
    const int packs_in_row = x.packs_in_row();
    for_each(
        x.context(), "kola::Modes::clear_fixed_rows", x.rows(), KOLA_LAMBDA(Offset row) {
          for (int k = 0; k < packs_in_row && is_free[row] == 0; ++k) packs[row * packs_in_row + k] = {};
        });
    if (gradients_) gradients_->apply(x);
  }

 private:
  const Pencil<Scalar>& pencil_;
  std::unique_ptr<GradientProjection<Scalar>> gradients_;
};

}  // namespace kola::detail

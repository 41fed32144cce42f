// The recurrences are those of cg.cpp, minres.cpp, bicgstab.cpp and gmres.cpp, with their scalars on the host.
#include "krylov/panel_methods.hpp"

#include "base/instantiate.hpp"
#include "krylov/least_squares.hpp"
#include "vector/panel_kernels.hpp"

namespace kola::detail {
namespace {

/// On residuals of norm 1, and from e = 0.
template <class Scalar>
class PanelRecurrences : PanelKernels<Scalar> {
 public:
  PanelRecurrences(Operator<Scalar>& matrix, Operator<Scalar>& preconditioner, const Panel<Scalar>& residual,
                   const Panel<Scalar>& correction, PanelProgress& progress)
      : matrix_(matrix), inverse_(preconditioner), r_(residual), e_(correction), progress_(progress) {}

  void cg() {
    const Block z = r_.like(), p = r_.like(), q = r_.like();
    Numbers curvature;
    while (progress_.is_running()) {
      inverse_.apply_to_panel(z, r_);
      const Numbers rho = dots(r_, z);
      const Numbers beta = curvature.empty() ? all(0) : quotient(-1, dots(q, z), curvature);
      combine(p, all(1), z, beta, p);
      matrix_.apply_to_panel(q, p);
      curvature = dots(p, q);
      const Numbers alpha = each([&](int c) { return keeping_sign(c, std::real(rho[c]) / std::real(curvature[c])); });
      add(e_, alpha, p);
      add(r_, negated(alpha), q);
      progress_.record(norms(r_));
    }
  }

  void bicgstab() {
    const Block shadow = r_.like(), p = r_.like(), v = r_.like(), y = r_.like(), t = r_.like();
    scale(shadow, all(1), r_);
    scale(p, all(1), r_);
    for (Numbers rho = all(1); progress_.is_running();) {
      inverse_.apply_to_panel(y, p);
      matrix_.apply_to_panel(v, y);
      const Numbers alpha = quotient(1, rho, dots(shadow, v));
      add(e_, alpha, y);
      add(r_, negated(alpha), v);
      inverse_.apply_to_panel(y, r_);
      matrix_.apply_to_panel(t, y);
      const Numbers t_dot_s = dots(t, r_), t_dot_t = dots(t, t);
      const Numbers omega = each([&](int c) { return t_dot_t[c] != 0.0 ? t_dot_s[c] / t_dot_t[c] : 0.0; });
      add(e_, omega, y);
      add(r_, negated(omega), t);
      progress_.record(norms(r_));
      const Numbers last_rho = std::exchange(rho, dots(shadow, r_));
      add(p, negated(omega), v);
      combine(p, all(1), r_, each([&](int c) { return rho[c] / last_rho[c] * alpha[c] / omega[c]; }), p);
    }
  }

  void minres() {
    Block v = r_.like(), last_v = r_.like(), z = r_.like(), y = r_.like(), w = r_.like(), last_w = r_.like();
    const Block q = r_.like();
    for (const Block* unset : {&last_v, &w, &last_w}) this->clear(*unset);
    scale(v, all(1), r_);
    inverse_.apply_to_panel(z, v);
    const Numbers rho = dots(v, z);
    std::vector<LanczosRotations> columns(r_.width());
    while (progress_.is_running()) {
      matrix_.apply_to_panel(q, z);
      const Numbers delta = quotient(1, dots(z, q), rho);
      add(q, negated(delta), v);
      add(q, each([&](int c) { return -columns[c].gamma; }), last_v);
      inverse_.apply_to_panel(y, q);
      const Numbers square = quotient(1, dots(q, y), rho);
      each([&](int c) {
        return columns[c].rotate(std::real(delta[c]), std::sqrt(std::max(std::real(square[c]), 0.0)));
      });
      combine(last_w, each([&](int c) { return -columns[c].column[2] / columns[c].column[0]; }), last_w,
              each([&](int c) { return -columns[c].column[1] / columns[c].column[0]; }), w);
      add(last_w, each([&](int c) { return 1 / columns[c].column[0]; }), z);
      std::swap(w, last_w);
      add(e_, each([&](int c) { return columns[c].step; }), w);
      combine(r_, each([&](int c) { return columns[c].sine * columns[c].sine; }), r_,
              each([&](int c) { return -columns[c].step / columns[c].column[0]; }), q);
      progress_.record(norms(r_));
      const Numbers normalizers = each([&](int c) { return 1 / columns[c].gamma; });
      std::swap(v, last_v);
      scale(v, normalizers, q);
      scale(z, normalizers, y);
    }
  }

  void gmres(int restart) {
    const Block w = r_.like();
    for (scale(w, all(1), r_); progress_.is_running();) {
      std::vector<Block> basis, preconditioned;
      std::vector<double> lengths = norms(w), residuals(r_.width());
      std::vector<ArnoldiLeastSquares<Number>> columns(lengths.begin(), lengths.end());
      while (static_cast<int>(basis.size()) < restart && progress_.is_running()) {
        scale(basis.emplace_back(r_.like()), each([&](int c) { return 1 / lengths[c]; }), w);
        inverse_.apply_to_panel(preconditioned.emplace_back(r_.like()), basis.back());
        matrix_.apply_to_panel(w, preconditioned.back());
        std::vector<Numbers> overlaps(r_.width());
        for (const Block& v : basis) {
          const Numbers h = dots(v, w);
          add(w, negated(h), v);
          for (int c = 0; c < r_.width(); ++c) overlaps[c].push_back(h[c]);
        }
        lengths = norms(w);
        each([&](int c) { return residuals[c] = columns[c].add_column(overlaps[c], lengths[c]); });
        progress_.record(residuals);
      }
      std::vector<Numbers> weights(basis.size(), Numbers(r_.width()));
      for (int c = 0; c < r_.width(); ++c) {
        const Numbers y = columns[c].solve();
        for (std::size_t j = 0; j < y.size(); ++j) weights[j][c] = y[j];
      }
      for (std::size_t j = 0; j < basis.size(); ++j) add(e_, weights[j], preconditioned[j]);
      if (!progress_.is_running()) return;
      matrix_.apply_to_panel(w, e_);
      combine(w, all(1), r_, all(-1), w);
    }
  }

 private:
  using Kernels = PanelKernels<Scalar>;
  using Kernels::add, Kernels::combine, Kernels::dots, Kernels::norms, Kernels::scale;
  using typename Kernels::Block, typename Kernels::Number, typename Kernels::Numbers;

  /// value(column) for the columns that still run, and zero for the others. One that is not finite ends its column.
  template <class Value>
  Numbers each(const Value& value) {
    Numbers result(r_.width());
    for (int c = 0; c < r_.width(); ++c) {
      if (progress_.is_running(c)) result[c] = value(c);
      if (std::isfinite(std::abs(result[c]))) continue;
      result[c] = 0;
      progress_.abandon(c);
    }
    return result;
  }

  Numbers all(double value) {
    return each([value](int /*c*/) { return value; });
  }

  Numbers negated(const Numbers& a) {
    return each([&](int c) { return -a[c]; });
  }

  Numbers quotient(double factor, const Numbers& a, const Numbers& b) {
    return each([&](int c) { return factor * a[c] / b[c]; });
  }

  /// CG's step length, which changes its sign only for an operator that is not definite.
  double keeping_sign(int column, double alpha) {
    signs_.resize(r_.width());
    return std::exchange(signs_[column], alpha) * alpha < 0 ? NAN : alpha;
  }

  Operator<Scalar>& matrix_;
  Operator<Scalar>& inverse_;
  const Block& r_;
  const Block& e_;
  PanelProgress& progress_;
  std::vector<double> signs_;
};

}  // namespace

template <class Scalar>
Panel<Scalar> solve_panel(const PanelMethod& method, Operator<Scalar>& matrix, Operator<Scalar>& preconditioner,
                          const Panel<Scalar>& r, PanelProgress& progress) {
  using Kernels = PanelKernels<Scalar>;
  typename Kernels::Numbers norms(r.width()), normalizers(r.width());
  for (int c = 0; c < r.width(); ++c) {
    if (!progress.is_running(c)) continue;
    norms[c] = progress.columns[c].norms[0];
    normalizers[c] = 1.0 / norms[c];
  }
  Panel<Scalar> e = r.like();
  Kernels::clear(e);
  Kernels::scale(r, normalizers, r);
  PanelRecurrences<Scalar> recurrences(matrix, preconditioner, r, e, progress);
  if (method.kind == SolverKind::cg) {
    recurrences.cg();
  } else if (method.kind == SolverKind::minres) {
    recurrences.minres();
  } else if (method.kind == SolverKind::bicgstab) {
    recurrences.bicgstab();
  } else {
    recurrences.gmres(method.restart);
  }
  Kernels::scale(e, norms, e);
  return e;
}

#define KOLA_MAKE(Scalar)                                                                                            \
  template Panel<Scalar> solve_panel(const PanelMethod&, Operator<Scalar>&, Operator<Scalar>&, const Panel<Scalar>&, \
                                     PanelProgress&);
KOLA_FOR_EACH_SCALAR(KOLA_MAKE)
#undef KOLA_MAKE

}  // namespace kola::detail

#pragma once

#include "operator/approximate_inverse.hpp"
#include "operator/submatrix.hpp"
#include "vector/fused_dots.hpp"
#include "vector/work_vector.hpp"

namespace kola::detail {

/// A preconditioner of a Submatrix, as one of the whole matrix. It gives zero for the columns that the submatrix leaves
/// out. The subsets and the scales must outlive it.
template <class Scalar>
class Embedded : public ApproximateInverse<Scalar> {
 public:
  Embedded(const Partition& whole, const Subset& rows, const Subset& columns, Scales scales,
           const LinearOperator<Scalar>& inner)
      : ApproximateInverse<Scalar>(whole, as_preconditioner(inner)->name()),
        picks_(rows.picks.data()),
        places_(columns.places.data()),
        is_symmetric_(&rows == &columns),
        scales_(scales),
        inner_(as_preconditioner(inner)),
        argument_(WorkVector<Scalar>::on_all_ranks(inner.domain())),
        result_(WorkVector<Scalar>::on_all_ranks(inner.range())) {}

  void prepare() override { inner_->prepare(); }
  void refresh() override { inner_->refresh(); }
  bool can_replay() const override { return inner_->can_replay(); }
  bool is_identity() const override { return is_symmetric_ && !scales_.apply && inner_->is_identity(); }
  bool is_narrowed() const override { return inner_->is_narrowed(); }
  ApproximateInverse<Scalar>* core() override { return inner_.get(); }
  void add_notes(std::vector<std::string>& notes) override { inner_->add_notes(notes); }

  Work work() override {
    Work work = inner_->work();
    constexpr double accesses_for_a_row = 4;  // the gather and the scatter each read one number and write one
    work.apply += accesses_for_a_row * static_cast<double>(argument_.size());
    return work;
  }

  void apply(Vector<Scalar>& dst, const Vector<Scalar>& src, const Dots<Scalar>& dots) override {
    gather(src.data());
    inner_->apply(result_, argument_, {});
    scatter(dst.data(), dots);
  }

  void apply_to_normalized(Vector<Scalar>& dst, const Vector<Scalar>& src, const Dots<Scalar>& dots) override {
    if (scales_.apply) return apply(dst, src, dots);
    gather(src.data());
    inner_->apply_to_normalized(result_, argument_, {});
    scatter(dst.data(), dots);
  }

  void apply_to_panel(const Panel<Scalar>& dst, const Panel<Scalar>& src) override {
    if (!takes_panels()) return Operator<Scalar>::apply_to_panel(dst, src);
    const Panel<Scalar> argument(inner_->domain(), src.width()), result(inner_->range(), src.width());
    gather_rows(argument, src, picks_);
    inner_->apply_to_panel(result, argument);
    gather_rows(dst, result, places_);
  }

  bool takes_panels() const override { return !scales_.apply && inner_->takes_panels(); }

  // CUDA lets only public members define kernels.
  void gather(const Scalar* r) {
    const Scales scales = scales_;
    const Index* picks = picks_;
    Scalar* t = argument_.data();
    for_each(
        this->context(), "kola::Embedded::gather", argument_.locally_owned_size(), KOLA_LAMBDA(Index i) {
          t[i] = scales.apply ? Scalar(widen(r[picks[i]]) * scales.rows[picks[i]]) : r[picks[i]];
        });
  }

  void scatter(Scalar* z, const Dots<Scalar>& dots) {
    const Scales scales = scales_;
    const Index* places = places_;
    const Scalar* y = result_.data();
    const auto result = KOLA_LAMBDA(Offset i)->Scalar {
      if (places[i] < 0) return 0;
      return scales.apply ? Scalar(widen(y[places[i]]) * scales.columns[i]) : y[places[i]];
    };
    compute_rows(this->context(), "kola::Embedded::scatter", this->range().locally_owned_size(), each_row(result), z,
                 dots);
  }

 private:
  const Index* picks_;
  const Index* places_;
  bool is_symmetric_;  ///< Whether rows and columns are the same subset.
  Scales scales_;
  SharedInverse<Scalar> inner_;
  WorkVector<Scalar> argument_, result_;
};

}  // namespace kola::detail

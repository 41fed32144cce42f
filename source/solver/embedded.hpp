#pragma once

#include "operator/submatrix.hpp"
#include "vector/fused_dots.hpp"
#include "vector/work_vector.hpp"

namespace kola::detail {

/// A preconditioner of an Excerpt, as one of the whole matrix. It gives zero for the columns that the excerpt leaves
/// out. The subsets and the scales must outlive it.
template <class Scalar>
class Embedded : public Action<Scalar> {
 public:
  Embedded(const Partition& whole, const Subset& rows, const Subset& columns, Scales scales,
           const LinearOperator<Scalar>& inner)
      : Action<Scalar>(whole, whole),
        picks_(rows.picks.data()),
        places_(columns.places.data()),
        is_symmetric_(&rows == &columns),
        scales_(scales),
        inner_(inner),
        argument_(WorkVector<Scalar>::on_all_ranks(inner.domain())),
        result_(WorkVector<Scalar>::on_all_ranks(inner.range())) {}

  std::string name() const override { return inner_.action().name(); }
  void prepare() override { inner_.action().prepare(); }
  void refresh() override { inner_.action().refresh(); }
  bool can_replay() const override { return inner_.action().can_replay(); }
  bool is_identity() const override { return is_symmetric_ && !scales_.apply && inner_.action().is_identity(); }
  bool is_narrowed() const override { return inner_.action().is_narrowed(); }
  Action<Scalar>* core() override { return &inner_.action(); }
  void add_notes(std::vector<std::string>& notes) override { inner_.action().add_notes(notes); }

  Work work() override {
    Work work = inner_.action().work();
    work.apply += 4.0 * static_cast<double>(argument_.size());
    return work;
  }

  void apply(Vector<Scalar>& dst, const Vector<Scalar>& src, const Dots<Scalar>& dots) override {
    gather(src.data());
    scales_.apply ? inner_.action().apply_to_any(result_, argument_) : inner_.action().apply(result_, argument_, {});
    scatter(dst.data(), dots);
  }

  void apply_to_any(Vector<Scalar>& dst, const Vector<Scalar>& src) override {
    gather(src.data());
    inner_.action().apply_to_any(result_, argument_);
    scatter(dst.data(), {});
  }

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
  LinearOperator<Scalar> inner_;
  WorkVector<Scalar> argument_, result_;
};

}  // namespace kola::detail

#pragma once

#include "block/fields.hpp"
#include "vector/fused_dots.hpp"
#include "vector/work_vector.hpp"

namespace kola::detail {

/// The load (f, g) and the answer (u, p) of [A B; C D]. The fields must outlive it.
template <class Scalar>
struct FieldVectors {
  /// Collective.
  explicit FieldVectors(const Fields<Scalar>& fields)
      : f(WorkVector<Scalar>::on_all_ranks(fields.first.partition)),
        u(WorkVector<Scalar>::on_all_ranks(fields.first.partition)),
        g(WorkVector<Scalar>::on_all_ranks(fields.second.partition)),
        p(WorkVector<Scalar>::on_all_ranks(fields.second.partition)),
        first_places_(fields.first.places.data()),
        second_places_(fields.second.places.data()) {}

  void split(const Vector<Scalar>& load) {
    const Index* in_first = first_places_;
    const Index* in_second = second_places_;
    const Scalar* r = load.data();
    Scalar* first = f.data();
    Scalar* second = g.data();
    for_each(
        f.context(), "kola::Fields::split", load.locally_owned_size(),
        KOLA_LAMBDA(Index row) { (in_first[row] >= 0 ? first[in_first[row]] : second[in_second[row]]) = r[row]; });
  }

  void merge(Vector<Scalar>& answer, const Dots<Scalar>& dots) {
    const Index* in_first = first_places_;
    const Index* in_second = second_places_;
    const Scalar* first = u.data();
    const Scalar* second = p.data();
    const auto result = KOLA_LAMBDA(Offset row)->Scalar {
      return in_first[row] >= 0 ? first[in_first[row]] : second[in_second[row]];
    };
    compute_rows(f.context(), "kola::Fields::merge", answer.locally_owned_size(), each_row(result), answer.data(),
                 dots);
  }

  WorkVector<Scalar> f, u, g, p;

 private:
  const Index* first_places_;
  const Index* second_places_;
};

}  // namespace kola::detail

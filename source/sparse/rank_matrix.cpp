#include "sparse/rank_matrix.hpp"

#include "base/instantiate.hpp"
#include "parallel/ghosts.hpp"

namespace kola::detail {

template <class Scalar>
RankMatrix<Scalar>::RankMatrix(const Partition& row_partition, const Partition& column_partition,
                               const RankPattern& rank_pattern, const std::optional<View<Scalar>>& values)
    : range(row_partition),
      domain(column_partition),
      pattern(rank_pattern),
      local(values ? LocalMatrix<Scalar>(pattern.local, *values) : LocalMatrix<Scalar>(pattern.local)) {
  if (pattern.coupling) coupling.emplace(pattern.coupling->block);
}

template <class Scalar>
std::vector<LocalMatrix<Scalar>*> RankMatrix<Scalar>::blocks() {
  if (coupling) return {&local, &*coupling};
  return {&local};
}

template <class Scalar>
FirstEntry RankMatrix<Scalar>::locate(const LocalMatrix<Scalar>& block, std::int64_t entry) const {
  const Index row = row_of(context(), block.graph(), entry);
  const Index column = download(context(), block.graph().columns + entry);
  if (&block == &local) return {range.first_owned() + row, domain.first_owned() + column};
  return {range.first_owned() + pattern.coupling->rows[row], pattern.coupling->domain.ghost_indices()[column]};
}

template <class Scalar>
const Scalar* RankMatrix<Scalar>::ship(const Scalar* values, Array<Scalar>& storage) const {
  if (!coupling) return values;
  const Route& route = pattern.coupling->shipment;
  const auto given = static_cast<std::size_t>(pattern.local->input().size);
  std::optional<Exchange<Scalar>> exchange;
  collectively(range.communicator(), [&] {
    exchange.emplace(route);
    if (!route.places.empty()) storage = Array<Scalar>(context(), given + route.places.size());
  });
  if (!storage.empty()) copy_bytes(context(), storage.data(), values, given * sizeof(Scalar));
  exchange->forward(values, storage.data());
  context().fence();  // before the message buffers go
  return storage.empty() ? values : storage.data();
}

template <class Scalar>
const Scalar* RankMatrix<Scalar>::all_values(Array<Scalar>& storage, std::size_t spare_room) const {
  if (!coupling) return local.values().data();
  const std::size_t inside = local.values().size();
  const std::size_t outside = coupling->values().size();
  storage = Array<Scalar>(context(), inside + outside + spare_room);
  copy_bytes(context(), storage.data(), local.values().data(), inside * sizeof(Scalar));
  copy_bytes(context(), storage.data() + inside, coupling->values().data(), outside * sizeof(Scalar));
  return storage.data();
}

template <class Scalar>
void RankMatrix<Scalar>::prepare() {
  local.product();
  if (!coupling) return;
  coupling->product();
  if (halo_) return;
  ghosts_ = Array<Scalar>(context(), coupling->pattern().columns());
  coupled_sums_ = Array<Scalar>(context(), coupling->pattern().rows());
  halo_.emplace(pattern.coupling->domain.ghosts()->route);
}

template <class Scalar>
void RankMatrix<Scalar>::multiply(Scalar* y, const Scalar* x, const Dots<Scalar>& dots) {
  if (!coupling) return local.product().multiply(y, x, dots);
  halo_->forward(x, ghosts_.data(), [&] { local.product().multiply(y, x, dots); });
  add_coupling(y, 1, dots);
}

template <class Scalar>
void RankMatrix<Scalar>::multiply_and_add(Scalar* y, const Scalar* addend, int sign, const Scalar* x) {
  if (!coupling) return local.product().multiply_and_add(y, addend, sign, x);
  halo_->forward(x, ghosts_.data(), [&] { local.product().multiply_and_add(y, addend, sign, x); });
  add_coupling(y, sign, {});
}

template <class Scalar>
GhostedVector<Scalar> RankMatrix<Scalar>::with_ghosts(const Scalar* x) {
  if (coupling) halo_->forward(x, ghosts_.data());
  return {x, ghosts_.data(), domain.locally_owned_size()};
}

template <class Scalar>
void RankMatrix<Scalar>::add_coupling(Scalar* y, int sign, const Dots<Scalar>& dots) {
  using Changes = Sums<Wide<Scalar>, 2>;
  if (coupled_sums_.empty()) return;
  coupling->product().multiply(coupled_sums_.data(), ghosts_.data(), {});
  const Index* rows = pattern.coupling->device_rows.data();
  const Scalar* sums = coupled_sums_.data();
  const bool has_dots = static_cast<bool>(dots);
  reduce<Changes>(
      context(), "kola::SparseMatrix::add_coupling", static_cast<Offset>(coupled_sums_.size()),
      KOLA_LAMBDA(Offset i, Changes & changes) {
        const Index row = rows[i];
        if (has_dots) dots.add(row, -y[row], changes);
        y[row] += static_cast<RealOf<Scalar>>(sign) * sums[i];
        if (has_dots) dots.add(row, y[row], changes);
      },
      KOLA_LAMBDA(const Changes& changes) {
        if (has_dots) dots.products[0] += changes[0];
        if (dots.count == 2) dots.products[1] += changes[1];
      });
}

KOLA_INSTANTIATE(RankMatrix);

}  // namespace kola::detail

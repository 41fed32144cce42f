// A block of vectors, interleaved: the entries of one row lie side by side. A product then reads its matrix once for
// all of them, and each gather fetches whole cache lines.
#pragma once

#include <kola/parallel/partition.hpp>

#include "base/messages.hpp"
#include "device/array.hpp"
#include "device/launch.hpp"

namespace kola::detail {

/// How many of a row's entries one thread takes: a GPU's widest load, or what keeps a CPU's vector units busy.
inline constexpr int pack_size = on_gpu ? 4 : 8;

template <class T>
struct alignas(16) Pack {
  T at[pack_size];

  KOKKOS_INLINE_FUNCTION void add(const T& factor, const Pack& other) {
    KOLA_UNROLL
    for (int c = 0; c < pack_size; ++c) at[c] += factor * other.at[c];
  }
};

/// The width that holds so many vectors.
inline int panel_width(int vectors) { return (vectors + pack_size - 1) / pack_size * pack_size; }

/// Uninitialised. Its width is a whole number of packs, so it may have columns to spare.
template <class T>
class Panel {
 public:
  /// Collective.
  Panel(const Context& context, Index rows, int vectors)
      : context_(context),
        rows_(rows),
        width_(panel_width(vectors)),
        values_(made_collectively(context.communicator(),
                                  [&] { return Array<T>(context, static_cast<std::size_t>(rows) * width_); })) {}

  Panel(const Partition& rows, int vectors) : Panel(rows.context(), rows.locally_owned_size(), vectors) {}

  /// Another of the same shape.
  Panel like() const { return {context_, rows_, width_}; }

  const Context& context() const { return context_; }
  Index rows() const { return rows_; }
  int width() const { return width_; }
  int packs_in_row() const { return width_ / pack_size; }
  Offset pack_count() const { return static_cast<Offset>(values_.size() / pack_size); }

  T* data() const { return values_.data(); }
  Pack<T>* packs() const { return reinterpret_cast<Pack<T>*>(values_.data()); }

 private:
  Context context_;
  Index rows_;
  int width_;
  Array<T> values_;
};

/// Row i of `to` becomes `factor` times row places[i] of `from`, or zero where that is negative. Null places keep
/// their order.
template <class To, class From>
void gather_rows(const Panel<To>& to, const Panel<From>& from, const Index* places, double factor = 1) {
  Pack<To>* result = to.packs();
  const Pack<From>* source = from.packs();
  const int packs = to.packs_in_row();
  for_each(
      to.context(), "kola::Panel::gather_rows", to.pack_count(), KOLA_LAMBDA(Offset i) {
        const Offset row = places != nullptr ? places[i / packs] : i / packs;
        const Pack<From> old = row >= 0 ? source[row * packs + i % packs] : Pack<From>{};
        Pack<To> pack;
        for (int c = 0; c < pack_size; ++c) pack.at[c] = To(widen(old.at[c]) * factor);
        result[i] = pack;
      });
}

}  // namespace kola::detail

#include "vector/panel_kernels.hpp"

#include "base/instantiate.hpp"
#include "device/team.hpp"

namespace kola::detail {
namespace {

/// The rows of a Gram matrix, or of a product, that one thread keeps in registers, each a pack wide.
constexpr int tile_height = on_gpu ? 4 : 2;

/// Runs of rows, each summed on its own. On a CPU, one fits the cache.
struct Runs {
  Runs(Index all_rows, int threads_for_each)
      : rows(all_rows),
        length(on_gpu ? larger(16, static_cast<int>(1.0 * all_rows * threads_for_each / (2 * threads_to_fill_device)))
                      : 256),
        count((all_rows + length - 1) / length) {}

  KOKKOS_INLINE_FUNCTION Index begin(Index run) const { return run * length; }
  KOKKOS_INLINE_FUNCTION Index end(Index run) const { return smaller(rows - begin(run), length) + begin(run); }

  Index rows, length, count;
};

template <class T>
Array<T> room_for(const Context& context, std::size_t count) {
  return made_collectively(context.communicator(), [&] { return Array<T>(context, count); });
}

/// Adds up `size` numbers for each run, and those over the ranks. Later runs are first folded onto the earliest, so
/// that few sums still keep many threads busy.
template <class T>
void sum_runs(const Context& context, void* result, const Array<T>& part_array, Index runs, int size) {
  const Array<T> sum_array = room_for<T>(context, size);
  T* parts = part_array.data();
  T* sums = sum_array.data();
  const Index kept = on_gpu ? smaller(runs, static_cast<Index>(std::sqrt(1.0 * most_lanes * runs))) : runs;
  const std::size_t all = static_cast<std::size_t>(runs) * size;
  const Offset stride = kept * size;
  for_each(
      context, "kola::Panel::fold_runs", kept < runs ? stride : 0, KOLA_LAMBDA(Offset first) {
        T sum = 0;
        for (std::size_t i = first; i < all; i += stride) sum += parts[i];
        parts[first] = sum;
      });
  for_each_team(
      context, "kola::Panel::sum_runs", size, most_lanes, KOLA_LAMBDA(const Team& team, Index i) {
        T sum = 0;
        for (Index run = team.lane; run < kept; run += team.size)
          sum += parts[static_cast<std::size_t>(run) * size + i];
        sum = team.sum(sum);
        if (team.lane == 0) sums[i] = sum;
      });
  copy_bytes(context, result, sums, size * sizeof(T));
  context.fence();
  sum_numbers(context.communicator(), static_cast<double*>(result),
              static_cast<int>(size * sizeof(T) / sizeof(double)));
}

template <class Scalar, class Number>
Array<Scalar> upload_as(const Context& context, const std::vector<Number>& numbers) {
  std::vector<Scalar> converted;
  converted.reserve(numbers.size());
  for (const Number& number : numbers) converted.push_back(Scalar(number));
  return made_collectively(context.communicator(), [&] { return upload(context, converted); });
}

template <class Scalar>
struct Term {
  const Pack<Scalar>* packs;
  int packs_in_row;
};

/// A tile of Y = Σ Xₖ Cₖ.
template <class Scalar>
struct TileOfProduct {
  static constexpr int most_terms = 3;

  Term<Scalar> terms[most_terms];
  const Pack<Scalar>* coefficients;
  Pack<Scalar>* result;
  int packs;
  Index rows;

  KOKKOS_INLINE_FUNCTION void operator()(Offset thread) const {
    const Index first = static_cast<Index>(thread / packs) * tile_height;
    const Pack<Scalar>* factors = coefficients + thread % packs;
    Pack<Scalar> sums[tile_height] = {};
    for (const Term<Scalar>& term : terms)
      for (int k = 0; k < term.packs_in_row; ++k) {
        Pack<Scalar> entries[tile_height];
        KOLA_UNROLL
        for (int i = 0; i < tile_height; ++i)
          entries[i] = term.packs[static_cast<std::size_t>(smaller(first + i, rows - 1)) * term.packs_in_row + k];
        KOLA_UNROLL
        for (int c = 0; c < pack_size; ++c, factors += packs) {
          const Pack<Scalar> row = *factors;
          KOLA_UNROLL
          for (int i = 0; i < tile_height; ++i) sums[i].add(entries[i].at[c], row);
        }
      }
    KOLA_UNROLL
    for (int i = 0; i < tile_height; ++i)
      if (first + i < rows) result[static_cast<std::size_t>(first + i) * packs + thread % packs] = sums[i];
  }
};

}  // namespace

template <class Scalar>
void PanelKernels<Scalar>::clear(const Block& x) {
  if (x.pack_count() > 0) clear_bytes(x.context().execution_space(), x.data(), x.pack_count() * sizeof(Pack<Scalar>));
}

template <class Scalar>
void PanelKernels<Scalar>::set_column(const Block& x, int column, const Scalar* vector) {
  Scalar* entries = x.data();
  const std::size_t width = x.width();
  for_each(
      x.context(), "kola::Panel::set_column", x.rows(),
      KOLA_LAMBDA(Offset row) { entries[row * width + column] = vector[row]; });
}

template <class Scalar>
void PanelKernels<Scalar>::get_column(Scalar* vector, const Block& x, int column, bool adds) {
  const Scalar* entries = x.data();
  const std::size_t width = x.width();
  for_each(
      x.context(), "kola::Panel::get_column", x.rows(),
      KOLA_LAMBDA(Offset row) { vector[row] = entries[row * width + column] + (adds ? vector[row] : Scalar(0)); });
}

template <class Scalar>
auto PanelKernels<Scalar>::dots(const Block& x, const Block& y) -> Numbers {
  const int packs = x.packs_in_row();
  const Runs runs(x.rows(), packs);
  const auto part_array = room_for<Wide<Scalar>>(x.context(), static_cast<std::size_t>(runs.count) * x.width());
  auto* parts = reinterpret_cast<Pack<Wide<Scalar>>*>(part_array.data());
  const Pack<Scalar>* left = x.packs();
  const Pack<Scalar>* right = y.packs();
  for_each(
      x.context(), "kola::Panel::dots", runs.count * packs, KOLA_LAMBDA(Offset thread) {
        const auto run = static_cast<Index>(thread / packs);
        Pack<Wide<Scalar>> sums = {};
        for (std::size_t row = runs.begin(run), end = runs.end(run); row < end; ++row) {
          const Pack<Scalar> u = left[row * packs + thread % packs], v = right[row * packs + thread % packs];
          KOLA_UNROLL
          for (int c = 0; c < pack_size; ++c) sums.at[c] += inner(u.at[c], v.at[c]);
        }
        parts[thread] = sums;
      });
  Numbers result(x.width());
  sum_runs(x.context(), result.data(), part_array, runs.count, x.width());
  return result;
}

template <class Scalar>
std::vector<double> PanelKernels<Scalar>::norms(const Block& x) {
  std::vector<double> result;
  for (const Number& squares : dots(x, x)) result.push_back(std::sqrt(std::real(squares)));
  return result;
}

template <class Scalar>
void PanelKernels<Scalar>::combine(const Block& z, const Numbers& a, const Block& x, const Numbers& b, const Block& y) {
  Numbers both = a;
  both.insert(both.end(), b.begin(), b.end());
  const Array<Scalar> factor_array = upload_as<Scalar>(z.context(), both);
  const auto* factors = reinterpret_cast<const Pack<Scalar>*>(factor_array.data());
  const Pack<Scalar>* first = x.packs();
  const Pack<Scalar>* second = y.packs();
  Pack<Scalar>* result = z.packs();
  const int packs = z.packs_in_row();
  for_each(
      z.context(), "kola::Panel::combine", z.pack_count(), KOLA_LAMBDA(Offset i) {
        const Pack<Scalar> u = first[i], v = second[i], of_u = factors[i % packs], of_v = factors[packs + i % packs];
        Pack<Scalar> sum;
        KOLA_UNROLL
        for (int c = 0; c < pack_size; ++c)
          sum.at[c] = of_u.at[c] * (of_u.at[c] != Scalar(0) ? u.at[c] : Scalar(0)) +
                      of_v.at[c] * (of_v.at[c] != Scalar(0) ? v.at[c] : Scalar(0));
        result[i] = sum;
      });
}

template <class Scalar>
auto PanelKernels<Scalar>::gram(const Block& x, const Block& y) -> Dense<Number> {
  using Sum = Pack<Wide<Scalar>>;
  const int packs = y.packs_in_row();
  const int tiles = x.width() / tile_height * packs;
  const std::size_t width = x.width();
  const Runs runs(x.rows(), tiles);
  const auto part_array = room_for<Wide<Scalar>>(x.context(), runs.count * width * y.width());
  auto* parts = reinterpret_cast<Sum*>(part_array.data());
  const Scalar* left = x.data();
  const Pack<Scalar>* right = y.packs();
  for_each(
      x.context(), "kola::Panel::gram", runs.count * tiles, KOLA_LAMBDA(Offset thread) {
        const auto run = static_cast<Index>(thread / tiles);
        const int first = thread % tiles / packs * tile_height, pack = thread % packs;
        Sum sums[tile_height] = {};
        for (std::size_t row = runs.begin(run), end = runs.end(run); row < end; ++row) {
          const Pack<Scalar> v = right[row * packs + pack];
          KOLA_UNROLL
          for (int i = 0; i < tile_height; ++i) {
            const Scalar u = left[row * width + first + i];
            KOLA_UNROLL
            for (int c = 0; c < pack_size; ++c) sums[i].at[c] += inner(u, v.at[c]);
          }
        }
        KOLA_UNROLL
        for (int i = 0; i < tile_height; ++i) parts[(run * width + first + i) * packs + pack] = sums[i];
      });
  Dense<Number> result(x.width(), y.width());
  sum_runs(x.context(), result.values.data(), part_array, runs.count, x.width() * y.width());
  return result;
}

template <class Scalar>
void PanelKernels<Scalar>::multiply(const Block& y, const std::vector<const Block*>& terms,
                                    const Dense<Number>& coefficients) {
  const Array<Scalar> factors = upload_as<Scalar>(y.context(), coefficients.values);
  TileOfProduct<Scalar> tile{
      {}, reinterpret_cast<const Pack<Scalar>*>(factors.data()), y.packs(), y.packs_in_row(), y.rows()};
  for (std::size_t k = 0; k < terms.size(); ++k) tile.terms[k] = {terms[k]->packs(), terms[k]->packs_in_row()};
  for_each(y.context(), "kola::Panel::multiply", (y.rows() + tile_height - 1) / tile_height * y.packs_in_row(), tile);
}

#define KOLA_MAKE(Scalar) template struct PanelKernels<Scalar>;
KOLA_FOR_EACH_SCALAR(KOLA_MAKE)
#undef KOLA_MAKE

}  // namespace kola::detail

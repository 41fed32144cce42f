#include "krylov/singularity_note.hpp"

#include "base/instantiate.hpp"
#include "krylov/mode_fit.hpp"
#include "krylov/null_vector.hpp"
#include "vector/work_vector.hpp"

namespace kola::detail {
namespace {

/// The first row in which |v| is about as large as anywhere, so that rounding does not choose among equals.
template <class Scalar>
GlobalIndex find_peak(const Partition& partition, const Scalar* v) {
  const double nearly_largest = (1 - null_entry_tolerance) * VectorKernels<Scalar>(partition).largest(v);
  const GlobalIndex first = partition.first_owned();
  const auto add = KOLA_LAMBDA(Offset i, First & peak) {
    if (magnitude(v[i]) >= nearly_largest) peak.add(first + i);
  };
  return reduce_over_ranks<First>(partition.context(), "kola::Solver::find_peak", partition.locally_owned_size(), add)
      .index;
}

/// Scales `v` to 1 at its peak, and returns that row.
template <class Scalar>
GlobalIndex scale_to_peak(Vector<Scalar>& v) {
  const Partition& partition = v.partition();
  const GlobalIndex row = find_peak(partition, v.data());
  Sums<Wide<Scalar>> peak;
  if (partition.owner(row) == partition.communicator().rank())
    peak[0] = widen(download(partition.context(), v.data() + (row - partition.first_owned())));
  VectorKernels<Scalar>(partition).divide(v.data(), Scalar(join_across(partition.communicator(), peak)[0]));
  return row;
}

/// Whether the matrix annihilates `v`, whose entries are 0 and 1.
template <class Scalar>
bool annihilates(Matrix<Scalar>& matrix, Vector<Scalar>& v) {
  auto image = WorkVector<Scalar>::on_all_ranks(matrix.range());
  auto floors = WorkVector<double>::on_all_ranks(matrix.range());
  return null_distance<Scalar>(matrix, v, image, floors.data()).is_null();
}

template <class Scalar>
bool all_translations_are_free(Matrix<Scalar>& matrix, const Modes<Wide<Scalar>>& modes) {
  auto translation = WorkVector<Scalar>::on_all_ranks(matrix.range());
  Scalar* t = translation.data();
  const int size = modes.node_size;
  for (int axis = 0; axis < modes.dimension; ++axis) {
    for_each(
        matrix.context(), "kola::Solver::translation", translation.locally_owned_size(),
        KOLA_LAMBDA(Offset i) { t[i] = i % size == axis ? 1 : 0; });
    if (!annihilates<Scalar>(matrix, translation)) return false;
  }
  return true;
}

/// As in "z" or "(0.6, 0.8, 0)".
template <class Number>
std::string direction(const Number* components, int dimension) {
  const auto is_smaller = [](const Number& a, const Number& b) { return magnitude(a) < magnitude(b); };
  const Number* largest = std::max_element(components, components + dimension, is_smaller);
  double squares = 0;
  for (int axis = 0; axis < dimension; ++axis) squares += squared_magnitude(components[axis] / *largest);
  if (squares < 1 + null_entry_tolerance) return {"xyz"[largest - components]};
  std::string text;
  for (int axis = 0; axis < dimension; ++axis) {
    const double hundredths = std::round(100 * real_part(components[axis] / *largest) / std::sqrt(squares));
    text += join(axis == 0 ? "(" : ", ", hundredths == 0 ? 0 : hundredths / 100);
  }
  return text + ")";
}

/// The words that follow "The matrix is singular: nothing", if the motion is a combination of the `modes`.
template <class Scalar>
std::optional<Wordings> describe_as_modes(Matrix<Scalar>& matrix, const Scalar* v, GlobalIndex row,
                                          const Modes<Wide<Scalar>>& modes) {
  LocalFit<Wide<Scalar>> fit;
  if (matrix.range().owner(row) == matrix.ranks().rank())
    fit = fit_modes_around(matrix.rows(), v, static_cast<Index>(row - matrix.range().first_owned()), modes);
  fit = join_across(matrix.ranks(), fit);
  if (fit.mismatches[0] > 0) return std::nullopt;
  constexpr double least_rotation = 0.25;  // of the peak; an empirical choice
  const GlobalMatch match = compare_on_all_rows(matrix, v, modes, fit.coefficients);
  const Wide<Scalar>* coefficients = fit.coefficients.value;
  const std::string motion =
      modes.dimension == 0                       ? "a combination of the near-nullspace vectors"
      : all_translations_are_free(matrix, modes) ? "a rigid-body motion in any direction"
      : match.rotation.value < least_rotation    ? "a translation along " + direction(coefficients, modes.dimension)
      : modes.dimension == 2                     ? "a rotation about z"
                                                 : "a rotation about " + direction(coefficients + modes.count - 3, 3);
  return worded(match.missed[0] == 0 ? "holds this body" : "holds a part of this body", " against ", motion,
                ", which moves row ", Position{row}, ", and the load is not in balance.");
}

/// The same, if the rows in which `motion` is 1 are free to move alone. It then becomes that constant exactly.
template <class Scalar>
std::optional<Wordings> describe_as_constant(Matrix<Scalar>& matrix, Vector<Scalar>& motion, GlobalIndex row,
                                             bool is_hermitian) {
  const VectorKernels<Scalar> kernels(matrix.range());
  auto constant = WorkVector<Scalar>::on_all_ranks(matrix.range());
  const Scalar* v = motion.data();
  Scalar* ones = constant.data();
  for_each(
      matrix.context(), "kola::Solver::round_motion", motion.locally_owned_size(),
      KOLA_LAMBDA(Offset i) { ones[i] = magnitude(v[i] - Scalar(1)) <= null_entry_tolerance ? 1 : 0; });
  if (!annihilates<Scalar>(matrix, constant)) return std::nullopt;
  kernels.copy(motion.data(), ones);
  const auto count = static_cast<GlobalIndex>(kernels.sum_of_magnitudes(ones));
  if (count == 1) return worded("determines the unknown of row ", Position{row}, ".");
  const bool is_whole = count == row_kinds_of(matrix).count(RowKind::free);
  const char* imbalance = !is_hermitian ? ", and b is not in balance"
                          : is_whole    ? ", and b does not sum to zero"
                                        : ", and b does not sum to zero there";
  return worded("fixes a constant that can be added to ", is_whole ? "all" : join("a part of ", count),
                " unknowns, such as that of row ", Position{row}, imbalance, ".");
}

template <class Scalar>
std::shared_ptr<Vector<Scalar>> new_vector(const Partition& partition) {
  return made_collectively(partition.communicator(), [&] { return std::make_shared<Vector<Scalar>>(partition); });
}

}  // namespace

template <class Scalar>
SingularityNote<Scalar> SingularityNote<Scalar>::of_null_vector(System<Scalar>& matrix,
                                                                const Vector<Scalar>& null_vector, bool is_hermitian) {
  const auto motion = new_vector<Scalar>(matrix.range());
  VectorKernels<Scalar>(matrix.range()).copy(motion->data(), null_vector.data());
  const GlobalIndex row = scale_to_peak(*motion);
  std::optional<Wordings> name;
  if (Matrix<Scalar>* entries = matrix.assembled()) {
    const Modes<Wide<Scalar>>* modes = entries->hints().near_nullspace.get();
    if (modes != nullptr && modes->count > 1) name = describe_as_modes(*entries, motion->data(), row, *modes);
    if (!name) name = describe_as_constant(*entries, *motion, row, is_hermitian);
  }
  const Wordings any = worded("resists a motion that is largest in row ", Position{row},
                              ", such as a rigid-body motion or a mechanism, and b is not in balance.");
  return {worded("The matrix is singular: nothing ") + name.value_or(any), row, motion};
}

template <class Scalar>
SingularityNote<Scalar> SingularityNote<Scalar>::of_empty_row(Matrix<Scalar>& matrix, const Vector<Scalar>& b) {
  const Partition& partition = matrix.range();
  const auto motion = new_vector<Scalar>(partition);
  const RowKinds::Lookup kinds = row_kinds_of(matrix).lookup();
  const Scalar* load = b.data();
  Scalar* v = motion->data();
  for_each(
      matrix.context(), "kola::Solver::pick_empty_rows", partition.locally_owned_size(),
      KOLA_LAMBDA(Offset i) { v[i] = kinds[i] == RowKind::empty ? load[i] : Scalar(0); });
  const GlobalIndex row = find_peak(partition, v);
  const GlobalIndex own_row = row - partition.first_owned();
  for_each(
      matrix.context(), "kola::Solver::unit_vector", partition.locally_owned_size(),
      KOLA_LAMBDA(Offset i) { v[i] = i == own_row ? 1 : 0; });
  auto column = WorkVector<Scalar>::on_all_ranks(partition);
  matrix.apply(column, *motion, {});
  const bool is_free = VectorKernels<Scalar>(partition).largest(column.data()) == 0;
  return {worded("The matrix is singular: row ", Position{row}, " is empty, but b is not zero there."), row,
          is_free ? motion : nullptr};
}

KOLA_INSTANTIATE(SingularityNote);

}  // namespace kola::detail

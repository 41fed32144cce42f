// Matrices that have entries, and their hints.
#include "operator/matrix.hpp"

#include "interop/c/arrays.hpp"
#include "interop/c/handles.hpp"

namespace kola::c {
namespace {

enum class Format { csr, coo };

struct MatrixInput {
  Format format;
  std::int64_t local_m;
  std::int64_t local_n;
  kola_array rows;  ///< Or their offsets.
  kola_array columns;
  kola_array values;
  int flags;
};

Triangle triangle_of(int flags) {
  if ((flags & ~(KOLA_ONE_BASED | KOLA_UPPER | KOLA_LOWER)) != 0)
    throw UsageError("the flags ", flags, " include one that Kola " KOLA_VERSION " does not know.");
  if ((flags & KOLA_UPPER) != 0 && (flags & KOLA_LOWER) != 0)
    throw UsageError("the input cannot be both KOLA_UPPER and KOLA_LOWER. For a whole matrix, give neither.");
  if ((flags & KOLA_UPPER) != 0) return Triangle::upper;
  return (flags & KOLA_LOWER) != 0 ? Triangle::lower : Triangle::general;
}

kola_matrix import_matrix(Call& call, const Context& context, const MatrixInput& input) {
  const Communicator& ranks = context.communicator();
  const int base = input.flags & KOLA_ONE_BASED;
  call.one_based = base == 1;
  const Partition range = Partition::from_owned_size(input.local_m, context);
  const Partition domain = Partition::from_owned_size(input.local_n, context);
  const std::vector<GlobalIndex> scalars = detail::gather_numbers(ranks, input.values.type);

  Triangle triangle = Triangle::general;
  ZeroBased rows;
  ZeroBased columns;
  detail::collectively(ranks, [&] {
    triangle = triangle_of(input.flags);
    check_array(input.values, "the values");
    if (input.values.type != scalars[0]) throw UsageError("the values have another type than those of rank 0.");
    columns = ZeroBased::indices(context, input.columns, "the columns", base);
    rows = input.format == Format::csr ? ZeroBased::offsets(range, input.rows, input.columns.size, base)
                                       : ZeroBased::indices(context, input.rows, "the rows", base);
  });
  auto any = with_scalar<LinearOperator>(input.values.type, [&](auto scalar) {
    using Matrix = SparseMatrix<decltype(scalar)>;
    const auto values = as_values<decltype(scalar)>(input.values);
    return LinearOperator<decltype(scalar)>(
        input.format == Format::csr ? Matrix(range, domain, rows.get(), columns.get(), values, triangle)
                                    : Matrix::from_coo(range, domain, rows.get(), columns.get(), values, triangle));
  });
  return {std::move(any), call.one_based};
}

template <class Scalar>
InputValues<Scalar> checked_values(const Context& context, const kola_array& array, const char* name) {
  detail::collectively(context.communicator(), [&] { check_array(array, name, type_of<Scalar>()); });
  return as_values<Scalar>(array);
}

template <class Scalar>
void update_values(SparseMatrix<Scalar>& A, const kola_array& values) {
  A.update_values(checked_values<Scalar>(A.context(), values, "the values"));
}

/// Copies `count` vectors that lie one after another.
template <class Scalar>
std::vector<Vector<Scalar>> split_vectors(const Partition& partition, int count, const kola_array& array,
                                          const char* name) {
  const std::int64_t size = partition.locally_owned_size();
  const std::vector<GlobalIndex> counts = detail::gather_numbers(partition.communicator(), count);
  detail::collectively(partition.communicator(), [&] {
    if (count < 0) throw UsageError("the number of vectors cannot be negative, but is ", count, ".");
    if (count != counts[0]) throw UsageError("there are ", count, " vectors, but ", counts[0], " on rank 0.");
    check_array(array, name, type_of<Scalar>(), count * size);
  });
  std::vector<Vector<Scalar>> vectors;
  vectors.reserve(count);
  for (int c = 0; c < count; ++c)
    vectors.emplace_back(partition, InputValues<Scalar>(static_cast<const Scalar*>(array.data) + c * size, size));
  return vectors;
}

template <class Scalar>
void set_near_nullspace(SparseMatrix<Scalar>& A, int count, const kola_array& vectors) {
  A.set_near_nullspace(split_vectors<Scalar>(A.range(), count, vectors, "the vectors"));
}

template <class Scalar>
void set_nullspace(LinearOperator<Scalar>& A, int count, const kola_array& vectors, const kola_array& left_vectors) {
  // A rank without rows cannot tell by its own array whether there are left vectors.
  const bool has_left = detail::on_any_rank(A.context().communicator(), left_vectors.size != 0);
  const auto right = split_vectors<Scalar>(A.domain(), count, vectors, "the vectors");
  A.set_nullspace(right, split_vectors<Scalar>(A.range(), has_left ? count : 0, left_vectors, "the left vectors"));
}

/// Collective. An empty array may be of any type.
ZeroBased indices_or_none(const Context& context, const kola_array& array, const char* name, int base) {
  ZeroBased indices;
  detail::collectively(context.communicator(), [&] {
    if (array.size != 0) indices = ZeroBased::indices(context, array, name, base);
  });
  return indices;
}

/// A handle that is to be a hint of `A`.
template <class Scalar>
SparseMatrix<Scalar> hint_for(const SparseMatrix<Scalar>& A, kola_matrix* handle, const char* name) {
  return detail::made_collectively(A.context().communicator(), [&] {
    const auto* typed = std::get_if<LinearOperator<Scalar>>(&look_up(handle).any);
    auto hint = typed != nullptr ? with_entries(*typed) : std::nullopt;
    if (!hint) throw UsageError(name, " must have entries, of the matrix's type ", name_of(type_of<Scalar>()), ".");
    return std::move(*hint);
  });
}

/// Calls work(matrix) with the SparseMatrix that the handle stands for, as the C function of that name.
template <class Work>
kola_status visit_entries(const char* function, kola_matrix* handle, const Work& work) {
  return guarded(function, [&](Call& call) {
    look_up(handle).visit(call, [&](const auto& any) {
      auto A = with_entries(any);
      if (!A) throw UsageError("this matrix is known only by its products, and has no entries.");
      work(*A);
    });
  });
}

}  // namespace

template <class Scalar>
std::optional<SparseMatrix<Scalar>> with_entries(const LinearOperator<Scalar>& A) {
  auto matrix = std::dynamic_pointer_cast<detail::Matrix<Scalar>>(A.action().shared_from_this());
  if (!matrix) return std::nullopt;
  return SparseMatrix<Scalar>(std::move(matrix));
}

#define KOLA_MAKE(Scalar) template std::optional<SparseMatrix<Scalar>> with_entries(const LinearOperator<Scalar>&);
KOLA_FOR_EACH_SCALAR(KOLA_MAKE)
#undef KOLA_MAKE

}  // namespace kola::c

using namespace kola::c;

kola_status kola_matrix_create_csr(kola_matrix** matrix, kola_context* context, int64_t local_m, int64_t local_n,
                                   kola_array offsets, kola_array columns, kola_array values, int flags) {
  const MatrixInput input{Format::csr, local_m, local_n, offsets, columns, values, flags};
  return guarded(__func__, [&](Call& call) {
    create(matrix, [&] { return import_matrix(call, look_up(context).context, input); });
  });
}

kola_status kola_matrix_create_coo(kola_matrix** matrix, kola_context* context, int64_t local_m, int64_t local_n,
                                   kola_array rows, kola_array columns, kola_array values, int flags) {
  const MatrixInput input{Format::coo, local_m, local_n, rows, columns, values, flags};
  return guarded(__func__, [&](Call& call) {
    create(matrix, [&] { return import_matrix(call, look_up(context).context, input); });
  });
}

kola_status kola_matrix_update_values(kola_matrix* matrix, kola_array values) {
  return visit_entries(__func__, matrix, [&](auto& A) { update_values(A, values); });
}

kola_status kola_matrix_set_coordinates(kola_matrix* matrix, int dimension, kola_array coordinates) {
  return visit_entries(__func__, matrix, [&](auto& A) {
    A.set_coordinates(checked_values<double>(A.context(), coordinates, "the coordinates"), dimension);
  });
}

kola_status kola_matrix_set_near_nullspace(kola_matrix* matrix, int count, kola_array vectors) {
  return visit_entries(__func__, matrix, [&](auto& A) { set_near_nullspace(A, count, vectors); });
}

kola_status kola_matrix_set_nullspace(kola_matrix* matrix, int count, kola_array vectors, kola_array left_vectors) {
  return guarded(__func__, [&](Call& call) {
    look_up(matrix).visit(call, [&](auto& A) { set_nullspace(A, count, vectors, left_vectors); });
  });
}

kola_status kola_matrix_set_fields(kola_matrix* matrix, kola_array fields) {
  return visit_entries(__func__, matrix,
                       [&](auto& A) { A.set_fields(indices_or_none(A.context(), fields, "the fields", 0).get()); });
}

kola_status kola_matrix_set_second_field(kola_matrix* matrix, kola_array rows) {
  return visit_entries(__func__, matrix, [&](auto& A) {
    A.set_second_field(indices_or_none(A.context(), rows, "the rows", look_up(matrix).one_based ? 1 : 0).get());
  });
}

kola_status kola_matrix_set_gradient(kola_matrix* matrix, kola_matrix* gradient, int dimension,
                                     kola_array coordinates) {
  return visit_entries(__func__, matrix, [&](auto& A) {
    const auto points = checked_values<double>(A.context(), coordinates, "the coordinates");
    A.set_gradient(hint_for(A, gradient, "the gradient"), points, dimension);
  });
}

kola_status kola_matrix_set_curl(kola_matrix* matrix, kola_matrix* curl, kola_matrix* gradient,
                                 kola_array coordinates) {
  return visit_entries(__func__, matrix, [&](auto& A) {
    const auto points = checked_values<double>(A.context(), coordinates, "the coordinates");
    A.set_curl(hint_for(A, curl, "the curl"), hint_for(A, gradient, "the gradient"), points);
  });
}

kola_status kola_matrix_set_edge_interpolation(kola_matrix* matrix, kola_matrix* gradient, int dimension,
                                               kola_matrix* to_edges) {
  return visit_entries(__func__, matrix, [&](auto& A) {
    A.set_gradient(hint_for(A, gradient, "the gradient"), hint_for(A, to_edges, "the interpolation"), dimension);
  });
}

kola_status kola_matrix_set_face_interpolation(kola_matrix* matrix, kola_matrix* curl, kola_matrix* to_faces,
                                               kola_matrix* to_edges) {
  return visit_entries(__func__, matrix, [&](auto& A) {
    A.set_curl(hint_for(A, curl, "the curl"), hint_for(A, to_faces, "an interpolation"),
               hint_for(A, to_edges, "an interpolation"));
  });
}

kola_status kola_matrix_destroy(kola_matrix** matrix) {
  return guarded(__func__, [&](Call&) { destroy(matrix); });
}

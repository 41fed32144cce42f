// Products with any matrix, and matrices that are only products.
#include "interop/c/handles.hpp"
#include "interop/c/operands.hpp"

namespace kola::c {
namespace {

enum class Product { plain, transposed, queued };

template <class Scalar>
void write_product(const LinearOperator<Scalar>& A, Product product, const kola_array& y, const kola_array& x) {
  const bool transposed = product == Product::transposed;
  Operands<Scalar> operands({transposed ? A.domain() : A.range(), y, "y"},
                            {transposed ? A.range() : A.domain(), x, "x"}, /*reads_result=*/false);
  if (transposed) {
    A.Tvmult(operands.result(), operands.source());
  } else {
    A.vmult(operands.result(), operands.source());
  }
  if (product != Product::queued || !operands.are_in_place()) operands.write_back();
}

kola_status multiply(const char* function, kola_matrix* matrix, Product product, const kola_array& y,
                     const kola_array& x) {
  return guarded(function, [&](Call& call) {
    look_up(matrix).visit(call, [&](const auto& A) { write_product(A, product, y, x); });
  });
}

template <class Scalar>
typename LinearOperator<Scalar>::Function as_function(kola_product_function product, void* user) {
  if (product == nullptr) return {};
  return [product, user](Vector<Scalar>& y, const Vector<Scalar>& x) {
    check_callback(product(user, kola_array_of(type_of<Scalar>(), y.data(), y.locally_owned_size()),
                           kola_array_of(type_of<Scalar>(), x.data(), x.locally_owned_size())),
                   "product");
  };
}

}  // namespace
}  // namespace kola::c

using namespace kola::c;

kola_status kola_matrix_create_callback(kola_matrix** matrix, kola_context* context, int64_t local_m, int64_t local_n,
                                        kola_type scalar, kola_product_function multiply,
                                        kola_product_function multiply_transposed, void* user) {
  const auto make = [&](auto zero) {
    using Scalar = decltype(zero);
    const auto range = kola::Partition::from_owned_size(local_m, look_up(context).context);
    const auto domain = kola::Partition::from_owned_size(local_n, range.context());
    return kola::LinearOperator<Scalar>(range, domain, as_function<Scalar>(multiply, user),
                                        as_function<Scalar>(multiply_transposed, user));
  };
  return guarded(__func__, [&](Call&) {
    create(matrix, [&] { return kola_matrix{with_scalar<kola::LinearOperator>(scalar, make)}; });
  });
}

kola_status kola_matrix_multiply(kola_matrix* matrix, kola_array y, kola_array x) {
  return multiply(__func__, matrix, Product::plain, y, x);
}

kola_status kola_matrix_multiply_transposed(kola_matrix* matrix, kola_array y, kola_array x) {
  return multiply(__func__, matrix, Product::transposed, y, x);
}

kola_status kola_matrix_enqueue_multiply(kola_matrix* matrix, kola_array y, kola_array x) {
  return multiply(__func__, matrix, Product::queued, y, x);
}

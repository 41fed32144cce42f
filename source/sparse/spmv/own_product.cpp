#include "sparse/spmv/own_product.hpp"

#include "base/instantiate.hpp"
#include "sparse/spmv/layout.hpp"
#include "vector/fused_dots.hpp"

namespace kola::detail {
namespace {

template <class Scalar>
struct StoreSum {
  Scalar* y;
  const Scalar* addend;
  RealOf<Scalar> sign;

  KOKKOS_INLINE_FUNCTION void operator()(Offset row, const Scalar& value) const {
    y[row] = addend != nullptr ? addend[row] + sign * value : value;
  }
};

template <class Scalar, int B>
class OwnProduct final : public Product<Scalar> {
 public:
  explicit OwnProduct(const Pattern& pattern)
      : context_(pattern.context()),
        layout_(context_, pattern.node_graph(), B, nullptr, nullptr, NodeOrder::any),
        threads_(pattern.rows() / B * decltype(layout_.template rows<B>(nullptr))::threads_per_node) {}

  void load(const Scalar* values) override { layout_.template load_csr<B>(values); }
  void unload() override { layout_.unload(); }

  void multiply(Scalar* y, const Scalar* x, const Dots<Scalar>& dots) override {
    if (!dots) return multiply_and_add(y, nullptr, 1, x);
    layout_.template start_product<B>(x);
    compute_rows_and_dots(context_, "kola::SparseMatrix::vmult_and_dot", threads_, layout_.template rows<B>(x), y,
                          dots);
  }

  void multiply_and_add(Scalar* y, const Scalar* addend, int sign, const Scalar* x) override {
    layout_.template start_product<B>(x);
    for_each(context_, "kola::SparseMatrix::vmult", threads_,
             store_rows(layout_.template rows<B>(x), StoreSum<Scalar>{y, addend, static_cast<RealOf<Scalar>>(sign)}));
  }

 private:
  Context context_;
  Layout<Scalar> layout_;
  Offset threads_;
};

}  // namespace

template <class Scalar>
std::unique_ptr<Product<Scalar>> make_own_product(const Pattern& pattern) {
  std::unique_ptr<Product<Scalar>> product;
  with_node_size(pattern.node_size(),
                 [&](auto size) { product = std::make_unique<OwnProduct<Scalar, decltype(size)::value>>(pattern); });
  return product;
}

#define KOLA_MAKE(Scalar) template std::unique_ptr<Product<Scalar>> make_own_product(const Pattern&);
KOLA_FOR_EACH_SCALAR(KOLA_MAKE)
#undef KOLA_MAKE

}  // namespace kola::detail

#include <sstream>

#include "support/on_device.hpp"

namespace kola::test {
namespace {

/// The operands are small integers, so every expected value is exact.
template <class Scalar>
class Vectors : public testing::Test {
 protected:
  static constexpr int size = 1027;
  const Numbers x = integers(size, field_of<Scalar>, 1);
  const Numbers y = integers(size, field_of<Scalar>, 2);
  const Numbers z = integers(size, field_of<Scalar>, 3);
  const Scalar a = scalar<Scalar>({3, -2});
  const Scalar b = scalar<Scalar>({-0.5, 1});
  Vector<Scalar> u = device_vector<Scalar>(x);
  Vector<Scalar> v = device_vector<Scalar>(y);
  Vector<Scalar> w = device_vector<Scalar>(z);
};
TYPED_TEST_SUITE(Vectors, Scalars);

TYPED_TEST(Vectors, CombineLinearly) {
  const Number alpha = number(this->a);
  const Number beta = number(this->b);
  Numbers expected = this->x;
  const auto now_is = [&](const Numbers& next) { return is_near(numbers(this->u), expected = next, 0); };
  this->u += this->v;
  EXPECT_TRUE(now_is(plus(expected, 1, this->y)));
  this->u -= this->w;
  EXPECT_TRUE(now_is(plus(expected, -1, this->z)));
  this->u *= this->a;
  EXPECT_TRUE(now_is(scaled(expected, alpha)));
  this->u /= scalar<TypeParam>({2, 2});
  EXPECT_TRUE(now_is(scaled(expected, 1.0 / number(scalar<TypeParam>({2, 2})))));
  this->u.add(this->a);
  EXPECT_TRUE(now_is(plus(expected, alpha, Numbers(this->size, 1))));
  this->u.add(this->a, this->v);
  EXPECT_TRUE(now_is(plus(expected, alpha, this->y)));
  this->u.add(this->a, this->v, this->b, this->w);
  EXPECT_TRUE(now_is(plus(plus(expected, alpha, this->y), beta, this->z)));
  this->u.sadd(this->b, this->v);
  EXPECT_TRUE(now_is(plus(this->y, beta, expected)));
  this->u.sadd(this->b, this->a, this->w);
  EXPECT_TRUE(now_is(plus(scaled(expected, beta), alpha, this->z)));
  this->u.scale(this->v);
  EXPECT_TRUE(now_is(multiply(diagonal_matrix(this->y), expected)));
}

TYPED_TEST(Vectors, OverwriteNaN) {
  this->u = scalar<TypeParam>(not_a_number);
  this->u.equ(this->a, this->v);
  EXPECT_EQ(numbers(this->u), scaled(this->y, number(this->a)));
  this->u = scalar<TypeParam>(not_a_number);
  this->u = this->b;
  EXPECT_EQ(numbers(this->u), Numbers(this->size, number(this->b)));
}

TYPED_TEST(Vectors, ConjugateTheSecondOperandOfADotProduct) {
  EXPECT_EQ(number(this->u.dot(this->v)), dot(this->x, this->y));
  EXPECT_EQ(number(this->v * this->u), dot(this->y, this->x));
  const Numbers sum = plus(this->x, number(this->a), this->y);
  EXPECT_EQ(number(this->u.add_and_dot(this->a, this->v, this->w)), dot(sum, this->z));
  EXPECT_EQ(numbers(this->u), sum);
}

TYPED_TEST(Vectors, MayBeTheirOwnOperands) {
  const Numbers sum = plus(this->x, number(this->a), this->y);
  EXPECT_EQ(number(this->u.add_and_dot(this->a, this->v, this->u)), dot(sum, sum));
  this->v.add(2, this->v, 3, this->v);
  EXPECT_EQ(numbers(this->v), scaled(this->y, 6));
  this->w.sadd(-1, this->w);
  EXPECT_TRUE(this->w.all_zero());
}

TYPED_TEST(Vectors, HaveTheNormsAndMeanOfTheirDefinitions) {
  const double tolerance = 100 * epsilon_of<TypeParam>;
  double sum = 0;
  for (const Number& value : this->x) sum += std::abs(value);
  EXPECT_NEAR(this->u.l1_norm() / sum, 1, tolerance);
  EXPECT_NEAR(this->u.l2_norm() / norm(this->x), 1, tolerance);
  EXPECT_NEAR(this->u.linfty_norm() / largest_row_sum(diagonal_matrix(this->x)), 1, tolerance);
  EXPECT_EQ(this->u.norm_sqr(), dot(this->x, this->x).real());
  EXPECT_TRUE(is_near({number(this->u.mean_value())}, {dot(this->x, Numbers(this->size, 1)) / 1027.0}, tolerance));
}

TYPED_TEST(Vectors, HaveNormsThatNeitherOverflowNorVanish) {
  using Limits = std::numeric_limits<RealOf<TypeParam>>;
  for (const double unit : {Limits::max() / 16, Limits::min()}) {
    const auto extreme = device_vector<TypeParam>({3 * unit, 0, -4 * unit});
    EXPECT_NEAR(extreme.l1_norm() / unit, 7, 16 * Limits::epsilon());
    EXPECT_NEAR(extreme.l2_norm() / unit, 5, 16 * Limits::epsilon());
    EXPECT_NEAR(extreme.linfty_norm() / unit, 4, 16 * Limits::epsilon());
    EXPECT_FALSE(extreme.all_zero());
  }
}

TYPED_TEST(Vectors, HaveNormsThatShowOneNaN) {
  for (const int place : {0, 500, this->size - 1}) {
    Numbers values(this->size);
    values[place] = not_a_number;
    const auto spoilt = device_vector<TypeParam>(values);
    for (const double length : {spoilt.l1_norm(), spoilt.l2_norm(), spoilt.linfty_norm(), spoilt.norm_sqr()})
      EXPECT_TRUE(std::isnan(length)) << place;
    EXPECT_FALSE(spoilt.all_zero());
  }
}

TYPED_TEST(Vectors, WrapAViewAtAnOddOffset) {
  const View<TypeParam> view = device_view(scalars<TypeParam>(this->x), 1);
  auto wrapped = Vector<TypeParam>::wrap(view);
  wrapped += this->v;
  EXPECT_EQ(numbers(host_copy(view)), plus(this->x, 1, this->y));
  wrapped = this->w;
  EXPECT_EQ(numbers(host_copy(view)), this->z);
  EXPECT_EQ(number(wrapped * this->v), dot(this->z, this->y));
  EXPECT_EQ(wrapped.memory_consumption(), sizeof(wrapped));
  EXPECT_TRUE(throws<UsageError>("cannot be resized", [&] { wrapped.reinit(5); }));
}

TYPED_TEST(Vectors, CopyToAndFromTheDevice) {
  const View<TypeParam> view = device_view(scalars<TypeParam>(this->y), 1);
  EXPECT_EQ(numbers(Vector<TypeParam>(view)), this->y);
  this->u.copy_from(view);
  EXPECT_EQ(numbers(host_copy(this->u.view())), this->y);
  this->w.copy_to(view.data(), view.size());
  EXPECT_EQ(numbers(host_copy(view)), this->z);
}

#if KOLA_WITH_COMPLEX
TEST(VectorStorage, TakesStandardComplexNumbers) {
  const Numbers values = integers(9, Field::complex);
  EXPECT_EQ(numbers(Vector<Complex>(values)), values);
}
#endif

TEST(VectorStorage, MayBeEmpty) {
  Vector<double> empty;
  empty.add(2, empty);
  EXPECT_EQ(empty.size(), 0);
  EXPECT_TRUE(empty.all_zero());
  for (const double result : {empty.l1_norm(), empty.l2_norm(), empty.linfty_norm(), empty.mean_value(), empty * empty})
    EXPECT_EQ(result, 0);
}

TEST(VectorStorage, IsCopiedDeeply) {
  Vector<double> original{1, 2, 3};
  const Vector<double> constructed(original);
  Vector<double> assigned(7);
  assigned = original;
  original = 0;
  EXPECT_EQ(numbers(constructed), Numbers({1, 2, 3}));
  EXPECT_EQ(numbers(assigned), Numbers({1, 2, 3}));
}

TEST(VectorStorage, ChangesHandsInMovesAndSwaps) {
  Vector<double> first{1, 2, 3};
  const double* memory = first.data();
  Vector<double> second(std::move(first));
  Vector<double> third{4, 5};
  swap(second, third);
  EXPECT_EQ(numbers(second), Numbers({4, 5}));
  second = std::move(third);
  EXPECT_EQ(second.data(), memory);
  EXPECT_EQ(numbers(second), Numbers({1, 2, 3}));
}

TEST(VectorStorage, IsZeroedAndReusedByReinit) {
  Vector<double> v(10);
  EXPECT_EQ(numbers(v), Numbers(10));
  v.reinit(100);
  const double* memory = v.data();
  for (const int size : {5, 100, 0, 70}) {
    v = 1;
    v.reinit(size);
    EXPECT_EQ(numbers(v), Numbers(size));
    EXPECT_EQ(v.memory_consumption(), sizeof(v) + 100 * sizeof(double));
  }
  EXPECT_EQ(v.data(), memory);
}

TEST(VectorStorage, FollowsAModelToItsSizeAndContext) {
  const Vector<double> model(4, Context::on_new_stream());
  Vector<double> v{1, 2, 3, 4, 5};
  v.reinit(model);
  EXPECT_TRUE(v.partition() == model.partition());
  EXPECT_TRUE(v.context() == model.context());
  EXPECT_EQ(numbers(v), Numbers(4));
}

TEST(VectorOperands, OnAnotherContextAreWaitedFor) {
  const int size = 300007;
  Vector<double> counter(size, Context::on_new_stream());
  Vector<double> total(size, Context::on_new_stream());
  for (int step = 0; step < 20; ++step) {
    counter.add(1);
    total += counter;
  }
  EXPECT_EQ(total.l1_norm(), 210.0 * size);
}

TEST(VectorOperands, ThatDoNotFitAreRefused) {
  Vector<double> u{1, 2, 3};
  const Vector<double> longer(4);
  std::vector<double> array(4);
  EXPECT_THROW(u += longer, UsageError);
  EXPECT_THROW(u.add(1, u, 1, longer), UsageError);
  EXPECT_THROW(u.equ(1, longer), UsageError);
  EXPECT_THROW(u.scale(longer), UsageError);
  EXPECT_THROW(u.dot(longer), UsageError);
  EXPECT_THROW(u.add_and_dot(1, u, longer), UsageError);
  EXPECT_THROW(u.copy_from(array), UsageError);
  EXPECT_THROW(u.copy_to(array.data(), array.size()), UsageError);
  EXPECT_THROW(u /= 0, UsageError);
  EXPECT_THROW(u.reinit(-1), UsageError);
  EXPECT_THROW(u.reinit(GlobalIndex{1} << 32), UsageError);
  EXPECT_EQ(numbers(u), Numbers({1, 2, 3}));
}

TEST(VectorPrinting, FollowsItsArgumentsAndLeavesTheStreamAlone) {
  const Vector<double> v{1.5, -20};
  std::ostringstream out;
  v.print(out);
  v.print(out, 1, false, false);
  out << 0.25;
  EXPECT_EQ(out.str(), "1.500e+00 -2.000e+01\n1.5\n-20.0\n0.25");
}

}  // namespace
}  // namespace kola::test

#include "support/elements.hpp"
#include "support/on_device.hpp"

namespace kola::test {

/// Adds 2 at (i, i + 1) for each i, and counts the entries that the pattern lacks.
int add_above_diagonal(const MatrixAccessor<double>& accessor, int rows) {
  int missing = 0;
  Kokkos::parallel_reduce(
      "test", rows, KOKKOS_LAMBDA(int i, int& count) { count += accessor.add(i, i + 1, 2) ? 0 : 1; }, missing);
  return missing;
}

namespace {

template <class Scalar>
testing::AssertionResult holds_exactly(const SparseMatrix<Scalar>& matrix, const HostMatrix& A) {
  const Compressed expected = compress(A);
  const std::vector<Index> columns = host_copy(matrix.column_indices());
  if (columns != expected.columns) return testing::AssertionFailure() << "the patterns differ";
  return is_near(numbers(host_copy(matrix.values())), expected.values, 0);
}

template <class Scalar>
class Assemblers : public testing::Test {};
TYPED_TEST_SUITE(Assemblers, Scalars);

TYPED_TEST(Assemblers, SumElementsOfAnyBlockSize) {
  for (const int size : {1, 2, 3, 6, 9}) {
    const ElementMesh mesh = square_mesh(7, size, field_of<TypeParam>);
    Assembler<TypeParam> assembler(Partition(mesh.unknowns()), mesh.listed, 4, size);
    EXPECT_EQ(assembler.matrix().frobenius_norm(), 0);
    assembler.assemble(device_view(scalars<TypeParam>(mesh.matrices), 1));
    EXPECT_TRUE(holds_exactly(assembler.matrix(), mesh.matrix())) << size;

    auto b = device_vector<TypeParam>(Numbers(mesh.unknowns(), not_a_number));
    assembler.assemble(b, scalars<TypeParam>(mesh.vectors));
    assembler.add(b, scalars<TypeParam>(mesh.vectors), 2);
    EXPECT_EQ(numbers(b), scaled(mesh.vector(), 3)) << size;
  }
}

TEST(Assembly, TakesMixedCollapsedAndEmptyElementsAndUnusedNodes) {
  ElementMesh mesh = square_mesh(4, 3);
  mesh.nodes += 2;
  for (const std::vector<int>& nodes : {std::vector{16, 3, 7}, {}, {5, 5, 9, 5}, {2}, {0, 15, 8, 1, 12, 16}})
    mesh.add_element(nodes);
  const std::vector<std::int64_t> wide(mesh.listed.begin(), mesh.listed.end());
  Assembler<double> assembler(Partition(mesh.unknowns()), mesh.offsets, wide, 3);
  assembler.assemble(scalars(mesh.matrices));
  EXPECT_TRUE(holds_exactly(assembler.matrix(), mesh.matrix()));
  EXPECT_EQ(assembler.matrix().block_size(), 3);
  Vector<double> b(mesh.unknowns());
  assembler.assemble(b, scalars(mesh.vectors));
  EXPECT_EQ(numbers(b), mesh.vector());
}

TEST(Assembly, TakesNoElementsAndNoNodes) {
  for (const int unknowns : {0, 3}) {
    Assembler<double> assembler(Partition(unknowns), std::vector<int>(), 4);
    assembler.assemble(std::vector<double>());
    EXPECT_EQ(assembler.matrix().n_nonzero_elements(), unknowns);
  }
}

TEST(Assembly, StartsEachSumFromZeroAndReachesProducts) {
  const ElementMesh mesh = square_mesh(6, 2);
  const Numbers x = integers(mesh.unknowns());
  Assembler<double> assembler(Partition(mesh.unknowns()), mesh.listed, 4, 2);
  const LinearOperator<double> shared = assembler.matrix();
  for (const double factor : {1.0, -3.0}) {
    assembler.add(scalars(mesh.matrices), factor);
    assembler.add(scalars(mesh.matrices), 4);
    assembler.finish();
    EXPECT_EQ(vmult(shared, x), scaled(multiply(mesh.matrix(), x), factor + 4));
  }
}

TEST(Assembly, TakesEntriesFromACallersKernel) {
  const ElementMesh mesh = square_mesh(5, 1);
  Assembler<double> assembler(Partition(25), mesh.listed, 4);
  assembler.assemble(scalars(mesh.matrices));
  EXPECT_EQ(add_above_diagonal(assembler.accessor(), 26), 6);  // at the end of each line, and past the last
  assembler.assemble(scalars(mesh.matrices));
  HostMatrix expected = mesh.matrix();
  for (int i = 0; i < 25; ++i)
    if (i % 5 != 4) expected.entries.push_back({i, i + 1, 2});
  EXPECT_TRUE(holds_exactly(assembler.matrix(), expected));
}

TEST(Assembly, NamesWhatIsWrongWithAMesh) {
  const auto with = [](const std::vector<int>& offsets, const std::vector<int>& nodes, int size = 1) {
    return [=] { return Assembler<double>(Partition(4), offsets, nodes, size); };
  };
  EXPECT_TRUE(throws<InputError>("element 1 has node 4", with({0, 2, 4}, {0, 1, 2, 4})));
  EXPECT_TRUE(throws<InputError>("element 0 has node -1", with({0, 2}, {-1, 1})));
  EXPECT_TRUE(throws<InputError>("offset 2 is 1", with({0, 9, 1, 2}, {0, 1})));
  EXPECT_TRUE(throws<InputError>("offset 0 is 1", with({1, 3}, {1, 2})));
  EXPECT_TRUE(throws<InputError>("offsets are empty", with({}, {})));
  EXPECT_TRUE(throws<InputError>("do not divide", with({0}, {}, 3)));
  EXPECT_TRUE(throws<UsageError>("at least one unknown", with({0}, {}, 0)));
  EXPECT_TRUE(throws<InputError>("elements of 2", [] { return Assembler<double>(Partition(4), {0, 1, 2}, 2); }));
}

TEST(Assembly, RefusesBadArraysAndRecovers) {
  Assembler<double> assembler(Partition(2), {0, 1}, 2);
  assembler.assemble({1, 2, 3, 4});
  EXPECT_TRUE(throws<InputError>("4 numbers, but 3", [&] { assembler.assemble({1, 2, 3}); }));
  EXPECT_EQ(vmult(assembler.matrix(), {1, 1}), Numbers({3, 7}));
  EXPECT_TRUE(throws<InputError>("row 1, column 0", [&] { assembler.assemble({1, 2, infinity, 4}); }));
  assembler.assemble({4, 3, 2, 1});
  EXPECT_EQ(vmult(assembler.matrix(), {1, 1}), Numbers({7, 3}));

  Vector<double> too_long(3);
  EXPECT_THROW(assembler.assemble(too_long, {1, 2}), UsageError);
  assembler.matrix().reinit(1, 1, {0, 1}, {0}, {1});
  EXPECT_TRUE(throws<UsageError>("new pattern", [&] { assembler.assemble({1, 2, 3, 4}); }));
}

}  // namespace
}  // namespace kola::test

// What one rank's fault does to the others, and what Kola does to the program around it.
#include "parallel/sharing.hpp"

namespace kola::test {
namespace {

class OneRanksFault : public testing::Test {
 protected:
  /// Inside a share however the rows are shared, and never on the first of several ranks that hold rows.
  static constexpr int bad_row = 41;

  HostMatrix with_entry(int column, double value) const {
    HostMatrix spoilt = A;
    spoilt.entries.push_back({bad_row, column, value});
    return spoilt;
  }

  const HostMatrix A = laplacian(7);
  const Numbers b = integers(A.m);
};

TEST_F(OneRanksFault, InTheRowsIsThrownOnAllAndLeavesTheMatrixAsItWas) {
  for_each_sharing([&](const Sharing& sharing) {
    auto matrix = shared_matrix(sharing, A);
    const Partition partition = matrix.range();
    const auto refuses = [&](const char* words, const Compressed& rows) {
      return throws<InputError>(
          words, [&] { matrix.reinit(partition, partition, rows.offsets, rows.columns, scalars(rows.values)); });
    };
    Compressed decreasing = own_rows(sharing, A);
    Compressed short_of_offsets = decreasing;
    if (partition.owns(bad_row)) {
      decreasing.offsets[bad_row - partition.first_owned() + 1] = 0;
      short_of_offsets.offsets.pop_back();
    }
    EXPECT_TRUE(refuses("row 41", decreasing));
    EXPECT_TRUE(refuses("offsets", short_of_offsets));
    EXPECT_TRUE(refuses("row 41, column 49", own_rows(sharing, with_entry(49, 1))));
    EXPECT_TRUE(refuses("row 41, column -1", own_rows(sharing, with_entry(-1, 1))));
    EXPECT_TRUE(refuses("row 41, column 41", own_rows(sharing, with_entry(41, not_a_number))));
    EXPECT_TRUE(refuses("row 41, column 1", own_rows(sharing, with_entry(1, infinity))));
    EXPECT_EQ(shared_vmult(matrix, b), multiply(A, b));
  });
}

TEST_F(OneRanksFault, InAnEntryForAnotherRankIsThrownOnAll) {
  for_each_sharing([&](const Sharing& sharing) {
    const Partition partition = sharing.partition(A.m);
    const auto refuses = [&](const char* words, int row, double value) {
      const std::size_t count = own_rank() == 0 ? 1 : 0;
      const int column = 2;
      return throws<InputError>(words, [&] {
        return SparseMatrix<double>::from_coo(partition, partition, InputIndices(&row, count),
                                              InputIndices(&column, count), InputValues<double>(&value, count));
      });
    };
    EXPECT_TRUE(refuses("row 49, column 2", 49, 1));
    EXPECT_TRUE(refuses("row 41, column 2", bad_row, not_a_number));
  });
}

TEST_F(OneRanksFault, InNewValuesIsThrownOnAllAndLeavesTheMatrixAsItWas) {
  for_each_sharing([&](const Sharing& sharing) {
    auto matrix = shared_matrix(sharing, with_entry(1, 0));
    const auto one_short = scalars(own_rows(sharing, scaled(A, 2)).values);
    const auto with_nan = scalars(own_rows(sharing, scaled(with_entry(1, not_a_number), 2)).values);
    EXPECT_TRUE(throws<InputError>("values", [&] { matrix.update_values(one_short); }));
    EXPECT_TRUE(throws<InputError>("row 41, column 1", [&] { matrix.update_values(with_nan); }));
    EXPECT_EQ(shared_vmult(matrix, b), multiply(A, b));
  });
}

TEST_F(OneRanksFault, InTheSizeOfAVectorIsThrownOnAll) {
  for_each_sharing([&](const Sharing& sharing) {
    const Partition partition = sharing.partition(A.m);
    const std::vector<double> values(partition.locally_owned_size() + (partition.owns(bad_row) ? 1 : 0));
    auto v = shared_vector(partition, b);
    EXPECT_THROW(Vector<double>(partition, values), UsageError);
    EXPECT_THROW(v.copy_from(values), UsageError);
    EXPECT_EQ(gathered(v), b);
  });
}

TEST_F(OneRanksFault, InTheLoadOrTheGuessIsThrownOnAllAndLeavesTheSolverUsable) {
  Numbers spoilt = b;
  spoilt[bad_row] = not_a_number;
  for_each_sharing([&](const Sharing& sharing) {
    Solver<double> solver(shared_matrix(sharing, A));
    const auto solve_from = [&](const Numbers& guess, const Numbers& load) {
      auto x = shared_vector(solver.domain(), guess);
      const Report report = solver.solve(x, shared_vector(solver.range(), load));
      return has_solved(report, A, gathered(x), load);
    };
    EXPECT_TRUE(throws<InputError>("41", [&] { return solve_from(b, spoilt); }));
    EXPECT_TRUE(throws<InputError>("41", [&] { return solve_from(spoilt, b); }));
    EXPECT_TRUE(solve_from(b, b));
  });
}

TEST_F(OneRanksFault, OnTheDiagonalFailsSetupAndRefreshOnAllUntilItIsMended) {
  const HostMatrix sound = with_entry(bad_row, 0);
  const HostMatrix singular = with_entry(bad_row, -4);
  for_each_sharing([&](const Sharing& sharing) {
    for (const char* preconditioner : {"jacobi", "chebyshev", "ic", "ilu"}) {
      SCOPED_TRACE(preconditioner);
      Options options = Options().set("preconditioner", preconditioner);
      options.ilu.overlap = 1;
      auto matrix = shared_matrix(sharing, sound);
      Solver<double> solver(matrix, options);
      matrix.update_values(scalars(own_rows(sharing, singular).values));
      EXPECT_TRUE(throws<SetupError>("row 41", [&] { return Solver<double>(matrix, options); }));
      EXPECT_TRUE(throws<SetupError>("row 41", [&] { solver.refresh(); }));
      matrix.update_values(scalars(own_rows(sharing, sound).values));
      solver.refresh();
      EXPECT_LE(residual_norm(A, shared_vmult(solver, b), b), 1e-8 * norm(b));
    }
  });
}

TEST(MismatchedPartitions, AreRefusedEvenByRanksWhoseSharesAgree) {
  if (rank_count() == 1) GTEST_SKIP() << "one rank has one way to share";
  const auto matrix = shared_matrix(even_sharing(), laplacian(6));
  const int moved = own_rank() == 0 ? 1 : own_rank() == 1 ? -1 : 0;
  Vector<double> fitting(matrix.range());
  Vector<double> shifted(Partition::from_owned_size(fitting.locally_owned_size() + moved, matrix.context()));
  EXPECT_THROW(matrix.vmult(fitting, shifted), UsageError);
  EXPECT_THROW(fitting.dot(shifted), UsageError);
  EXPECT_THROW(static_cast<void>(solve(matrix, shifted, fitting)), UsageError);
}

/// Uses every kind of message: assembly of a triangle, overlap, halos and reductions.
void expect_solve_on(const Context& context, MPI_Comm group = MPI_COMM_WORLD, int side = 6) {
  const HostMatrix A = definite(laplacian(side));
  const auto matrix = shared_matrix(uneven_sharing(context), triangle_of(A, Triangle::upper), Triangle::upper);
  Options options = Options().set("preconditioner", "ic");
  options.ic.overlap = 1;
  const auto [report, x] = shared_solve(matrix, integers(A.m), options, group);
  EXPECT_TRUE(has_solved(report, A, x, integers(A.m)));
}

TEST(Communicators, RefuseTheNullCommunicator) { EXPECT_THROW(Communicator{MPI_COMM_NULL}, UsageError); }

TEST(Communicators, LetTwoGroupsSolveDifferentSystemsAtOnce) {
  const int colour = own_rank() % 2;
  MPI_Comm group = MPI_COMM_NULL;
  MPI_Comm_split(MPI_COMM_WORLD, colour, -own_rank(), &group);
  const Communicator ranks(group);
  EXPECT_EQ(ranks.rank(), own_rank(group));
  EXPECT_EQ(ranks.size(), rank_count(group));
  for (int side = 5; side <= 5 + colour; ++side) expect_solve_on(Context(ranks), group, side + colour);
  MPI_Comm_free(&group);
}

TEST(Communicators, OutliveTheCallersHandle) {
  MPI_Comm handle = MPI_COMM_NULL;
  MPI_Comm_dup(MPI_COMM_WORLD, &handle);
  const Communicator ranks(handle);
  MPI_Comm_free(&handle);
  expect_solve_on(Context(ranks));
}

TEST(Communicators, TakeNoneOfTheCallersMessages) {
  const int next = (own_rank() + 1) % rank_count();
  const int previous = (own_rank() + rank_count() - 1) % rank_count();
  std::vector<int> tags(64);
  std::iota(tags.begin(), tags.end(), 0);
  std::vector<MPI_Request> sends(tags.size());
  for (const int& tag : tags) MPI_Isend(&tag, 1, MPI_INT, next, tag, MPI_COMM_WORLD, &sends[tag]);
  expect_solve_on(world_context());
  for (const int tag : tags) {
    int received = -1;
    MPI_Recv(&received, 1, MPI_INT, previous, MPI_ANY_TAG, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    EXPECT_EQ(received, tag);
  }
  MPI_Waitall(static_cast<int>(sends.size()), sends.data(), MPI_STATUSES_IGNORE);
}

TEST(Communicators, SendNothingToTheCallersOpenReceive) {
  int received = -1;
  MPI_Request receive = MPI_REQUEST_NULL;
  MPI_Irecv(&received, 1, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, &receive);
  expect_solve_on(world_context());
  const int sent = 1234;
  MPI_Send(&sent, 1, MPI_INT, own_rank(), 0, MPI_COMM_WORLD);
  MPI_Wait(&receive, MPI_STATUS_IGNORE);
  EXPECT_EQ(received, sent);
}

TEST(Communicators, ServeAContextOnANewStream) {
  const Context context = Context::on_new_stream(Communicator(MPI_COMM_WORLD));
  EXPECT_EQ(context.communicator().size(), rank_count());
  expect_solve_on(context);
}

TEST(Communicators, KeepTheProductsOfTwoStreamsApart) {
  const Communicator ranks(MPI_COMM_WORLD);
  const HostMatrix A = laplacian(8);
  const HostMatrix B = convection(8);
  const auto first = shared_matrix(even_sharing(Context::on_new_stream(ranks)), A);
  const auto second = shared_matrix(even_sharing(Context::on_new_stream(ranks)), B);
  Numbers expected = integers(A.m);
  auto x = shared_vector(first.domain(), expected);
  Vector<double> y(second.domain());
  for (int step = 0; step < 4; ++step) {
    first.vmult(y, x);
    second.vmult(x, y);
    expected = multiply(B, multiply(A, expected));
  }
  EXPECT_EQ(gathered(x), expected);
}

}  // namespace
}  // namespace kola::test

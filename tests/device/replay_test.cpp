#include <atomic>
#include <thread>

#include "device/launch.hpp"
#include "support/on_device.hpp"

namespace kola::test {
namespace {

struct AppendDigit {
  std::int64_t* number;
  int digit;

  KOKKOS_INLINE_FUNCTION void operator()(Offset /*thread*/) const { *number = 10 * *number + digit; }
};

/// Each launch appends a digit to a number, which so shows what ran, and in which order.
class Replays : public testing::Test {
 protected:
  void append(int digit) const { append_on(context, digit); }

  void append_on(const Context& where, int digit) const {
    detail::for_each(where, "kola::test::append", 1, AppendDigit{numbers.data(), digit});
  }

  /// The number after four runs of `step`.
  std::int64_t repeat(const std::function<void()>& step) {
    detail::clear_bytes(context.execution_space(), numbers.data(), sizeof(std::int64_t));
    replay.reset(true);
    calls = 0;
    for (int run = 0; run < 4; ++run)
      replay.run(context, [&] {
        ++calls;
        step();
      });
    return detail::download(context, numbers.data());
  }

  static constexpr int calls_with_graph = detail::has_graphs ? 2 : 4;

  const Context context = Context::on_new_stream();
  const detail::Array<std::int64_t> numbers{context, 2};
  detail::Replay replay;
  int calls = 0;
};

TEST_F(Replays, KeepKernelsAndCopiesInOrder) {
  const auto step = [&] {
    append(1);
    append(2);
    detail::copy_bytes(context, numbers.data() + 1, numbers.data(), sizeof(std::int64_t));
    append(3);
  };
  EXPECT_EQ(repeat(step), 123123123123);
  EXPECT_EQ(detail::download(context, numbers.data() + 1), 12312312312);
  EXPECT_EQ(calls, calls_with_graph);
}

TEST_F(Replays, FollowNewArgumentsAndNewShapes) {
  EXPECT_EQ(repeat([&] { append(1); }), 1111);
  EXPECT_EQ(repeat([&] { append(2); }), 2222);
  EXPECT_EQ(repeat([&] { append(3), append(4); }), 34343434);
  EXPECT_EQ(calls, calls_with_graph);
}

TEST_F(Replays, DoWithoutAGraphWhatNoneCanHold) {
  EXPECT_EQ(repeat([&] { append(1), context.fence(), append(2); }), 12121212);
  EXPECT_EQ(calls, 4);

  const Context other = Context::on_new_stream();
  const auto on_two_contexts = [&] {
    append(1);
    const detail::InOrder order(other, context);
    append_on(other, 2);
  };
  EXPECT_EQ(repeat(on_two_contexts), 12121212);

  const auto clearing = [&] {
    append(1);
    detail::clear_bytes(context.execution_space(), numbers.data(), sizeof(std::int64_t));
    append(2);
  };
  EXPECT_EQ(repeat(clearing), 2);
}

TEST_F(Replays, RecordAgainAfterAnException) {
  EXPECT_THROW(repeat([&] { calls == 2 ? throw OutOfMemory("injected") : append(1); }), OutOfMemory);
  EXPECT_EQ(repeat([&] { append(5); }), 5555);
}

void allocate_and_synchronise() {
  const View<double> view(Kokkos::view_alloc(Kokkos::WithoutInitializing, std::string("test")), 100000);
  Kokkos::fence();
}

TEST_F(Replays, NeitherDisturbAnotherThreadNorAreDisturbed) {
  const auto step = [&] {
    append(1);
    std::thread([] { EXPECT_NO_THROW(allocate_and_synchronise()); }).join();
    append(2);
  };
  EXPECT_EQ(repeat(step), 12121212);
  EXPECT_EQ(calls, calls_with_graph);
}

TEST_F(Replays, GiveASolveTheSameBitsWhileAnotherThreadSynchronisesTheDevice) {
  if (!detail::on_gpu) GTEST_SKIP() << "only a GPU has a device to synchronise";
  const auto A = device_matrix(laplacian(30), context);
  const auto b = device_vector(integers(900), context);
  Solver<double> solver(A, Options().set("preconditioner", "jacobi"));
  const auto solution = [&] {
    Vector<double> x(A.domain());
    EXPECT_TRUE(solver.solve(x, b).converged());
    return x.to_host();
  };
  const std::vector<double> undisturbed = solution();

  std::atomic<bool> is_done = false;
  std::thread neighbour([&] {
    while (!is_done) EXPECT_NO_THROW(allocate_and_synchronise());
  });
  for (int round = 0; round < 20; ++round) EXPECT_NO_THROW(EXPECT_EQ(solution(), undisturbed));
  is_done = true;
  neighbour.join();
}

}  // namespace
}  // namespace kola::test

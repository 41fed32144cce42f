#include <cstdint>
#include <map>
#include <numeric>

#include "support/on_device.hpp"

/// AddressSanitizer would otherwise end the program at the allocation that is meant to fail.
extern "C" const char* __asan_default_options() { return "allocator_may_return_null=1"; }

namespace kola::test {
namespace {

template <class Functor>
void launch_on(const Context& context, std::size_t count, const Functor& functor) {
  Kokkos::parallel_for("test", Kokkos::RangePolicy<ExecutionSpace>(context.execution_space(), 0, count), functor);
}

/// Takes long enough that a reader on another stream would overtake it.
struct SlowWriter {
  std::uint64_t* items;

  KOKKOS_INLINE_FUNCTION void operator()(int i) const {
    std::uint64_t state = i + 1;
    for (int step = 0; step < 1000000; ++step) state = state * 6364136223846793005U + (state >> 33);
    items[i] = state;
  }
};

template <class T>
struct Doubler {
  T* to;
  const T* from;

  KOKKOS_INLINE_FUNCTION void operator()(int i) const { to[i] = 2 * from[i]; }
};

struct ShortVectorMixer {
  Float4* fours;
  const Float3* threes;
  const Float2* twos;

  KOKKOS_INLINE_FUNCTION void operator()(int i) const {
    fours[i] = {twos[i].x + threes[i].x, twos[i].y + threes[i].y, threes[i].z, static_cast<float>(i)};
  }
};

TEST(Contexts, ShareOneByDefault) {
  EXPECT_TRUE(Context() == Context());
  EXPECT_TRUE(Vector<double>(3).context() == Context());
  EXPECT_EQ(Context().communicator().size(), 1);
  EXPECT_EQ(Context().communicator().rank(), 0);
}

TEST(Contexts, DifferWhenMadeAnewAndAgreeWhenCopied) {
  const Context context = Context::on_new_stream();
  EXPECT_TRUE(context != Context());
  EXPECT_TRUE(context != Context::on_new_stream());
  EXPECT_TRUE(Context(ExecutionSpace()) != Context());
  EXPECT_TRUE(Vector<double>(3, context).context() == context);
}

TEST(Contexts, NameTheBackEndOfKokkos) {
  const std::map<std::string, std::string> names = {
      {"Cuda", "cuda"}, {"HIP", "hip"}, {"SYCL", "sycl"}, {"OpenMP", "openmp"}};
  const auto found = names.find(ExecutionSpace::name());
  EXPECT_EQ(Context::backend(), found != names.end() ? found->second : "cpu");
}

TEST(Contexts, LiveAsLongAsTheirObjects) {
  Vector<double> v({3.0, 4.0}, Context::on_new_stream());
  v *= 2;
  EXPECT_EQ(v.l2_norm(), 10);
}

TEST(Contexts, CountTheBytesOfTheirOwnObjects) {
  const Context context = Context::on_new_stream();
  const std::size_t before = context.allocated_bytes();
  {
    const Buffer<double> own(1000, context);
    const Buffer<double> foreign(5000);
    EXPECT_EQ(context.allocated_bytes(), before + 8000);
  }
  EXPECT_EQ(context.allocated_bytes(), before);
  EXPECT_EQ(context.peak_bytes(), before + 8000);
}

TEST(Contexts, ReleaseAllThatASetupBorrowed) {
  const Context context = Context::on_new_stream();
  const std::size_t before = context.allocated_bytes();
  static_cast<void>(PreconditionIC<double>(device_matrix(laplacian(20), context)));
  EXPECT_GT(context.allocated_bytes(), before);
  context.release_unused_memory();
  EXPECT_EQ(context.allocated_bytes(), before);
}

TEST(Contexts, KeepWhatIsInUseWhenReleasing) {
  const HostMatrix A = tridiagonal(50, -1, 4, -2);
  const auto matrix = device_matrix(A);
  const PreconditionILU<double> inverse(matrix, {Ordering::natural});
  Context().release_unused_memory();
  EXPECT_TRUE(is_near(vmult(inverse, vmult(matrix, integers(50))), integers(50), 1e-14));
}

TEST(Contexts, StayUsableAfterRunningOutOfMemory) {
  const Context context = Context::on_new_stream();
  Buffer<int> buffer(3, context);
  Kokkos::deep_copy(buffer.view(), device_view<int>({1, 2, 3}));
  const std::size_t before = context.allocated_bytes();
  for (const std::size_t absurd : {std::size_t{1} << 55, std::numeric_limits<std::size_t>::max()})
    EXPECT_TRUE(throws<OutOfMemory>("out of memory", [&] { buffer.resize(absurd); }));
  EXPECT_EQ(context.allocated_bytes(), before);
  EXPECT_EQ(host_copy(buffer.view()), std::vector<int>({1, 2, 3}));
  EXPECT_EQ(Vector<double>({3.0, 4.0}, context).l2_norm(), 5);
}

TEST(Events, CountAsReachedUntilRecorded) {
  const Event event;
  event.make_wait(Context());
  event.synchronize();
  EXPECT_TRUE(event.is_reached());
}

TEST(Events, HoldBackAnotherContext) {
  const Context writer = Context::on_new_stream();
  const Context reader = Context::on_new_stream();
  const View<std::uint64_t> written = device_view(std::vector<std::uint64_t>(2));
  MirroredBuffer<std::uint64_t> read(2, reader);

  Event event;
  launch_on(writer, 2, SlowWriter{written.data()});
  event.record(writer);
  event.make_wait(reader);
  launch_on(reader, 2, Doubler<std::uint64_t>{read.device_view().data(), written.data()});
  read.copy_to_host();
  event.record(reader);
  const Event moved = std::move(event);
  moved.synchronize();

  EXPECT_TRUE(moved.is_reached());
  std::vector<std::uint64_t> expected(2);
  for (int i = 0; i < 2; ++i) {
    SlowWriter{expected.data()}(i);
    EXPECT_EQ(read.host_view()(i), 2 * expected[i]);
  }
}

TEST(Buffers, KeepTheirItemsWhenTheyGrow) {
  Buffer<int> buffer(3);
  Kokkos::deep_copy(buffer.view(), device_view<int>({7, 8, 9}));
  buffer.resize(1000);
  EXPECT_EQ(buffer.view().size(), 1000U);
  buffer.resize(3);
  EXPECT_EQ(host_copy(buffer.view()), std::vector<int>({7, 8, 9}));
}

TEST(Buffers, GrowByHalfAtLeast) {
  Buffer<int> buffer(100);
  buffer.resize(101);
  EXPECT_EQ(buffer.size(), 101U);
  EXPECT_GE(buffer.capacity(), 150U);
}

TEST(Buffers, DoNotAllocateWithinTheirCapacity) {
  Buffer<int> buffer;
  buffer.reserve(100);
  EXPECT_TRUE(buffer.empty());
  const int* memory = buffer.data();
  for (const std::size_t size : {100, 10, 0, 99}) {
    buffer.resize(size);
    buffer.reserve(size);
    EXPECT_EQ(buffer.data(), memory);
  }
  buffer.clear();
  EXPECT_TRUE(buffer.empty());
  EXPECT_EQ(buffer.capacity(), 100U);
}

TEST(Buffers, HandOverTheirMemoryWhenMoved) {
  const Context context = Context::on_new_stream();
  const std::size_t before = context.allocated_bytes();
  Buffer<char> source(10, context, "mine");
  Buffer<char> target(500, context);
  const char* memory = source.data();
  target = std::move(source);
  EXPECT_TRUE(target.data() == memory);
  EXPECT_EQ(target.view().label(), "mine");
  EXPECT_EQ(context.allocated_bytes(), before + 10);
}

TEST(MirroredBuffers, CopyEachWayOnlyWhenTold) {
  MirroredBuffer<int> buffer(3, Context::on_new_stream());
  int* host = buffer.host_view().data();
  int* device = buffer.device_view().data();
  std::iota(host, host + 3, 1);
  buffer.copy_to_device();
  launch_on(buffer.context(), 3, Doubler<int>{device, device});
  buffer.context().fence();
  EXPECT_EQ(std::vector<int>(host, host + 3), std::vector<int>({1, 2, 3}));
  buffer.copy_to_host();
  buffer.context().fence();
  EXPECT_EQ(std::vector<int>(host, host + 3), std::vector<int>({2, 4, 6}));
}

TEST(MirroredBuffers, GrowOnBothSidesAndKeepEachSidesItems) {
  MirroredBuffer<int> buffer(100);
  std::fill_n(buffer.host_view().data(), 100, 1);
  Kokkos::deep_copy(buffer.device_view(), device_view(std::vector<int>(100, 2)));
  buffer.resize(101);
  const int* host = buffer.host_view().data();
  const int* device = buffer.device_view().data();
  buffer.resize(150);
  EXPECT_EQ(buffer.host_view().data(), host);
  EXPECT_EQ(buffer.device_view().data(), device);
  buffer.resize(100);
  EXPECT_EQ(std::vector<int>(host, host + 100), std::vector<int>(100, 1));
  EXPECT_EQ(host_copy(buffer.device_view()), std::vector<int>(100, 2));
}

TEST(ShortVectors, MeanTheSameOnHostAndDevice) {
  const View<Float2> twos = device_view<Float2>({{1, 2}, {3, 4}});
  const View<Float3> threes = device_view<Float3>({{10, 20, 30}, {40, 50, 60}});
  const View<Float4> fours = device_view(std::vector<Float4>(2));
  launch_on(Context(), 2, ShortVectorMixer{fours.data(), threes.data(), twos.data()});
  const Float4 last = host_copy(fours)[1];
  EXPECT_EQ(std::vector<float>({last.x, last.y, last.z, last.w}), std::vector<float>({43, 54, 60, 1}));
}

}  // namespace
}  // namespace kola::test

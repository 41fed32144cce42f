// What Kola asks of MPI itself. It needs two ranks or more.
#include <dlfcn.h>
#include <gtest/gtest.h>
#include <mpi.h>

#include <algorithm>
#include <cstdlib>
#include <kola/base/error.hpp>

#include "base/messages.hpp"
#include "support/messages.hpp"

namespace kola::test {
namespace {

using detail::Mail;
using detail::piece_bytes;

/// A prime, so that a piece in the wrong place shows.
constexpr std::size_t period = 65521;

std::vector<char> pattern(std::size_t size, int sender) {
  std::vector<char> bytes(size);
  for (std::size_t i = 0; i < std::min(size, period); ++i) bytes[i] = static_cast<char>(i * i / 7 + sender);
  for (std::size_t i = period; i < size; i += period) std::memcpy(&bytes[i], bytes.data(), std::min(period, size - i));
  return bytes;
}

testing::AssertionResult is_pattern(const std::vector<char>& bytes, std::size_t size, int sender) {
  if (bytes.size() != size) return testing::AssertionFailure() << bytes.size() << " bytes came, not " << size;
  const std::vector<char> expected = pattern(period, sender);
  for (std::size_t i = 0; i < size; i += period)
    if (std::memcmp(&bytes[i], expected.data(), std::min(period, size - i)) != 0)
      return testing::AssertionFailure() << "the " << size << " bytes differ after byte " << i;
  return testing::AssertionSuccess();
}

class Messages : public testing::Test {
 protected:
  void expect_broadcast(std::size_t size) const {
    std::vector<char> bytes = pattern(ranks.rank() == 1 ? size : 3, ranks.rank());
    detail::broadcast(ranks, 1, bytes);
    EXPECT_TRUE(is_pattern(bytes, size, 1));
  }

  /// From every other rank to rank 0.
  void expect_delivery(std::size_t size) const {
    Mail<char> letters;
    if (ranks.rank() > 0) letters[0] = pattern(size, ranks.rank());
    const Mail<char> received = detail::deliver_bytes(ranks, letters);
    EXPECT_EQ(static_cast<int>(received.size()), ranks.rank() == 0 ? ranks.size() - 1 : 0);
    for (const auto& [rank, bytes] : received) EXPECT_TRUE(is_pattern(bytes, size, rank));
  }

  /// From rank 1 to rank 0, as two stretches.
  void expect_exchange(std::size_t size) const {
    std::vector<char> bytes = pattern(ranks.rank() < 2 ? size + 5 : 0, ranks.rank());
    const std::vector<detail::Stretch> stretches = {{1 - ranks.rank(), 5, size}, {1 - ranks.rank(), 0, 5}};
    const std::vector<detail::Stretch> none;
    detail::send_and_receive(ranks, ranks.rank() == 1 ? stretches : none, bytes.data(),
                             ranks.rank() == 0 ? stretches : none, bytes.data(), 1, [] {});
    EXPECT_TRUE(ranks.rank() > 1 || is_pattern(bytes, size + 5, 1));
  }

  const Communicator ranks{MPI_COMM_WORLD};
};

TEST_F(Messages, ArriveWholeWhereverTheLastPieceEnds) {
  for (const std::size_t size : {std::size_t{0}, piece_bytes - 1, piece_bytes, piece_bytes + 1, 2 * piece_bytes}) {
    expect_broadcast(size);
    expect_delivery(size);
    expect_exchange(size);
  }
}

TEST_F(Messages, OfAnyLengthCrossAndMayGoToTheirSender) {
  const int next = (ranks.rank() + 1) % ranks.size();
  const int previous = (ranks.rank() + ranks.size() - 1) % ranks.size();
  Mail<char> letters;
  letters[next] = pattern(piece_bytes + 1 + ranks.rank(), ranks.rank());
  letters[ranks.rank()] = pattern(piece_bytes, ranks.rank());
  Mail<char> received = detail::deliver_bytes(ranks, letters);
  EXPECT_TRUE(is_pattern(received[previous], piece_bytes + 1 + previous, previous));
  EXPECT_TRUE(is_pattern(received[ranks.rank()], piece_bytes, ranks.rank()));
  EXPECT_EQ(ranks.traffic().messages, 2);
}

TEST_F(Messages, AreNotSentOnAnIntercommunicator) {
  const bool is_first = ranks.rank() == 0;
  MPI_Comm group = MPI_COMM_NULL;
  MPI_Comm between = MPI_COMM_NULL;
  MPI_Comm merged = MPI_COMM_NULL;
  MPI_Comm_split(MPI_COMM_WORLD, is_first ? 0 : 1, 0, &group);
  MPI_Intercomm_create(group, 0, MPI_COMM_WORLD, is_first ? 1 : 0, 0, &between);
  EXPECT_TRUE(throws<UsageError>("intercommunicator", [&] { return Communicator(between); }));
  MPI_Intercomm_merge(between, 0, &merged);
  EXPECT_EQ(Communicator(merged).size(), ranks.size());
  for (MPI_Comm* made : {&group, &between, &merged}) MPI_Comm_free(made);
}

TEST_F(Messages, TravelOnADuplicateOfTheCallersCommunicator) {
  MPI_Comm handle = MPI_COMM_SELF;
  Communicator().copy_handle(&handle);
  EXPECT_EQ(handle, MPI_COMM_SELF);
  ranks.copy_handle(&handle);
  int likeness = MPI_UNEQUAL;
  MPI_Comm_compare(handle, MPI_COMM_WORLD, &likeness);
  EXPECT_EQ(likeness, MPI_CONGRUENT);
}

TEST_F(Messages, AreNotSentOnAHandleThatWasNeverSet) { EXPECT_THROW(Communicator{MPI_Comm()}, UsageError); }

/// Whether this process has loaded CUDA's driver, without which no library can read device memory.
bool has_cuda_driver() { return dlopen("libcuda.so.1", RTLD_LAZY | RTLD_NOLOAD) != nullptr; }

TEST_F(Messages, AreStagedWithoutCudaUnlessTheEnvironmentSaysOtherwise) {
  unsetenv("KOLA_CUDA_AWARE_MPI");
  EXPECT_TRUE(has_cuda_driver() || !detail::mpi_reads_device_memory());
  for (const bool is_aware : {true, false}) {
    setenv("KOLA_CUDA_AWARE_MPI", is_aware ? "1" : "0", 1);
    EXPECT_EQ(detail::mpi_reads_device_memory(), is_aware);
  }
  setenv("KOLA_CUDA_AWARE_MPI", "yes", 1);
  EXPECT_TRUE(throws<OptionError>("0 or 1", detail::mpi_reads_device_memory));
  unsetenv("KOLA_CUDA_AWARE_MPI");
}

using HugeMessages = Messages;

TEST_F(HugeMessages, ArriveThoughAnIntCannotCountThem) { expect_delivery((std::size_t{1} << 31) + 3); }

}  // namespace
}  // namespace kola::test

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  testing::InitGoogleTest(&argc, argv);
  const int failed = RUN_ALL_TESTS();
  MPI_Finalize();
  return failed;
}

#include "parallel/exchange.hpp"

#include "base/instantiate.hpp"
#include "device/launch.hpp"

namespace kola::detail {
namespace {

template <class Scalar>
Scalar* pack(const Context& context, const Array<Offset>& positions, const Scalar* from, MessageBuffer& buffer) {
  const Offset* position = positions.data();
  auto* packed = static_cast<Scalar*>(buffer.data());
  for_each(
      context, "kola::Exchange::pack", static_cast<Offset>(positions.size()),
      KOLA_LAMBDA(Offset i) { packed[i] = position[i] >= 0 ? from[position[i]] : conjugate(from[~position[i]]); });
  return packed;
}

}  // namespace

MessageBuffer::MessageBuffer(const Context& context, std::size_t bytes)
    : pinned_(0, context, "kola::Exchange::messages") {
  if (!on_gpu || mpi_reads_device_memory()) {
    on_device_ = Array<char>(context, bytes);
  } else {
    pinned_.resize(bytes);
  }
}

// Waiting for the packing also means that the last unpacking is over, so the buffers are free for MPI.
template <class Scalar>
void Exchange<Scalar>::forward(const Scalar* from, Scalar* to, const std::function<void()>& meanwhile) {
  const Context& context = route_.context;
  const Scalar* sent = pack(context, route_.picks, from, picked_);
  auto* received = static_cast<Scalar*>(placed_.data());
  packed_.record(context);
  // A GPU takes its work at once and runs it later. A CPU does it when called, so the messages must leave first.
  if (on_gpu) meanwhile();
  packed_.synchronize();
  send_and_receive(context.communicator(), route_.targets, sent, route_.sources, received, sizeof(Scalar), [&] {
    if (!on_gpu) meanwhile();
  });
  const Offset* places = route_.places.data();
  for_each(
      context, "kola::Exchange::unpack", static_cast<Offset>(route_.places.size()),
      KOLA_LAMBDA(Offset i) { to[places[i]] = received[i]; });
}

template <class Scalar>
void Exchange<Scalar>::add_back(const Scalar* from, Scalar* to) {
  const Context& context = route_.context;
  const Scalar* sent = pack(context, route_.places, from, placed_);
  auto* received = static_cast<Scalar*>(picked_.data());
  packed_.record(context);
  packed_.synchronize();
  send_and_receive(context.communicator(), route_.sources, sent, route_.targets, received, sizeof(Scalar), [] {});
  // One rank's picks are distinct, so a launch for each needs no atomics.
  for (const Stretch& stretch : route_.targets) {
    const Offset* picks = route_.picks.data() + stretch.first;
    const Scalar* terms = received + stretch.first;
    for_each(
        context, "kola::Exchange::add", static_cast<Offset>(stretch.count),
        KOLA_LAMBDA(Offset i) { to[picks[i]] += terms[i]; });
  }
}

KOLA_INSTANTIATE(Exchange);

}  // namespace kola::detail

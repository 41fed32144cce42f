#include "parallel/exchange.hpp"

#include "base/instantiate.hpp"
#include "device/launch.hpp"

namespace kola::detail {
namespace {

template <class Scalar>
Scalar* pack(const Context& context, const Array<Offset>& positions, int width, const Scalar* from,
             MessageBuffer& buffer) {
  const Offset* position = positions.data();
  auto* packed = static_cast<Scalar*>(buffer.data());
  for_each(
      context, "kola::Exchange::pack", static_cast<Offset>(positions.size()), KOLA_LAMBDA(Offset i) {
        const bool as_it_is = position[i] >= 0;
        const Scalar* item = from + static_cast<std::size_t>(as_it_is ? position[i] : ~position[i]) * width;
        Scalar* place = packed + static_cast<std::size_t>(i) * width;
        for (int c = 0; c < width; ++c) place[c] = as_it_is ? item[c] : conjugate(item[c]);
      });
  return packed;
}

}  // namespace

MessageBuffer::MessageBuffer(const Context& context, std::size_t bytes)
    : pinned_(0, context, "kola::Exchange::messages") {
  if (!on_gpu || (has_own_mpi(context.communicator()) && mpi_reads_device_memory())) {
    on_device_ = allocate_for_mpi(context, bytes);
  } else {
    pinned_.resize(bytes);
  }
}

// Waiting for the packing also means that the last unpacking is over, so the buffers are free for MPI.
template <class Scalar>
void Exchange<Scalar>::forward(const Scalar* from, Scalar* to, const std::function<void()>& meanwhile) {
  const DeviceScope device;  // for a CUDA-aware MPI
  const Context& context = route_.context;
  const int width = width_;
  const Scalar* sent = pack(context, route_.picks, width, from, picked_);
  auto* received = static_cast<Scalar*>(placed_.data());
  packed_.record(context);
  // A GPU takes its work at once and runs it later. A CPU does it when called, so the messages must leave first.
  if (on_gpu) meanwhile();
  packed_.synchronize();
  send_and_receive(context.communicator(), route_.targets, sent, route_.sources, received, width * sizeof(Scalar), [&] {
    if (!on_gpu) meanwhile();
  });
  const Offset* places = route_.places.data();
  for_each(
      context, "kola::Exchange::unpack", static_cast<Offset>(route_.places.size()), KOLA_LAMBDA(Offset i) {
        const Scalar* item = received + static_cast<std::size_t>(i) * width;
        for (int c = 0; c < width; ++c) to[static_cast<std::size_t>(places[i]) * width + c] = item[c];
      });
}

template <class Scalar>
void Exchange<Scalar>::add_back(const Scalar* from, Scalar* to) {
  const DeviceScope device;  // for a CUDA-aware MPI
  const Context& context = route_.context;
  const int width = width_;
  const Scalar* sent = pack(context, route_.places, width, from, placed_);
  auto* received = static_cast<Scalar*>(picked_.data());
  packed_.record(context);
  packed_.synchronize();
  send_and_receive(context.communicator(), route_.sources, sent, route_.targets, received, width * sizeof(Scalar),
                   [] {});
  // One rank's picks are distinct, so a launch for each needs no atomics.
  for (const Stretch& stretch : route_.targets) {
    const Offset* picks = route_.picks.data() + stretch.first;
    const Scalar* terms = received + stretch.first * width;
    for_each(
        context, "kola::Exchange::add", static_cast<Offset>(stretch.count), KOLA_LAMBDA(Offset i) {
          const Scalar* item = terms + static_cast<std::size_t>(i) * width;
          for (int c = 0; c < width; ++c) to[static_cast<std::size_t>(picks[i]) * width + c] += item[c];
        });
  }
}

KOLA_INSTANTIATE_STORED(Exchange);
template class Exchange<Index>;

}  // namespace kola::detail

// How much more of the host's memory this process may take, in bytes.
#pragma once

namespace kola::detail {

/// What the machine, and the control group of a container or a job, can give without swapping.
double physical_memory_left();

/// What `ulimit -v` leaves. Infinite without that limit.
double address_space_left();

/// For a direct solve that needs so much on each of `sharers` ranks of this machine, and `untouched` address space too.
/// @throws OutOfMemory, which says how much is needed and how much there is.
void require_host_memory(double bytes, int sharers = 1, double untouched = 0);

}  // namespace kola::detail

#pragma once

#include <optional>

namespace kola::detail {

/// This rank's share of the machine's cores, if a launcher has started several ranks on it and the user has named no
/// number of threads. Each rank would otherwise take all cores that it may run on.
std::optional<int> threads_of_rank();

/// Whether this process was forked from one that had loaded Kola. OpenMP would wait there for threads that are gone.
bool is_forked_child();

}  // namespace kola::detail

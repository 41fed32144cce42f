// Lets a time limit cut short a call into a library that cannot be interrupted.
#pragma once

#include <functional>

namespace kola::detail {

/// Calls `work`. Under a SetupDeadline it does so on another thread, which is left to finish if the time runs out. So
/// `work` must own all that it uses. The process waits for such threads when it exits, before it unloads their code.
/// @throws SetupError
void run_abandonable(std::function<void()> work);

/// Whether such a thread is still running.
bool has_abandoned_work();

}  // namespace kola::detail

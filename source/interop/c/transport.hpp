#pragma once

#include <kola/interop/c.h>

#include <kola/base/communicator.hpp>

namespace kola::c {

/// The ranks that a caller's functions connect. @throws UsageError if the description is not whole.
Communicator connect(const kola_transport& functions);

}  // namespace kola::c

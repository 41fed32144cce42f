#pragma once

namespace kola::cli {

/// Has the signals that end a job first remove a half-written output, on file systems where that needs a name.
/// The process still dies of the signal, and one that it was told to ignore, as by nohup, stays ignored.
void remove_temporary_file_on_signals();

}  // namespace kola::cli

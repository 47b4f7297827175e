#pragma once

namespace sleuth {

/// Call first. After it, a standard stream that is closed, or whose reader has left, only loses its text.
/// The programs that we start get the default for every signal.
void survivePipesAndClosedStreams();

/// Throws std::system_error if text was lost that somebody still wanted, as on a full disk.
void finishStandardOutput();

} // namespace sleuth

#pragma once

namespace sleuth::files {

// Has the kernel refuse the writes that bypass the hooks, for this thread and all it starts.
// Returns false where the kernel cannot.
bool restrictWritesTo(const char* workspace);

// False if this thread is certainly not restricted. Landlock offers no exact way to ask.
bool mayBeRestricted();

} // namespace sleuth::files

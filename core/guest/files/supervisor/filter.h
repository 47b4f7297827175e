#pragma once

namespace sleuth::files::supervisor {

// False where there is no seccomp, as under Valgrind.
bool canFilter();

// Returns the descriptor on which the calls arrive, or a negated errno.
long installFilter();

} // namespace sleuth::files::supervisor

#pragma once

// The environment variables through which the inspector sets up the probe library.

namespace sleuth::probe {

/// The real path of the program under test. A launcher and the program's children load the library too.
inline constexpr const char* programVariable = "TENSORSLEUTH_PROGRAM";

/// "SEED CANARY JUMPING": the canary is the byte that new blocks hold, or -1. Unset in a natural run.
inline constexpr const char* pinsVariable = "TENSORSLEUTH_PINS";

} // namespace sleuth::probe

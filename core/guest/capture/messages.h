#pragma once

// What passes between the capture library and core/memcheck.

namespace sleuth::capture {

/// Names a file. A process that starts while it exists has our allocator on, even under Valgrind. A variable alone
/// could not switch between the runs of one fork server.
inline constexpr const char* fillSwitchVariable = "TENSORSLEUTH_FILL_SWITCH";

} // namespace sleuth::capture

// Messages go into Valgrind's XML, between the errors. Each is a line: the prefix, a verb, and what the verb takes.
namespace sleuth::capture::message {

inline constexpr const char* prefix = "tensorsleuth";

/// Once in each process: 1 if a fresh block was undefined, else 0; then the CPU features that Valgrind offers.
inline constexpr const char* greeting = "greeting";

/// An array with undefined bits is being stored: the digests of its values and of its bits.
inline constexpr const char* array = "array";

/// The next error tells where this element of that array got its garbage: its index.
inline constexpr const char* element = "element";

/// An array with undefined bits was hashed and not stored.
inline constexpr const char* unstored = "unstored";

} // namespace sleuth::capture::message

#pragma once

// Ways in which the view can fail a program that would work without it. A run notes each that it meets as a file of
// this name in its view's folder, and the inspector names it if the run fails.
namespace sleuth::files::hindrance {

inline constexpr const char* noSupervisor = "no-supervisor";
inline constexpr const char* unservedCall = "unserved-call";
inline constexpr const char* namedPipe = "named-pipe";
inline constexpr const char* ownPort = "own-port";

} // namespace sleuth::files::hindrance

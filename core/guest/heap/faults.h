#pragma once

namespace sleuth::heap {

/// From now on `serve` sees each SIGSEGV first, and returns whether the access may be tried again. The program's own
/// handlers, such as Python's faulthandler and those of torch's workers, get the rest, whenever they were set.
void serveFaultsFirst(bool (*serve)(void* address));

/// Call in the child of a fork.
void adoptFaults();

} // namespace sleuth::heap

#pragma once

// What one of Valgrind's errors means.

#include "core/engine/memcheck/xml.h"
#include "core/model/memcheck_evidence.h"

namespace sleuth::memcheck {

/// With Valgrind's and our own frames taken out of its stacks, and the user's frames marked.
[[nodiscard]] MemcheckError interpret(const ReportedError& error);

/// Whether it is one of the capture library's questions about an element.
[[nodiscard]] bool isOurCheck(const ReportedError& error);

/// Whether it is a leak, a known false alarm, or the interpreter, the loader or our code minding their own memory.
[[nodiscard]] bool isNoise(const ReportedError& error);

/// A read, write or free of memory that the program may not touch.
[[nodiscard]] bool isInvalidAccess(const MemcheckError& error);

/// A branch on, an address made of, or a system call with, something that was never written.
[[nodiscard]] bool isUseOfUndefined(const MemcheckError& error);

/// Whether garbage was being turned into text.
[[nodiscard]] bool isInPrinting(const MemcheckError& error);

[[nodiscard]] inline bool printsStackGarbage(const MemcheckError& error) {
    return error.source.kind == GarbageSource::Kind::Stack && isInPrinting(error);
}

} // namespace sleuth::memcheck

#pragma once

// All that a native program can tell the inspector. The other side is core/launch/wire.cpp.

#include "core/guest/probe/values.h"

#include <optional>
#include <string_view>

namespace sleuth::probe::events {

/// Finite and not negative, where given.
struct Tolerance {
    std::optional<double> relative;
    std::optional<double> absolute;
};

void started(int process);
/// The process was watched to its end. Its status says how that went.
void ended();
void library(const char* name, const char* version);
void canary(const char* allocator, bool showsFill);
void omission(const char* name, std::string_view reason);

/// These also store the value's bytes.
void capture(const char* name, const Value& value);
void answer(const char* captureName, const Value& value, const Tolerance& tolerance);

} // namespace sleuth::probe::events

#pragma once

#include <string>
#include <vector>

namespace sleuth {

/// A Python or native stack frame. Whatever is unknown is empty.
struct StackFrame {
    std::string function;
    std::string file;
    int line = 0;
    /// The executable or shared library of a native frame.
    std::string module;
    bool inUserCode = false;

    bool operator==(const StackFrame&) const = default;
};

/// The innermost frame first.
using Stack = std::vector<StackFrame>;

} // namespace sleuth

#pragma once

namespace sleuth {

/// A value is close to its reference if they are at most `absolute + relative * |reference|` apart.
struct Tolerance {
    double relative = 0;
    double absolute = 0;

    bool operator==(const Tolerance&) const = default;
};

} // namespace sleuth

#pragma once

#include "core/model/run.h"

namespace sleuth {

/// Says which test of a run a name belongs to.
class Owners {
public:
    explicit Owners(const Run& run) : run_(run) {}

    /// For a capture or an omission, which is named TEST::NAME. Empty for one from outside the tests.
    [[nodiscard]] std::string ofValue(const std::string& name) const;

    /// The test itself, or the one whose subtest it is.
    [[nodiscard]] std::string ofResult(const std::string& name) const;

    /// Whether the capture is a value that its test handed to an assertion, and not to `probe`.
    [[nodiscard]] bool isAsserted(const std::string& capture) const;

    /// Whether the run wrote astray or left a result out, with nothing to say in which test.
    [[nodiscard]] bool hasUnownedTrouble() const;

private:
    const Run& run_;
};

} // namespace sleuth

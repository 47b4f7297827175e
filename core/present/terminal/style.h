#pragma once

#include "core/model/case.h"

#include <string>
#include <string_view>

namespace sleuth {

/// Dresses text for a terminal. Whatever passes through has its control characters made visible,
/// so that a scenario's output cannot move the cursor or forge a line.
struct Style {
    bool coloured = false;

    /// Coloured only on a terminal, and not if NO_COLOR is set.
    [[nodiscard]] static Style forDescriptor(int descriptor);

    [[nodiscard]] std::string plain(std::string_view text) const;
    [[nodiscard]] std::string strong(std::string_view text) const { return wrap("1", text); }
    [[nodiscard]] std::string faint(std::string_view text) const { return wrap("2", text); }
    [[nodiscard]] std::string cause(Cause cause, std::string_view text) const;
    [[nodiscard]] std::string verdict(Verdict verdict, std::string_view text) const;

private:
    [[nodiscard]] std::string wrap(std::string_view code, std::string_view text) const;
};

} // namespace sleuth

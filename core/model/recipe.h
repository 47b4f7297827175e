#pragma once

#include "core/model/kept_files.h"

namespace sleuth {

/// A way to see a case's worst fault without tensorsleuth: two commands that differ in one setting, or for a wrong
/// answer the one command that prints it.
struct PlainRecipe {
    struct Side {
        /// As NAME=VALUE.
        std::vector<std::string> variables;
        /// The line of its output, or its ending, that shows the fault.
        std::string seen;
    };

    /// Why there is none, as a clause. If it is empty, the rest has been run and has shown the difference.
    std::string whyNot;
    /// A few lines around the script, where it does not show the fault by itself.
    std::optional<KeptFile> driver;
    std::vector<std::string> command;
    std::vector<Side> sides;
    /// What the setting does, as a sentence.
    std::string explanation;
    /// How often each side was run.
    int times = 0;
    /// Where a library's operator is at fault: a script of that call alone, which was confirmed to show it. Else empty.
    std::string cutOut;

    [[nodiscard]] bool isConfirmed() const { return whyNot.empty(); }
};

} // namespace sleuth

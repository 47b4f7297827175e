#pragma once

#include "core/model/case.h"

namespace sleuth {

/// The bytes of a text that name a line of the user's code.
struct LineLink {
    std::size_t begin = 0;
    std::size_t end = 0;
    SourceLine at;

    bool operator==(const LineLink&) const = default;
};

/// The paths of the user's files that a case knows of.
[[nodiscard]] std::vector<std::string> userFilesOf(const Case& found);

/// In the order of the text: `repro.py:4`, and a traceback's `"/a/repro.py", line 4`. The written path may be the end
/// of one of `files`; if it fits two of them, it is no link.
[[nodiscard]] std::vector<LineLink> findLineLinks(std::string_view text, std::span<const std::string> files);

/// A line that kept a scenario from running, with what Python or the compiler said of it.
struct Obstacle {
    SourceLine at;
    std::string complaint;
};

/// A syntax error, or a compiler's first error in the user's files.
[[nodiscard]] std::optional<Obstacle> obstacleOf(const Case& found);

} // namespace sleuth

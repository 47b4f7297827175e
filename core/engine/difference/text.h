#pragma once

#include "core/engine/difference/text_mask.h"
#include "core/model/run.h"

namespace sleuth {

struct TextChange {
    /// The first line that differs, in each text; empty where a text has ended.
    std::string reference;
    std::string varied;
};

struct TextDifference {
    std::optional<TextChange> change;
    /// A line in which a word differs that shows its own reason: the run's process id, an address, a time of day, or a
    /// duration from a clock that is not pinned.
    std::string maskedLine;
    /// The same lines come in another order, and the rules allow that.
    bool isReordered = false;
};

/// What else two texts may differ in.
struct TextRules {
    /// Words and lines that may differ at will.
    std::vector<const TextMask*> masks;
    /// Words that may differ by rounding.
    const TextMask* rounded = nullptr;
    /// Durations that come from the pinned clock, and so repeat.
    const TextMask* pinnedTimings = nullptr;
    /// One text may end early.
    bool cutShort = false;
    bool anyOrder = false;
    /// A count of threads may differ, in a line that speaks of threads.
    bool threadCounts = false;
    /// What a progress bar drew over counts too.
    bool comparesRedraws = false;
};

/// One stream of a run.
struct RunText {
    const Run& run;
    std::string_view text;
};

[[nodiscard]] TextDifference compareText(RunText reference, RunText varied, const TextRules& rules);

} // namespace sleuth

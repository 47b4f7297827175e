#pragma once

#include "core/engine/difference/difference.h"

namespace sleuth {

/// The words and elements of a script's results that were seen to be timings.
class Timings {
public:
    /// Which of the changes in a run under another clock make a timing.
    enum class Sign {
        /// The clock started earlier, and the value moved by just that much, or it is the date.
        Timestamp,
        /// The same, or it is no float. Dates take too many forms to know them all, as a hash of one does.
        TimestampOrNoFloat,
        /// The clock jumped at each reading, and the value grew or shrank hundreds of times. Noise does not.
        Jump,
        AnyChange,
    };

    /// `changes` are those between the two runs.
    void learn(const Contrast& contrast, const CaptureChanges& changes, Sign sign);

    [[nodiscard]] const TextMask& text() const { return text_; }
    [[nodiscard]] const CaptureChanges& captures() const { return captures_; }
    [[nodiscard]] bool empty() const { return text_.empty() && captures_.empty(); }

private:
    TextMask text_;
    CaptureChanges captures_;
};

} // namespace sleuth

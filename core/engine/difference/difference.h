#pragma once

#include "core/engine/difference/text.h"
#include "core/model/case.h"
#include "core/tensor/compare.h"

#include <array>
#include <map>
#include <set>

namespace sleuth {

/// A part of a run that can change.
struct Subject {
    enum class Kind { Capture, Text, Outcome, Test };

    Kind kind = Kind::Capture;
    /// Or the test's.
    std::string captureName;

    auto operator<=>(const Subject&) const = default;
};

using Subjects = std::set<Subject>;

/// Not for a stray write, which is no difference between runs.
[[nodiscard]] Subject subjectOf(const RunFinding& finding);

struct CaptureChange : ValueDifference {
    /// Only one of the runs has it.
    bool missing = false;
    /// The runs ended at different places, so it may differ for that reason alone.
    bool takenAtDifferentEnds = false;
};

struct RunDifference {
    std::map<std::string, CaptureChange> captures;
    std::optional<TextChange> text;
    bool outcome = false;
    /// Those that both runs reached, and that ended in another way or at another line.
    std::set<std::string> tests;
    /// The text that changed is that of a file, and nothing that was printed did.
    bool isInWrittenFile = false;
    /// What was let pass: see `TextDifference`.
    std::string maskedLine;
    bool isReordered = false;

    [[nodiscard]] bool any() const { return !captures.empty() || text || outcome || !tests.empty(); }
    [[nodiscard]] Subjects subjects() const;
    /// Whether everything that changed in `other` changed here too.
    [[nodiscard]] bool covers(const RunDifference& other) const;
    /// The same, where a run that ended elsewhere, or a changed shape, does not stand for the elements.
    [[nodiscard]] bool coversEachElement(const RunDifference& other) const;
    void include(const RunDifference& other);
    void keepOnly(const Subjects& subjects);
};

using CaptureChanges = std::map<std::string, CaptureChange>;

/// With `anyOrder`, the values that one name takes in turn may come in another order.
[[nodiscard]] CaptureChanges compareCaptures(const Run& reference, const Run& varied, bool anyOrder);
[[nodiscard]] std::set<std::string> compareTests(const Run& reference, const Run& varied);
[[nodiscard]] bool wasCutShort(const Run& reference, const Run& varied);

enum class Stream { Output, Error, Files, LastWords };
inline constexpr std::array allStreams{Stream::Output, Stream::Error, Stream::Files, Stream::LastWords};

[[nodiscard]] std::string_view textOf(const Run& run, Stream stream);

/// Teaches a mask from every stream of two runs.
void teach(TextMask& mask, const Contrast& contrast, const TextMask::Lesson& lesson);

} // namespace sleuth

#pragma once

#include "core/model/case.h"

namespace sleuth {

/// A timeline, with the fault that it is of. It keeps its case alive.
struct Story {
    std::shared_ptr<const Case> found;
    /// Null if there is no story.
    const Timeline* timeline = nullptr;
    /// Null for a crash.
    const Origin* origin = nullptr;

    /// What a marked step does, and what several do: "differs" and "differ".
    [[nodiscard]] const char* markedVerb(bool ofSeveral = false) const;
    /// As 0xRRGGBB.
    [[nodiscard]] std::uint32_t colour() const;

    bool operator==(const Story&) const = default;
};

/// That origin's. Without one, the first that the case has.
[[nodiscard]] Story storyOf(const std::shared_ptr<const Case>& found, const Origin* origin = nullptr);

/// The step that shows the fault better than the leading capture does, if one does. That capture may be a lone number,
/// one of a model's victims, or the source after it has spoiled itself. It reads the kept values.
[[nodiscard]] std::optional<std::uint32_t> openingStep(const Story& story, const CaptureReport* leading);

/// A case with one capture, the step's value, and a run for each of the timeline's two. A heatmap can show that.
/// It reads every element.
[[nodiscard]] Case caseOfStep(const Story& story, const StepLabel& label, const StepValues& values);

} // namespace sleuth

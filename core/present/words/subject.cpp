#include "core/present/words/subject.h"

#include <fmt/core.h>

namespace sleuth {

SubjectWords subjectWordsFor(const Case& found) {
    if (found.files)
        return {.title = "Saved tensors",
                .suite = "compare",
                .runs = "files compared",
                .stable = "Equal",
                .incomplete = "Not everything was compared.",
                .mapCaption = "Which elements differ between the files.",
                .foundWith = "Found with:"};
    return {.title = found.scenario.name,
            .suite = found.scenario.name,
            .runs = "runs",
            .stable = "Stable",
            .incomplete = "Not every factor was tested.",
            .mapCaption =
                found.complete ? "Why elements differ." : "Why elements differ, of the factors tested so far.",
            .foundWith = fmt::format("Found in {} runs that pin memory, seeds and threads and vary them one at a time:",
                                     found.runsMade())};
}

} // namespace sleuth

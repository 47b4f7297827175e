#pragma once

#include "core/model/case.h"

namespace sleuth {

/// All the words that depend on what a case is about: a scenario that was run, or files that were compared.
struct SubjectWords {
    /// For a page, and for a suite in JUnit.
    std::string title;
    std::string suite;
    /// Follows the number of its runs.
    const char* runs;
    /// The window's word for the verdict `stable`.
    const char* stable;
    /// A sentence for a case that is not complete.
    const char* incomplete;
    const char* mapCaption;
    /// Leads to the command that made the case.
    std::string foundWith;
};

[[nodiscard]] SubjectWords subjectWordsFor(const Case& found);

} // namespace sleuth

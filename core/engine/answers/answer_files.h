#pragma once

// Expected answers from files, as docs/reference/expected.md describes them.

#include "core/engine/answers/expected.h"

#include <stop_token>

namespace sleuth {

/// Read once, before any run, and then held against any number of cases.
class AnswerFiles {
public:
    AnswerFiles() = default;
    /// Each is FILE or NAME=FILE: a tensor file, a folder of them, or a saved case, whose steady results count.
    /// Throws BadFile, or CannotRun for a file that cannot serve as an answer.
    AnswerFiles(const std::vector<std::string>& files, GivenTolerance tolerance, const std::stop_token& stop = {});

    /// Those that a saved case got from files.
    explicit AnswerFiles(const Case& saved);

    /// See `checkAnswers`. Does nothing without files.
    void addTo(Case& found) const;

private:
    void addTensors(const std::string& path, const std::stop_token& stop);
    void addReferenceRun(const std::string& path);

    std::vector<NamedAnswer> answers_;
    GivenTolerance tolerance_;
    std::vector<Message> notes_;
    /// For `Case::options`.
    std::vector<std::string> options_;
};

} // namespace sleuth

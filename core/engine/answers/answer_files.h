#pragma once

// Expected answers from files, as docs/expected.md describes them.

#include "core/engine/answers/expected.h"

#include <stop_token>

namespace sleuth {

/// Read once, before any run, and then held against any number of cases.
class AnswerFiles {
public:
    AnswerFiles() = default;
    /// Each is FILE or NAME=FILE: a tensor file, a folder of them, or a saved case, whose steady results count.
    /// Throws BadFile, or std::invalid_argument for a file that cannot serve as an answer.
    AnswerFiles(const std::vector<std::string>& files, GivenTolerance tolerance, const std::stop_token& stop = {});

    /// See `judgeAnswers`. Does nothing without files.
    void judge(Case& found) const;

private:
    void addTensors(const std::string& path, const std::stop_token& stop);
    void addReferenceRun(const std::string& path);

    std::vector<NamedAnswer> answers_;
    GivenTolerance tolerance_;
    std::vector<std::string> notes_;
    /// For `Case::options`.
    std::vector<std::string> options_;
};

} // namespace sleuth

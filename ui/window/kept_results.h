#pragma once

#include "ui/state/current_case.h"

namespace sleuth {

/// Results that the user has left for something else, and can come back to until the window closes.
class KeptResults {
public:
    struct Entry {
        /// A script's absolute path, a built-in scenario's name, or for the rest something that is neither.
        QString key;
        QString name;
        CurrentCase::Subject subject = CurrentCase::Subject::Nothing;
        CasePtr found;
        /// For a scenario: how to open it, and what was run.
        Request request;
        ExpectedAnswers expected;
        CurrentCase::Attempt attempt;
        /// The working directory, which a module is looked for in.
        QString folder;
        Comparison comparison;
    };

    /// Only baselines are counted, since other runs share whatever they have in common with theirs.
    explicit KeptResults(std::size_t mostBytes = 512U << 20U) : mostBytes_(mostBytes) {}

    /// Nothing if there are no results, or only those of a file that can be opened again.
    [[nodiscard]] static std::optional<Entry> entryOf(const CurrentCase& current, const ExpectedAnswers& expected);

    /// Replaces one with the same key. False if it would take too much room.
    [[nodiscard]] bool keep(Entry entry);
    /// By its key, or by any path of its script.
    [[nodiscard]] std::optional<Entry> take(const QString& pathOrKey);
    /// The newest first.
    [[nodiscard]] const std::vector<Entry>& entries() const { return entries_; }

private:
    std::size_t mostBytes_;
    std::vector<Entry> entries_;
};

} // namespace sleuth

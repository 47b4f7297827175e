#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace sleuth {

struct TextChange {
    /// The first line that differs, in each text; empty where a text has ended.
    std::string reference;
    std::string varied;
    bool inWrittenFile = false;
};

/// Which words of one output stream differ even when nothing is varied: timings, timestamps, progress bars.
/// Single words are masked, so that a loss printed beside a timing is still compared.
class TextMask {
public:
    TextMask() = default;

    /// `repeats` were printed under the baseline's conditions. `retimed` were too, but with clocks that jump, each by
    /// another amount. Only what differs among those is a timing: a jump may also have changed the script's course.
    TextMask(std::string_view baseline, const std::vector<std::string_view>& repeats,
             const std::vector<std::string_view>& retimed);

    struct Leniency {
        /// A text that merely ends early is no change.
        bool cutShort = false;
        /// Nor is a count of threads, in a line that speaks of threads.
        bool threadCounts = false;
    };

    [[nodiscard]] std::optional<TextChange> compare(std::string_view reference, std::string_view varied,
                                                    Leniency leniency) const;

    /// A line of the baseline in which something is masked.
    [[nodiscard]] const std::optional<std::string>& example() const { return example_; }

    [[nodiscard]] bool orderVaries() const { return orderVaries_; }

    struct Numbers {
        bool someCompared = false;
        /// A fraction is masked that is not known to be a timing, so it may be a result.
        bool unexplainedMasked = false;
    };

    [[nodiscard]] Numbers numbersIn(std::string_view baseline) const;

private:
    struct MaskedWords {
        std::set<std::size_t> single;
        std::size_t allFrom = SIZE_MAX;

        [[nodiscard]] bool covers(std::size_t word) const { return word >= allFrom || single.contains(word); }
    };

    [[nodiscard]] std::vector<std::string_view> steadyLines(std::string_view text) const;
    [[nodiscard]] const MaskedWords& maskOf(std::size_t line) const;
    void learnUnsteadyLines(std::string_view baseline, std::string_view repeat);
    void learnWords(std::string_view baseline, std::string_view first, std::string_view second);
    void maskLuckyWords(std::string_view baseline);

    /// Kinds of line that come a varying number of times, by their text without numbers.
    std::set<std::string> unsteadyKinds_;
    /// Threads or workers print the same lines in a varying order.
    bool orderVaries_ = false;
    std::map<std::size_t, MaskedWords> wordsByLine_;
    std::map<std::size_t, MaskedWords> timingsByLine_;
    /// What carriage returns overwrote was the same in every repeat.
    bool overwrittenIsSteady_ = true;
    std::optional<std::string> example_;
};

/// In whatever order.
[[nodiscard]] bool haveSameLines(std::string_view one, std::string_view other);

/// Numbers, names and single marks of punctuation, without the spaces between them.
[[nodiscard]] std::vector<std::string_view> wordsOf(std::string_view line);

} // namespace sleuth

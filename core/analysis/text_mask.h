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
};

/// Which words of one output stream differ even when nothing is varied: timings, timestamps, progress bars.
/// Single words are masked, so that a loss printed beside a timing is still compared.
class TextMask {
public:
    TextMask() = default;

    /// `repeats` were printed under the baseline's conditions. `retimed` were too, but with jumping clocks,
    /// which may have changed the course of the script: those with other lines than the baseline are ignored.
    TextMask(std::string_view baseline, const std::vector<std::string_view>& repeats,
             const std::vector<std::string_view>& retimed);

    /// With `cutShort`, a text that merely ends early is no change.
    [[nodiscard]] std::optional<TextChange> compare(std::string_view reference, std::string_view varied,
                                                    bool cutShort) const;

    /// A line of the baseline in which something is masked.
    [[nodiscard]] const std::optional<std::string>& example() const { return example_; }

    /// Whether `text` has a number that is not masked.
    [[nodiscard]] bool leavesNumberIn(std::string_view text) const;

private:
    struct MaskedWords {
        std::set<std::size_t> single;
        std::size_t allFrom = SIZE_MAX;

        [[nodiscard]] bool covers(std::size_t word) const { return word >= allFrom || single.contains(word); }
    };

    [[nodiscard]] std::vector<std::string_view> steadyLines(std::string_view text) const;
    [[nodiscard]] const MaskedWords& maskOf(std::size_t line) const;
    void learnUnsteadyLines(std::string_view baseline, std::string_view repeat);
    void learnWords(std::string_view baseline, std::string_view repeat);
    void maskLuckyWords(std::string_view baseline);

    /// Kinds of line that come a varying number of times, by their text without numbers.
    std::set<std::string> unsteadyKinds_;
    /// Threads or workers print the same lines in a varying order.
    bool orderVaries_ = false;
    std::map<std::size_t, MaskedWords> wordsByLine_;
    std::optional<std::string> example_;
};

/// Numbers, names and single marks of punctuation, without the spaces between them.
[[nodiscard]] std::vector<std::string_view> wordsOf(std::string_view line);

} // namespace sleuth

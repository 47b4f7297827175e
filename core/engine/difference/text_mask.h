#pragma once

#include "core/engine/difference/words.h"

#include <functional>
#include <map>
#include <set>

namespace sleuth {

/// Places in a script's text that were seen to differ. A place is one word of a kind of line, wherever that line comes,
/// so a loss that is printed beside a timing is still compared.
class TextMask {
public:
    struct Lesson {
        /// Whether the difference between two words at one place is of the sort that this mask is for.
        std::function<bool(std::string_view, std::string_view)> takesWords;
        /// The same for a kind of line that the second text has more of, or fewer.
        std::function<bool(const Words&, bool hasMore)> takesLines;
        /// Two prints can give lines of one kind. With this, a word that both texts have at a place stays compared.
        bool keepsSteadyWords = true;
    };

    /// The lines may come in any order.
    void learn(std::string_view first, std::string_view second, const Lesson& lesson);

    [[nodiscard]] bool empty() const { return places_.empty() && kinds_.empty(); }
    [[nodiscard]] bool coversLines() const { return !kinds_.empty(); }
    [[nodiscard]] bool coversLine(const std::string& kind) const { return kinds_.contains(kind); }
    [[nodiscard]] bool covers(const std::string& kind, std::size_t index, std::string_view word) const;

    struct Reach {
        /// The first with a word that is covered.
        std::string_view line;
        bool leavesANumber = false;
    };

    [[nodiscard]] Reach reachIn(std::string_view text) const;

private:
    /// Each with its steady words.
    std::map<std::string, std::map<std::size_t, std::set<std::string, std::less<>>>> places_;
    std::set<std::string> kinds_;
};

} // namespace sleuth

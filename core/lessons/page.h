#pragma once

// A lesson's Markdown as HTML, for the window and for the handout.

#include "core/lessons/lesson.h"

#include <optional>

namespace sleuth {

/// A link that leads into the run, such as `[the heatmap](show:table)`; or the picture `![](heap:)`.
struct PageLink {
    enum class Kind { Show, Reuse, Prints, Origin, Timeline, Heap };

    Kind kind = Kind::Show;
    /// Empty for the timeline and the heap.
    std::string capture;

    /// Nothing for any other address.
    [[nodiscard]] static std::optional<PageLink> parse(std::string_view address);
    bool operator==(const PageLink&) const = default;
};

[[nodiscard]] std::vector<PageLink> linksIn(const LessonText& lesson);

struct PageSetting {
    /// HTML, to stand for `![](heap:)`.
    std::string heap;
    /// Else those into the run become plain words.
    bool keepsPageLinks = false;
};

/// HTML in the text stays text, and no picture is fetched. Of other links, those to the web are kept.
[[nodiscard]] std::string pageHtml(std::string_view markdown, const PageSetting& setting = {});

/// The same, without the paragraph around it.
[[nodiscard]] std::string phraseHtml(std::string_view markdown);

} // namespace sleuth

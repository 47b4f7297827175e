#include "core/prints/report/report.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

namespace sleuth {
namespace {

constexpr std::size_t mostLinesNamed = 12;

/// Prints that have something in common, in the order in which each thing first occurs.
class Groups {
public:
    /// True if it is the first of its group.
    bool add(const std::string& what, const OldPrint& print, const std::string& example = "") {
        auto group = std::ranges::find(groups_, what, &Group::what);
        if (group == groups_.end())
            group = groups_.insert(group, {what, example});
        group->lines.push_back(print.read.line);
        return group->lines.size() == 1;
    }

    [[nodiscard]] std::string text(const std::string& heading, const PrintsView& view) const {
        std::string text = groups_.empty() ? "" : view.style.strong(heading) + "\n";
        for (const Group& group : groups_) {
            const std::span lines(group.lines);
            const std::size_t named = view.showsAll ? lines.size() : std::min(lines.size(), mostLinesNamed);
            text += fmt::format("  {}: {}{}\n", view.style.plain(group.what), lines.size(),
                                view.style.plain(group.example.empty() ? "" : ", such as " + group.example));
            text += view.style.faint(fmt::format("    at line{} {}{}", lines.size() > 1 ? "s" : "",
                                                 fmt::join(lines.first(named), ", "),
                                                 named < lines.size() ? ", ..." : "")) +
                    "\n";
        }
        return groups_.empty() ? "" : text + "\n";
    }

private:
    struct Group {
        std::string what;
        std::string example;
        std::vector<int> lines;
    };

    std::vector<Group> groups_;
};

/// With a `>` before each line that the other print lacks.
Pane markedPane(const std::string& heading, const std::string& text, const std::string& other) {
    const auto words = [](std::string line) { return std::erase(line, ' '), line; };
    std::set<std::string> otherLines;
    for (const std::string& line : linesOf(other))
        otherLines.insert(words(line));
    Pane pane{heading, linesOf(text)};
    for (std::string& line : pane.lines)
        line.insert(0, otherLines.contains(words(line)) ? "  " : "> ");
    return pane;
}

std::string comparisonText(const OldPrint& old, const TodaysPrint& now, const PrintsView& view) {
    const std::string label = old.read.label.empty() ? "" : fmt::format(" (`{}`)", old.read.label);
    const std::string& today = now.print.error.empty() ? now.print.text : now.print.error;
    return view.style.plain(fmt::format("Line {}{}: {}", old.read.line, label, fmt::join(now.changes.kinds, "; "))) +
           "\n" +
           sideBySide({markedPane("In the file", old.text, today), markedPane(headingOf(now.print), today, old.text)},
                      view);
}

std::string countsText(std::span<const OldPrint> prints) {
    const auto count = [&](const auto& holds) { return std::ranges::count_if(prints, holds); };
    std::map<std::string, int> layouts;
    for (const OldPrint& old : prints)
        if (old.read.value.isSparse())
            ++layouts[old.read.value.layout];
    std::string text = fmt::format("Prints read: {}", prints.size());
    for (const auto& [layout, number] : layouts)
        text += fmt::format(", {}: {}", layout, number);
    if (!layouts.empty())
        text += fmt::format(", malformed: {}", count([](const OldPrint& old) { return !old.brokenInvariant.empty(); }));
    if (const auto pairs = count([](const OldPrint& old) { return old.fullerTwin.has_value(); }); pairs > 0)
        text += fmt::format(", pairs that show one tensor: {}", pairs);
    const auto changed = count([](const OldPrint& old) { return old.changed(); });
    const auto same = count([](const OldPrint& old) { return !old.changed() && old.compared(); });
    return text + fmt::format(". Changed: {}, the same: {}, not compared: {}.", changed, same,
                              std::ssize(prints) - changed - same);
}

} // namespace

std::string expectText(std::span<const OldPrint> prints, const PrintsView& view) {
    Groups malformed;
    Groups lost;
    Groups changed;
    Groups notCompared;
    std::string comparisons;
    for (const OldPrint& old : prints) {
        if (!old.brokenInvariant.empty())
            malformed.add(old.brokenInvariant, old);
        for (const auto& [loss, group] : old.losses.groups)
            if (loss != Loss::Exact)
                lost.add(std::string(describe(loss)), old, group.example);
        if (!old.notRebuilt.empty())
            notCompared.add("cannot be rebuilt, as " + old.notRebuilt, old);
        for (const TodaysPrint& now : old.today) {
            bool isFirst = false;
            for (const std::string& kind : now.changes.kinds)
                isFirst |= changed.add(fmt::format("{} in {}", kind, headingOf(now.print)), old);
            if (!now.changes.kinds.empty() && (isFirst || view.showsAll))
                comparisons += comparisonText(old, now, view);
            if (now.changes.kinds.empty() && !now.print.error.empty())
                notCompared.add(fmt::format("{}, {}", now.print.printer, now.print.error), old);
            if (!now.changes.passedOver.empty() && &now == &old.today.front())
                notCompared.add(fmt::format("only its white space and {}", fmt::join(now.changes.passedOver, ", ")),
                                old);
        }
    }
    return comparisons + changed.text("Changed", view) + malformed.text("Malformed", view) +
           lost.text("Lost, by the other print of the same tensor", view) + notCompared.text("Not compared", view) +
           view.style.strong(countsText(prints)) + "\n";
}

} // namespace sleuth

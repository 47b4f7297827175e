#include "core/present/words/capture_tree.h"

#include "core/present/words/summary.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

namespace sleuth {
namespace {

using CapturePart = CaptureNode::Part;

/// "model", ".fc", "['w']". An expression, such as "x.sum()", is one step, and a gradient stays beside its tensor.
std::vector<std::string> stepsOfName(std::string_view name) {
    std::vector<std::string> steps(1);
    int depth = 0;
    char quote = 0;
    for (std::size_t at = 0; at < name.size(); ++at) {
        const char letter = name[at];
        const bool isOutside = depth == 0 && quote == 0;
        if (isOutside && std::string_view(" (){}+-*/@,'\"").find(letter) != std::string_view::npos)
            return {std::string(name)};
        if (isOutside && at > 0 && (letter == '[' || (letter == '.' && name.substr(at) != ".grad")))
            steps.emplace_back();
        steps.back() += letter;
        if (quote != 0)
            quote = letter == quote ? '\0' : quote;
        else if (letter == '\'' || letter == '"')
            quote = letter;
        else
            depth += letter == '[' ? 1 : letter == ']' ? -1 : 0;
    }
    return steps;
}

CapturePart partInFindings(const Case& found, const CaptureReport& report) {
    CapturePart part = CapturePart::None;
    const auto weigh = [&](const OriginPtr& origin) {
        if (origin)
            part = std::max(part, origin->source == report.capture.name ? CapturePart::Source : CapturePart::Affected);
    };
    for (const Finding& finding : report.findings)
        weigh(finding.origin);
    if (std::ranges::count(report.noted, Cause::NonFinite, &Finding::cause) > 0)
        weigh(found.nonFiniteOrigin);
    return part;
}

std::string turnText(std::size_t turn) {
    const std::size_t last = turn / 10 % 10 == 1 ? 0 : turn % 10;
    return fmt::format("{}{} time", turn, last == 1 ? "st" : last == 2 ? "nd" : last == 3 ? "rd" : "th");
}

class CaptureTreeBuilder {
public:
    void add(const CaptureReport& report, CapturePart part, bool byProcess) {
        const Capture& capture = report.capture;
        const std::string process = processOf(capture);
        std::size_t node = byProcess ? groupIn(0, process.empty() ? "main process" : process, Kind::Process) : 0;
        const std::vector<std::string> steps = stepsOfName(nameWithoutTurn(capture.name));
        for (std::size_t step = 0; step < steps.size(); ++step)
            node = groupIn(node, steps[step], step + 1 == steps.size() ? Kind::Turns : Kind::Path);
        node = append(node, turnText(nodes_[node].children.size() + 1), Kind::Turn);
        nodes_[node].report = &report;
        for (const Shade shade = worstShade(report);; node = nodes_[node].parent) {
            CaptureNode& each = nodes_[node];
            each.part = std::max(each.part, part);
            each.worst = std::max(each.worst, shade);
            each.captures += 1;
            each.withFindings += causeOf(shade) ? 1 : 0;
            if (node == 0)
                break;
        }
    }

    [[nodiscard]] CaptureTree finish() {
        CaptureTree tree{nodes_.front()};
        copyChildren(0, 0, tree);
        return tree;
    }

private:
    enum class Kind { Process, Path, Turns, Turn };

    std::size_t append(std::size_t parent, const std::string& label, Kind kind) {
        nodes_[parent].children.push_back(nodes_.size());
        nodes_.push_back({.label = label, .parent = parent});
        kinds_.push_back(kind);
        return nodes_.size() - 1;
    }

    std::size_t groupIn(std::size_t parent, const std::string& label, Kind kind) {
        const auto [known, isNew] = groups_.try_emplace({parent, label, kind}, nodes_.size());
        return isNew ? append(parent, label, kind) : known->second;
    }

    /// A group of one becomes one row with its member.
    void copyChildren(std::size_t from, std::size_t to, CaptureTree& tree) const {
        std::vector<std::size_t> children = nodes_[from].children;
        if (kinds_[from] != Kind::Turns)
            std::ranges::stable_sort(children, std::greater(), [&](std::size_t child) {
                const CaptureNode& node = nodes_[child];
                return kinds_[from] == Kind::Process && kinds_[child] != Kind::Process
                           ? std::pair(node.worst, node.part == CapturePart::Source)
                           : std::pair(Shade::Gap, node.withFindings > 0);
            });
        tree[to].children.clear();
        for (std::size_t child : children) {
            std::string label = nodes_[child].label;
            while (nodes_[child].children.size() == 1 && kinds_[child] != Kind::Process) {
                child = nodes_[child].children.front();
                label += kinds_[child] == Kind::Turn ? "" : nodes_[child].label;
            }
            const CaptureReport* report = nodes_[child].report;
            if (report && report->capture.labels && label == "[" + report->capture.labels->column + "]")
                label = "column " + report->capture.labels->column;
            CaptureNode& node = tree.emplace_back(nodes_[child]);
            node.label = label.starts_with('.') && kinds_[from] == Kind::Path ? label.substr(1) : label;
            node.parent = to;
            node.row = tree[to].children.size();
            tree[to].children.push_back(tree.size() - 1);
            copyChildren(child, tree.size() - 1, tree);
        }
    }

    CaptureTree nodes_{CaptureNode()};
    std::vector<Kind> kinds_{Kind::Process};
    std::map<std::tuple<std::size_t, std::string, Kind>, std::size_t> groups_;
};

} // namespace

CaptureTree captureTreeOf(const Case& found, std::span<const CaptureReport* const> reports) {
    const bool byProcess = std::ranges::any_of(
        found.captures, [](const CaptureReport& report) { return !processOf(report.capture).empty(); });
    CaptureTreeBuilder builder;
    for (const CaptureReport* report : reports)
        builder.add(*report, partInFindings(found, *report), byProcess);
    return builder.finish();
}

std::string standingOf(const CaptureNode& node) {
    if (!node.report)
        return node.withFindings == 0 ? "" : fmt::format("{} of {}", node.withFindings, node.captures);
    if (node.part != CapturePart::None)
        return node.part == CapturePart::Source ? "source" : "affected";
    if (const auto cause = causeOf(node.worst))
        return std::string(wordsFor(*cause).name);
    return node.worst == Shade::Noted ? "differs, unused" : "";
}

std::string explainStanding(const CaptureNode& node) {
    if (!node.report)
        return fmt::format("{} captures, {} with a finding.{}", node.captures, node.withFindings,
                           node.part == CapturePart::Source ? "\nThe fault begins in one of them." : "");
    std::string text = node.part == CapturePart::Source     ? "The fault begins in this one.\n"
                       : node.part == CapturePart::Affected ? "The fault begins elsewhere, and reaches this one.\n"
                                                            : "";
    for (const auto* findings : {&node.report->findings, &node.report->noted})
        for (const Finding& finding : *findings)
            text += asSentence(describe(finding, node.report->capture)) + "\n";
    if (node.worst == Shade::Noted)
        text += "Nothing that your script prints or saves changes with it.\n";
    return text.empty() ? "No finding is about it." : text.substr(0, text.size() - 1);
}

std::string rowLabelsText(const Capture& capture) {
    const std::uint64_t count = elementCount(capture.value.shape);
    const std::optional<std::string> first = rowLabelOf(capture, 0);
    if (!first)
        return "";
    return count == 1 ? "row " + *first
                      : fmt::format("rows {} to {}", *first, rowLabelOf(capture, count - 1).value_or("?"));
}

} // namespace sleuth

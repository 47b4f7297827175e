#include "core/present/exports/csv.h"

#include "core/present/exports/escape.h"
#include "core/present/heatmap/heatmap.h"
#include "core/present/words/group_text.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

namespace sleuth {
namespace {

/// Spreadsheets end a little past this.
constexpr std::uint64_t mostRows = 1'000'000;
/// Besides those that are a finding's example.
constexpr std::size_t mostRuns = 40;

std::vector<RunPtr> runsToShow(const Case& found, std::vector<std::string>& warnings) {
    std::set<RunPtr> examples;
    forEachFinding(found, [&](const auto& finding) {
        examples.insert({finding.example.reference, finding.example.varied});
    });
    std::vector<RunPtr> runs;
    std::array<std::size_t, 2> counts{};
    std::vector<RunPtr> all;
    bool repeatsDiffer = false;
    forEachFinding(found, [&](const auto& finding) {
        repeatsDiffer |= finding.cause == Cause::Unexplained || finding.cause == Cause::Threads;
    });
    for (const RunPtr& run : comparableRuns(found))
        if (repeatsDiffer || examples.contains(run) || run->conditions.process == Process::Natural ||
            std::ranges::none_of(all, [&](const RunPtr& other) { return other->conditions == run->conditions; }))
            all.push_back(run);
    for (const RunPtr& run : all)
        if (examples.contains(run) ||
            ++counts.at(run->conditions.process == Process::Natural ? 1 : 0) <= mostRuns / 2 || all.size() <= mostRuns)
            runs.push_back(run);
    if (runs.size() < all.size())
        warnings.push_back(fmt::format("The table has {} of {} runs, among them two that show each finding.",
                                       runs.size(), all.size()));
    return runs;
}

/// The most rows that one finding may take, so that a large one cannot crowd out the small.
std::uint64_t fairShare(const Case& found) {
    std::vector<std::uint64_t> counts;
    for (const CaptureReport& report : found.captures)
        for (const Finding& finding : report.findings)
            counts.push_back(finding.elements.count());
    std::ranges::sort(counts);
    std::uint64_t left = mostRows;
    for (std::size_t taken = 0; taken < counts.size(); left -= counts[taken++])
        if (const std::uint64_t share = left / (counts.size() - taken); counts[taken] > share)
            return std::max<std::uint64_t>(share, 1);
    return mostRows;
}

class Table {
public:
    Table(const Case& found, std::vector<RunPtr> runs) : runs_(std::move(runs)), share_(fairShare(found)) {
        text = "finding,cause,culprit,capture,element,index,detail,expected";
        for (const RunPtr& run : runs_)
            text += "," + csvText(runLabel(*run));
        text += "\r\n";
    }

    void add(std::size_t number, const FindingGroup& group) {
        const bool hasCulprit = group.origin && group.origin->culprit;
        const std::string start = fmt::format("{},{},{},", number, titleOf(group),
                                              hasCulprit ? csvText(describe(group.origin->culprit->at)) : "");
        for (const auto& [report, finding] : group.captures) {
            const std::string named = start + csvText(report->capture.name);
            if (finding->elements.empty())
                addWithoutElement(named, describe(*finding, report->capture));
            else
                addElements(named, report->capture, finding->elements);
        }
        for (const RunFinding* finding : group.ofRuns)
            addWithoutElement(start, describe(*finding));
    }

    std::string text;
    std::uint64_t omitted = 0;

private:
    void addWithoutElement(const std::string& start, const std::string& detail) {
        text += start + ",,," + csvText(detail) + std::string(1 + runs_.size(), ',') + "\r\n";
    }

    void addElements(const std::string& start, const Capture& capture, const ElementSet& elements) {
        const Shape& shape = capture.value.shape;
        std::vector<std::optional<ElementReader>> readers;
        const auto addReader = [&](const TensorValue* value) {
            readers.push_back(value && value->shape == shape ? std::optional(ElementReader(*value)) : std::nullopt);
        };
        addReader(capture.expected ? &capture.expected->value : nullptr);
        for (const RunPtr& run : runs_)
            addReader(run->find(capture.name) ? &run->find(capture.name)->value : nullptr);
        const std::uint64_t count = std::min(elements.count(), share_);
        omitted += elements.count() - count;
        std::uint64_t index = elements.first();
        for (std::uint64_t row = 0; row < count; ++row, index = elements.next(index + 1).value_or(0)) {
            text += fmt::format("{},{},\"{}\",", start, index, indexText(shape, index));
            // These are numbers in our own spelling, and must stay numbers.
            for (const auto& reader : readers)
                text.append(",").append(reader ? reader->textAt(index) : "");
            text += "\r\n";
        }
    }

    std::vector<RunPtr> runs_;
    std::uint64_t share_;
};

} // namespace

std::string csvReport(const Case& found, std::vector<std::string>& warnings) {
    Table table(found, runsToShow(found, warnings));
    std::size_t number = 0;
    for (const FindingGroup& group : groupFindings(found))
        table.add(++number, group);
    if (table.omitted > 0)
        warnings.push_back(fmt::format("The table is held to {} rows, so {} elements of the largest findings are left "
                                       "out. JSON lists every index.",
                                       mostRows, table.omitted));
    if (found.verdict == Verdict::Inconclusive)
        warnings.emplace_back("The verdict is inconclusive, so what the table lacks is not known to be clean.");
    return std::move(table.text);
}

} // namespace sleuth

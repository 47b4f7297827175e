#include "core/hunt/terminal.h"

#include "core/hunt/hunt_file.h"
#include "core/hunt/summary.h"
#include "core/present/exports/escape.h"

#include <fmt/format.h>

#include <map>

namespace sleuth {
namespace {

std::string hitText(const Hunt& hunt, const Hit& hit, const std::filesystem::path& folder, const Style& style) {
    std::string text =
        fmt::format("\n{}  {}\n  {}\n",
                    hit.kind == Hit::Kind::Memory ? style.cause(hit.cause, hit.label()) : style.strong(hit.label()),
                    style.strong(describe(hit.call)), style.plain(hit.effect));
    for (const auto& [name, value] : {std::pair{"origin", hit.origin},
                                      {"found in", describeReach(hunt, hit)},
                                      {"script", scriptPath(folder, hit).string()}})
        text += fmt::format("  {}{}\n", style.faint(fmt::format("{:10}", name)), style.plain(value));
    return text;
}

/// Under a heading, each reason with what it holds for.
std::string section(const char* heading, const std::map<std::string, std::string>& subjectsByReason,
                    const Style& style) {
    std::string text = subjectsByReason.empty() ? "" : "\n" + style.strong(heading) + "\n";
    for (const auto& [reason, subjects] : subjectsByReason)
        text += "  " + style.plain(fmt::format("{}: {}", subjects, reason)) + "\n";
    return text;
}

std::map<std::string, std::string> described(const std::map<std::string, std::vector<const Cell*>>& cellsByReason) {
    std::map<std::string, std::string> subjects;
    for (const auto& [reason, cells] : cellsByReason)
        subjects[reason] = describeCells(cells);
    return subjects;
}

std::string leftOutSection(const Hunt& hunt, const Style& style) {
    std::map<std::string, std::string> operators;
    for (const LeftOut& leftOut : hunt.leftOut) {
        std::string& names = operators[leftOut.reason];
        names += (names.empty() ? "" : ", ") + leftOut.op;
    }
    return section("Left out", operators, style);
}

} // namespace

std::string huntReport(const Hunt& hunt, const std::filesystem::path& folder, const Style& style) {
    const HuntSummary summary = summarize(hunt);
    const Verdict look = summary.verdict == HuntVerdict::Found          ? Verdict::Diverges
                         : summary.verdict == HuntVerdict::NothingFound ? Verdict::Stable
                                                                        : Verdict::Inconclusive;
    std::string text =
        fmt::format("{}: {}\n", style.verdict(look, nameOf(summary.verdict)), style.plain(summary.reason));
    for (const Hit& hit : hunt.hits)
        text += hitText(hunt, hit, folder, style);

    std::map<std::string, std::vector<const Cell*>> doubted;
    std::map<std::string, std::vector<const Cell*>> untested;
    for (const Cell& cell : hunt.cells) {
        for (const DoubtedCall& doubt : cell.doubts)
            doubted[doubt.reason].push_back(&cell);
        if (cell.unexamined > 0)
            doubted["some were not examined, after others of their kind"].push_back(&cell);
        if (!cell.problem.empty() || cell.state() == Cell::State::NoSamples)
            untested[cell.problem.empty() ? "there are no samples" : cell.problem].push_back(&cell);
    }
    text += section("Suspects that were not confirmed", described(doubted), style);
    text += section("Not tested, or not in full", described(untested), style);
    text += leftOutSection(hunt, style);

    text += "\n" +
            style.faint(fmt::format("Not counted: {} that the operators refused. The hunt is kept in {}.",
                                    describeCount(summary.refused, "call"), folder.string())) +
            "\n";
    if (!hunt.hits.empty())
        text += "To see a hit's elements and its origin: " +
                style.plain(shellCommand(
                    {"tensorsleuth", "run", "--python", hunt.python, scriptPath(folder, hunt.hits.front())})) +
                "\n";
    if (summary.cellsDone < hunt.cells.size())
        text += "To go on: " + style.plain(shellCommand({"tensorsleuth", "hunt", "--resume", folder})) + "\n";
    return text;
}

std::string huntListing(const Hunt& hunt, const Style& style) {
    std::map<std::string, std::string> dtypesByOperator;
    for (const Cell& cell : hunt.cells)
        dtypesByOperator[cell.op] += " " + cell.dtype;
    std::string text;
    for (const auto& [op, dtypes] : dtypesByOperator)
        text += style.plain(op) + style.faint(dtypes) + "\n";
    return text + leftOutSection(hunt, style);
}

} // namespace sleuth

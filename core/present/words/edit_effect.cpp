#include "core/present/words/edit_effect.h"

#include <fmt/format.h>

#include <algorithm>

namespace sleuth {
namespace {

constexpr std::size_t mostNamed = 3;

} // namespace

std::string describeEdit(std::span<const TrackedFinding> tracked) {
    std::vector<std::string> sentences;
    for (const auto& [status, lead] : {std::pair{FixStatus::Cured, "The edit cured"},
                                       {FixStatus::Silenced, "The edit only silenced"},
                                       {FixStatus::Remains, "The edit left"},
                                       {FixStatus::New, "New since the edit:"},
                                       {FixStatus::Untested, "Gone, but not shown to be cured:"}}) {
        std::vector<std::string> names;
        for (const bool inCapture : {true, false})
            for (const TrackedFinding& finding : tracked)
                if (finding.status == status && finding.in.has_value() != inCapture)
                    names.push_back(fmt::format("{} ({})", subjectOf(finding), wordsFor(finding.cause).name));
        const std::size_t named = std::min(names.size(), mostNamed);
        if (named > 0)
            sentences.push_back(
                fmt::format("{} {}{}.", lead, fmt::join(std::span(names).first(named), ", "),
                            named < names.size() ? fmt::format(" and {} more", names.size() - named) : ""));
    }
    return fmt::format("{}", fmt::join(sentences, " "));
}

std::string countByStatus(std::span<const TrackedFinding> tracked) {
    std::vector<std::string> counts;
    for (const auto& [status, words] : {std::pair{FixStatus::Remains, "remaining"},
                                        {FixStatus::Silenced, "only silenced"},
                                        {FixStatus::New, "new"},
                                        {FixStatus::Untested, "not shown to be cured"},
                                        {FixStatus::Cured, "cured"}})
        if (const auto count = std::ranges::count(tracked, status, &TrackedFinding::status); count > 0)
            counts.push_back(fmt::format("{} {}", count, words));
    return counts.empty() ? "none in either case" : fmt::format("{}", fmt::join(counts, ", "));
}

} // namespace sleuth

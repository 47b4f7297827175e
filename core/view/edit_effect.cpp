#include "core/view/edit_effect.h"

#include <fmt/format.h>

#include <algorithm>

namespace sleuth {
namespace {

constexpr std::size_t mostNamed = 3;

} // namespace

std::string describeEdit(std::span<const FindingFate> fates) {
    std::vector<std::string> sentences;
    for (const auto& [fate, lead] : {std::pair{Fate::Cured, "The edit cured"},
                                     {Fate::Silenced, "The edit only silenced"},
                                     {Fate::Remains, "The edit left"},
                                     {Fate::New, "New since the edit:"},
                                     {Fate::Untested, "Gone, but not shown to be cured:"}}) {
        std::vector<std::string> names;
        for (const bool inCapture : {true, false})
            for (const FindingFate& finding : fates)
                if (finding.fate == fate && finding.in.has_value() != inCapture)
                    names.push_back(fmt::format("{} ({})", subjectOf(finding), wordsFor(finding.cause).name));
        const std::size_t named = std::min(names.size(), mostNamed);
        if (named > 0)
            sentences.push_back(
                fmt::format("{} {}{}.", lead, fmt::join(std::span(names).first(named), ", "),
                            named < names.size() ? fmt::format(" and {} more", names.size() - named) : ""));
    }
    return fmt::format("{}", fmt::join(sentences, " "));
}

std::string countFates(std::span<const FindingFate> fates) {
    std::vector<std::string> counts;
    for (const auto& [fate, words] : {std::pair{Fate::Remains, "remaining"},
                                      {Fate::Silenced, "only silenced"},
                                      {Fate::New, "new"},
                                      {Fate::Untested, "not shown to be cured"},
                                      {Fate::Cured, "cured"}})
        if (const auto count = std::ranges::count(fates, fate, &FindingFate::fate); count > 0)
            counts.push_back(fmt::format("{} {}", count, words));
    return counts.empty() ? "none in either case" : fmt::format("{}", fmt::join(counts, ", "));
}

} // namespace sleuth

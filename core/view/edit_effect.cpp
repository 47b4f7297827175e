#include "core/view/edit_effect.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

namespace sleuth {
namespace {

constexpr std::size_t mostNamed = 3;

struct Symptom {
    Cause cause;
    /// Unset for a capture.
    std::optional<RunFinding::In> in;
    std::string capture;
    bool inWrittenFile = false;

    auto operator<=>(const Symptom&) const = default;
};

std::set<Symptom> symptomsOf(const Case& found) {
    std::set<Symptom> symptoms;
    for (const CaptureReport& report : found.captures)
        for (const Finding& finding : report.findings)
            symptoms.insert({finding.cause, std::nullopt, report.capture.name});
    for (const RunFinding& finding : found.findings)
        symptoms.insert({finding.cause, finding.in, "", finding.inWrittenFile});
    return symptoms;
}

std::string nameOf(const Symptom& symptom) {
    constexpr std::array subjects{"the printed text", "the outcome", "the stray write"};
    const std::string subject =
        symptom.in ? subjects.at(static_cast<std::size_t>(*symptom.in)) : "`" + symptom.capture + "`";
    return fmt::format("{} ({})", symptom.inWrittenFile ? "a written file" : subject, wordsFor(symptom.cause).name);
}

bool showsCure(const Case& after, const Symptom& symptom) {
    if (!after.complete || after.verdict == Verdict::Inconclusive || !after.runs.front()->outcome.finished())
        return false;
    if (symptom.cause != Cause::Unexplained && std::ranges::count(after.tested, symptom.cause) == 0)
        return false;
    // A run has one finding on text for each cause, so another may be standing in this one's place.
    if (std::ranges::any_of(after.findings, [&](const RunFinding& other) {
            return other.cause == symptom.cause && other.in == symptom.in;
        }))
        return false;
    if (symptom.inWrittenFile)
        return !after.runs.front()->writtenText.empty();
    if (symptom.in == RunFinding::In::Text)
        return !(after.runs.front()->standardOutput.empty() && after.runs.front()->standardError.empty());
    if (symptom.in)
        return true;
    // What varies by itself hides every other cause, and a note means that the garbage is still there.
    return std::ranges::any_of(after.captures, [&](const CaptureReport& report) {
        return report.capture.name == symptom.capture &&
               std::ranges::count(report.findings, Cause::Unexplained, &Finding::cause) == 0 &&
               std::ranges::count(report.noted, Cause::Unexplained, &Finding::cause) == 0 &&
               std::ranges::count(report.noted, symptom.cause, &Finding::cause) == 0;
    });
}

} // namespace

EditEffect compareFindings(const Case& before, const Case& after) {
    const std::set<Symptom> earlier = symptomsOf(before);
    const std::set<Symptom> later = symptomsOf(after);
    EditEffect effect;
    for (const Symptom& symptom : earlier)
        (later.contains(symptom)     ? effect.left
         : showsCure(after, symptom) ? effect.cured
                                     : effect.unjudged)
            .push_back(nameOf(symptom));
    for (const Symptom& symptom : later)
        if (!earlier.contains(symptom))
            effect.added.push_back(nameOf(symptom));
    return effect;
}

std::string describe(const EditEffect& effect) {
    std::vector<std::string> sentences;
    for (const auto& [lead, names] : {std::pair{"The edit cured", &effect.cured},
                                      {"The edit left", &effect.left},
                                      {"New since the edit:", &effect.added},
                                      {"Gone, but not shown to be cured:", &effect.unjudged}}) {
        const std::size_t named = std::min(names->size(), mostNamed);
        if (named > 0)
            sentences.push_back(
                fmt::format("{} {}{}.", lead, fmt::join(std::span(*names).first(named), ", "),
                            named < names->size() ? fmt::format(" and {} more", names->size() - named) : ""));
    }
    return fmt::format("{}", fmt::join(sentences, " "));
}

} // namespace sleuth

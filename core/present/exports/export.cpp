#include "core/present/exports/export.h"

#include "core/base/output_file.h"
#include "core/casefile/case_file.h"
#include "core/model/catalogue.h"
#include "core/present/exports/csv.h"
#include "core/present/exports/html/report.h"
#include "core/present/exports/json.h"
#include "core/present/exports/junit.h"
#include "core/present/exports/markdown.h"
#include "core/present/terminal/versions_report.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

namespace fs = std::filesystem;

namespace sleuth {
namespace {

bool isNatural(const RunPtr& run) {
    return run->conditions.process == Process::Natural && run->savedAs.empty();
}

/// What differs for no known reason may be garbage too.
bool mayHoldGarbage(const Case& found, const CaptureReport& report, bool countsLeftovers) {
    const auto isSuspect = [](const Finding& finding) {
        return isMemoryCause(finding.cause) || finding.cause == Cause::Unexplained;
    };
    const Definedness* checked = found.memcheck ? found.memcheck->find(report.capture.name) : nullptr;
    const bool differsWithoutCause = report.naturalRunsDiffering > 0 && report.findings.empty() && report.noted.empty();
    return std::ranges::any_of(report.findings, isSuspect) ||
           (countsLeftovers && std::ranges::any_of(report.noted, isSuspect)) || differsWithoutCause ||
           (checked && !checked->undefined.empty());
}

Case withoutNaturalRuns(Case found) {
    std::set<int> numbers;
    for (const RunPtr& run : found.runs)
        if (isNatural(run))
            numbers.insert(run->number);
    std::erase_if(found.runs, isNatural);
    std::erase_if(found.prints, [&](const KeptPrint& print) { return numbers.contains(print.run); });
    return found;
}

std::vector<Message> exportAsItIs(const Case& found, const fs::path& path, ExportFormat format,
                                  const ExportOptions& options) {
    std::vector<std::string> omitted;
    switch (format) {
    case ExportFormat::Case:
        saveCase(found, path);
        break;
    case ExportFormat::Html:
        replaceFile(path, htmlReport(found, options.recipe, options.printsSection ? options.printsSection(found) : ""));
        break;
    case ExportFormat::Markdown:
        replaceFile(path, markdownReport(found, options.recipe, omitted));
        break;
    case ExportFormat::Json:
        replaceFile(path, jsonReport(found));
        break;
    case ExportFormat::Junit:
        replaceFile(path, junitReport({&found, 1}, FailOn(options.failOn)));
        break;
    case ExportFormat::Csv:
        replaceFile(path, csvReport(found, omitted));
        break;
    }
    std::vector<Message> warnings;
    if (Message warning = privacyWarning(found, format); !warning.empty())
        warnings.push_back(std::move(warning));
    std::ranges::transform(omitted, std::back_inserter(warnings), quote);
    return warnings;
}

} // namespace

ExportFormat formatOf(const fs::path& path) {
    std::string suffix = path.extension();
    std::ranges::transform(suffix, suffix.begin(), [](unsigned char letter) { return std::tolower(letter); });
    std::vector<std::string_view> suffixes;
    for (const ExportKind& kind : exportKinds) {
        if (suffix == kind.suffix || (suffix == ".htm" && kind.format == ExportFormat::Html))
            return kind.format;
        suffixes.push_back(kind.suffix);
    }
    throw std::invalid_argument(fmt::format("cannot tell what to write to {}: its name must end in one of {}",
                                            path.string(), fmt::join(suffixes, " ")));
}

Message privacyWarning(const Case& found, ExportFormat format) {
    const bool holdsValues =
        format == ExportFormat::Case || format == ExportFormat::Html || format == ExportFormat::Csv;
    const bool holdsText = format == ExportFormat::Case || format == ExportFormat::Html;
    bool textIsSuspect =
        std::ranges::any_of(found.findings, [](const RunFinding& finding) { return isMemoryCause(finding.cause); });
    std::string subject;
    for (const CaptureReport& report : found.captures) {
        if (!mayHoldGarbage(found, report, format == ExportFormat::Case))
            continue;
        textIsSuspect = true;
        if (holdsValues && subject.empty() && std::ranges::any_of(found.runs, [&](const RunPtr& run) {
                return isNatural(run) && run->find(report.capture.name);
            }))
            subject = "`" + report.capture.name + "`";
    }
    const auto showsText = [&](const RunPtr& run) {
        return isNatural(run) && ((holdsText && !(run->standardOutput.empty() && run->standardError.empty())) ||
                                  ((holdsText || format == ExportFormat::Json) && !run->outcome.message.empty()));
    };
    if (subject.empty() && textIsSuspect && std::ranges::any_of(found.runs, showsText))
        subject = "their output";
    return subject.empty() ? Message() : say("private-garbage", subject);
}

std::vector<Message> exportCase(const Case& found, const fs::path& path, const ExportOptions& options) {
    const ExportFormat format = options.format ? *options.format : formatOf(path);
    return options.omitsNaturalRuns ? exportAsItIs(withoutNaturalRuns(found), path, format, options)
                                    : exportAsItIs(found, path, format, options);
}

std::vector<Message> exportCases(std::span<const Case> cases, const std::vector<std::string>& interpreters,
                                 const fs::path& path, const ExportOptions& options) {
    if (cases.size() == 1)
        return exportCase(cases.front(), path, options);
    const ExportFormat format = options.format ? *options.format : formatOf(path);
    if (!holdsSeveralCases(format))
        throw std::invalid_argument(fmt::format("{} can hold only one case", path.string()));
    std::vector<Case> shown;
    std::vector<Message> warnings;
    for (const Case& found : cases) {
        shown.push_back(options.omitsNaturalRuns ? withoutNaturalRuns(found) : found);
        if (Message warning = privacyWarning(shown.back(), format); !warning.empty() && warnings.empty())
            warnings.push_back(std::move(warning));
    }
    replaceFile(path, format == ExportFormat::Junit ? junitReport(shown, FailOn(options.failOn))
                                                    : jsonReport(shown, interpreters, options.partings));
    return warnings;
}

} // namespace sleuth

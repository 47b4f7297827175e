#include "core/prints/keep.h"

#include "core/model/catalogue.h"

#include <algorithm>

namespace sleuth {
namespace {

constexpr std::size_t mostKeptCaptures = 6;
constexpr PrintLimits keptLimits{.numbers = 2500, .bytes = std::uint64_t{256} << 20};

} // namespace

void keepPrints(Case& found, const std::string& python, const std::stop_token& stop) {
    std::vector<PrintSubject> subjects;
    for (const CaptureReport* report : capturesThatMatter(found))
        if (subjects.size() < mostKeptCaptures)
            subjects.push_back(subjectOf(found, *report));
    try {
        found.prints =
            printSubjects(subjects, {.hosts = {std::make_shared<PrintHost>(python)}, .limits = keptLimits}, stop);
    } catch (const std::exception& failure) { // The case is worth saving without them.
        found.notes.push_back(say("no-prints-kept", messageOf(failure)));
    }
}

std::vector<PrintSheet> keptSheets(const Case& found) {
    std::vector<PrintSheet> sheets;
    for (const CaptureReport* report : capturesThatMatter(found))
        if (std::ranges::count(found.prints, report->capture.name, &KeptPrint::capture) > 0)
            if (PrintSheet sheet = makeSheet(subjectOf(found, *report), found.prints); !sheet.columns.empty())
                sheets.push_back(std::move(sheet));
    return sheets;
}

} // namespace sleuth

#include "core/present/exports/checked_suite_json.h"

#include "core/present/exports/json_parts.h"
#include "core/present/terminal/terminal.h"
#include "core/present/words/group_text.h"

namespace sleuth {
namespace {

Json failingGroupsOf(const Case& found, const SuiteRequest& suite) {
    Json groups = Json::array();
    for (const FindingGroup& group : groupFindings(found)) {
        if (!suite.fails(group.cause, group.rounding))
            continue;
        const SourceLine at = group.origin && group.origin->culprit ? group.origin->culprit->at : SourceLine();
        groups.push_back({{"cause", wordsFor(group.cause).name},
                          {"summary", summaryOf(group)},
                          {"file", textOrNull(at.file)},
                          {"line", at.known() ? Json(at.line) : Json()}});
    }
    return groups;
}

} // namespace

std::string checkedSuiteJson(const CheckedSuite& checked, const SuiteRequest& suite,
                             const std::map<std::string, std::string>& savedAs) {
    const auto wordsOrNull = [](const Message& message) { return message.empty() ? Json() : Json(inWords(message)); };
    Json tests = Json::array();
    for (const auto& [name, test] : checked.tests) {
        Json object{{"name", name}, {"doubt", wordsOrNull(test.doubt)}};
        if (test.found)
            object.update({{"findings", failingGroupsOf(*test.found, suite)},
                           {"report", terminalReport(*test.found, {})},
                           {"harms_its_process", test.harmsItsProcess},
                           {"case", savedAs.contains(name) ? Json(savedAs.at(name)) : Json()}});
        tests.push_back(std::move(object));
    }
    Json notVaried = Json::array();
    for (const Message& entry : checked.notVaried)
        notVaried.push_back(inWords(entry));
    return jsonText({{"format", 1},
                     {"obstacle", wordsOrNull(checked.obstacle)},
                     {"suspects", checked.suspects},
                     {"not_varied", notVaried},
                     {"tests", tests}});
}

} // namespace sleuth

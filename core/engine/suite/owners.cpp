#include "core/engine/suite/owners.h"

#include <algorithm>

namespace sleuth {
namespace {

// The agent's forms of names.
constexpr std::string_view nameSeparator = "::";
constexpr std::string_view assertedPrefix = "::asserted ";
constexpr std::string_view subtestPrefix = " (subtest ";

} // namespace

std::string Owners::ofValue(const std::string& name) const {
    // Both parts may hold the separator.
    for (auto end = name.find(nameSeparator); end != std::string::npos; end = name.find(nameSeparator, end + 1))
        if (std::string test = name.substr(0, end); run_.tests.contains(test))
            return test;
    return "";
}

std::string Owners::ofResult(const std::string& name) const {
    const std::string parent = name.substr(0, name.rfind(subtestPrefix));
    return run_.tests.contains(parent) ? parent : name;
}

bool Owners::isAsserted(const std::string& capture) const {
    const std::string test = run_.tests.empty() ? "" : ofValue(capture);
    return !test.empty() && std::string_view(capture).substr(test.size()).starts_with(assertedPrefix);
}

bool Owners::hasUnownedTrouble() const {
    return !run_.heap.strayWrites.empty() || std::ranges::any_of(run_.omissions, [this](const Omission& omission) {
        return omission.role != Role::Leftover && ofValue(omission.name).empty();
    });
}

} // namespace sleuth

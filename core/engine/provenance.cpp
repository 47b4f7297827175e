#include "core/engine/provenance.h"

#include "core/base/source_text.h"

#include <fmt/core.h>
#include <gnu/libc-version.h>
#include <sys/utsname.h>

#include <filesystem>
#include <fstream>
#include <set>

namespace sleuth {
namespace {

constexpr std::uintmax_t largestSourceBytes = std::uintmax_t{16} << 20;

/// From a file of lines such as `key = "value"`.
std::string valueIn(const char* path, std::string_view key) {
    std::ifstream file(path);
    for (std::string line; std::getline(file, line);)
        if (const std::size_t begin = line.find_first_not_of("\t :=\"", key.size());
            line.starts_with(key) && begin != std::string::npos)
            return line.substr(begin, line.find('"', begin) - begin);
    return "";
}

} // namespace

void keepSource(Case& found, const std::string& path) {
    std::error_code noFile; // Such as a notebook's cell.
    if (found.sources.contains(path) || (std::filesystem::file_size(path, noFile) > largestSourceBytes && !noFile))
        return;
    if (std::string text = readSource(path); (!noFile || !text.empty()) && text.find('\0') == std::string::npos)
        found.sources[path] = std::move(text);
}

void keepMentionedSources(Case& found) {
    std::set<std::string> paths;
    for (const CaptureReport& report : found.captures)
        paths.insert(report.capture.at.file);
    if (found.crash)
        paths.insert(found.crash->at.file);
    for (const OriginPtr& origin : originsOf(found)) {
        for (const auto& event : {std::optional(origin->allocated), origin->freed, origin->touched})
            if (event)
                paths.insert(event->at.file);
        if (const auto& culprit = origin->culprit)
            paths.insert(culprit->at.file);
        for (const TrailStep& step : origin->trail.steps)
            paths.insert(step.at.file);
    }
    // The scenario's own text was read before it ran, and may have been edited since.
    const auto own = found.sources.find(found.scenario.path);
    for (const std::string& path : paths) {
        if (std::error_code gone; own != found.sources.end() && std::filesystem::equivalent(path, own->first, gone))
            found.sources[path] = own->second;
        else
            keepSource(found, path);
    }
}

std::map<std::string, std::string> machineFacts() {
    std::map<std::string, std::string> facts{{"system", valueIn("/etc/os-release", "PRETTY_NAME")},
                                             {"cpu", valueIn("/proc/cpuinfo", "model name")},
                                             {"glibc", ::gnu_get_libc_version()}};
    if (utsname kernel{}; ::uname(&kernel) == 0)
        facts["kernel"] = fmt::format("{} {} {}", kernel.sysname, kernel.release, kernel.machine);
    std::erase_if(facts, [](const auto& fact) { return fact.second.empty(); });
    return facts;
}

} // namespace sleuth

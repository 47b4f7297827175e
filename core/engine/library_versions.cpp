#include "core/engine/library_versions.h"

#include "core/base/files.h"

#include <filesystem>
#include <set>

namespace sleuth {
namespace {

/// "scikit_learn-1.9.1", from the installer's record of the package that is imported as `sklearn`.
std::string distributionOf(const std::filesystem::path& package) {
    const std::string name = package.filename();
    std::vector<std::filesystem::path> records;
    std::error_code gone;
    for (const auto& entry : std::filesystem::directory_iterator(package.parent_path(), gone)) {
        if (entry.path().extension() != ".dist-info" && entry.path().extension() != ".egg-info")
            continue;
        if (entry.path().stem().string().starts_with(name + "-"))
            return entry.path().stem();
        records.push_back(entry.path());
    }
    for (const std::filesystem::path& record : records)
        if (readFile(record / "RECORD").find("\n" + name + "/__init__.py,") != std::string::npos)
            return record.stem();
    return "";
}

} // namespace

void addVersionsOnStacks(Case& found) {
    std::vector<std::optional<BlockEvent>> events{found.crash};
    for (const OriginPtr& origin : originsOf(found))
        events.insert(events.end(), {origin->allocated, origin->freed, origin->touched});
    constexpr std::string_view mark = "-packages/";
    std::set<std::string> packages;
    for (const std::optional<BlockEvent>& event : events)
        for (const StackFrame& frame : event ? event->pythonStack : Stack())
            if (const std::size_t at = frame.file.rfind(mark); at != std::string::npos)
                packages.insert(frame.file.substr(0, frame.file.find('/', at + mark.size())));
    for (const std::string& package : packages) {
        const std::string distribution = distributionOf(package);
        const std::size_t dash = distribution.find('-');
        if (dash != std::string::npos && !found.environment.libraries.contains(distribution.substr(0, dash)))
            found.environment.facts[distribution.substr(0, dash)] = distribution.substr(dash + 1);
    }
}

} // namespace sleuth

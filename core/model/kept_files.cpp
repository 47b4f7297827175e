#include "core/model/kept_files.h"

#include "core/base/files.h"
#include "core/base/notebook.h"

#include <algorithm>

namespace fs = std::filesystem;

namespace sleuth {
namespace {

bool staysInside(const fs::path& name) {
    return name.is_relative() && name.has_filename() && name != "." && std::ranges::count(name, fs::path("..")) == 0;
}

bool isCell(const std::string& path) {
    return notebookPath(path).value_or(NotebookPath()).cell > 0;
}

} // namespace

bool isNotebook(const Scenario& scenario) {
    return notebookPath(scenario.path).has_value();
}

fs::path originalPath(const Case& found) {
    const fs::path given = found.scenario.path;
    const auto own = found.sources.find(found.scenario.path);
    for (const auto& [path, text] : found.sources)
        if (isNotebook(found.scenario) && isCell(path) && path.starts_with('/'))
            return path.substr(0, path.rfind('#'));
    for (const auto& [path, text] : found.sources)
        if (own != found.sources.end() && path.starts_with('/') && given.is_relative() &&
            fs::path(path).filename() == given.filename() && text == own->second)
            return fs::path(path).lexically_normal();
    return given.lexically_normal();
}

std::vector<KeptFile> keptFiles(const Case& found) {
    const auto own = found.sources.find(found.scenario.path);
    const fs::path original = originalPath(found);
    if (own == found.sources.end() || !staysInside(original.filename()))
        return {};
    std::vector<KeptFile> files{{original.filename(), own->second}};
    for (const auto& [path, text] : found.sources) {
        const fs::path name = fs::path(path).lexically_normal().lexically_relative(original.parent_path());
        if (path != own->first && !isCell(path) && staysInside(name) &&
            std::ranges::count(files, name, &KeptFile::name) == 0)
            files.push_back({name, text});
    }
    return files;
}

std::vector<KeptFile> readableFiles(const Case& found) {
    std::vector<KeptFile> files = keptFiles(found);
    if (isNotebook(found.scenario) && !files.empty())
        files.erase(files.begin());
    for (const auto& [path, text] : found.sources)
        if (isCell(path))
            files.push_back({fs::path(path).filename(), text});
    return files;
}

void writeFiles(const std::vector<KeptFile>& files, const fs::path& folder) {
    for (const KeptFile& file : files) {
        fs::create_directories((folder / file.name).parent_path());
        writeFile(folder / file.name, file.text);
    }
}

} // namespace sleuth

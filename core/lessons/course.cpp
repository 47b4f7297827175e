#include "core/lessons/course.h"

#include "core/base/installation.h"
#include "core/launch/user_settings.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <sstream>

namespace fs = std::filesystem;

namespace sleuth {
namespace {

bool holdsLesson(const fs::path& folder) {
    std::error_code ignored;
    return fs::exists(folder / "lesson.md", ignored);
}

/// A folder of lessons, or a lesson itself.
void collect(const fs::path& shelf, std::vector<fs::path>& folders, std::error_code& error) {
    if (holdsLesson(shelf))
        return folders.push_back(shelf.has_filename() ? shelf : shelf.parent_path());
    for (const fs::directory_entry& entry : fs::directory_iterator(shelf, error))
        if (holdsLesson(entry.path()))
            folders.push_back(entry.path());
}

std::vector<fs::path> lessonFolders(std::vector<std::string>& problems) {
    std::vector<fs::path> folders;
    std::error_code error;
    std::istringstream named(environmentVariable("TENSORSLEUTH_LESSONS"));
    for (std::string shelf; std::getline(named, shelf, ':');) {
        if (shelf.empty())
            continue;
        collect(shelf, folders, error);
        if (error)
            problems.push_back(fmt::format("{} in TENSORSLEUTH_LESSONS cannot be read: {}", shelf, error.message()));
        error.clear();
    }
    for (const fs::path& shelf : {userDataFolder() / "lessons", dataFolder() / "lessons"})
        collect(shelf, folders, error);
    std::ranges::stable_sort(folders, [](const fs::path& left, const fs::path& right) {
        return ::strverscmp(left.filename().c_str(), right.filename().c_str()) < 0;
    });
    const auto sameName = [](const fs::path& left, const fs::path& right) {
        return left.filename() == right.filename();
    };
    folders.erase(std::unique(folders.begin(), folders.end(), sameName), folders.end());
    return folders;
}

} // namespace

Course findLessons() {
    Course course;
    for (const fs::path& folder : lessonFolders(course.problems)) {
        try {
            course.lessons.push_back(readLesson(folder));
        } catch (const BadLesson& broken) {
            course.problems.emplace_back(broken.what());
        }
    }
    return course;
}

Lesson findLesson(const std::string& wanted) {
    const fs::path path = wanted;
    if (path.filename() == "lesson.md")
        return readLesson(path.has_parent_path() ? path.parent_path() : ".");
    if (!wanted.empty() && (holdsLesson(path) || wanted.find('/') != std::string::npos))
        return readLesson(path);

    std::vector<std::string> ignored;
    std::vector<fs::path> numbered;
    for (const fs::path& folder : lessonFolders(ignored)) {
        if (folder.filename() == wanted)
            return readLesson(folder);
        if (folder.filename().string().starts_with(wanted + "-"))
            numbered.push_back(folder);
    }
    if (numbered.size() > 1)
        throw BadLesson(fmt::format("`{}` could be {} or {}; give the whole name", wanted,
                                    numbered[0].filename().string(), numbered[1].filename().string()));
    if (numbered.empty())
        throw BadLesson(fmt::format("there is no lesson `{}`; `tensorsleuth lessons` lists them", wanted));
    return readLesson(numbered.front());
}

fs::path userDataFolder() {
    const fs::path chosen = environmentVariable("XDG_DATA_HOME");
    return (chosen.is_absolute() ? chosen : fs::path(environmentVariable("HOME") + "/.local/share")) / "tensorsleuth";
}

} // namespace sleuth

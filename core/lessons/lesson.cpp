#include "core/lessons/lesson.h"

#include "core/base/files.h"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <utility>

namespace fs = std::filesystem;

namespace sleuth {
namespace {

constexpr std::uintmax_t largestText = 1 << 20;

std::string readText(const fs::path& file) {
    std::error_code error;
    const std::uintmax_t size = fs::file_size(file, error);
    if (error || ::access(file.c_str(), R_OK) != 0)
        throw BadLesson(
            fmt::format("{} cannot be read: {}", file.string(), error ? error.message() : std::strerror(errno)));
    if (size > largestText)
        throw BadLesson(fmt::format("{} is larger than 1 MiB, the limit for a lesson", file.string()));
    return readFile(file);
}

std::vector<fs::path> filesIn(const fs::path& folder) {
    std::vector<fs::path> files;
    std::error_code ignored;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder, ignored))
        if (entry.is_regular_file(ignored) && !entry.path().filename().string().starts_with('.'))
            files.push_back(entry.path());
    std::ranges::sort(files);
    return files;
}

} // namespace

Lesson readLesson(const fs::path& folder) {
    std::error_code error;
    fs::path whole = fs::absolute(folder, error).lexically_normal();
    if (!whole.has_filename())
        whole = whole.parent_path();
    const fs::path page = whole / "lesson.md";
    Lesson lesson{parseLesson(readText(page), page), whole.filename(), whole};

    for (const fs::path& file : filesIn(whole)) {
        const std::string name = file.filename();
        const bool isScript = file.extension() == ".py" || file.extension() == ".cpp";
        if (isScript && file.stem() == "exercise") {
            if (!std::exchange(lesson.exercise, file).empty())
                throw BadLesson(fmt::format("{} has both exercise.cpp and exercise.py; keep one", whole.string()));
        } else if (isScript && name.starts_with("rejected")) {
            lesson.rejected.push_back(file);
        } else if (!name.starts_with("solution.") && !name.starts_with("lesson.md")) {
            lesson.companions.push_back(file);
        }
    }
    if (lesson.exercise.empty())
        throw BadLesson(fmt::format("{} has no exercise.py or exercise.cpp", whole.string()));
    lesson.solution = whole / ("solution" + lesson.exercise.extension().string());
    if (!fs::is_regular_file(lesson.solution, error))
        throw BadLesson(fmt::format("{} has no {}, whose results would be the right answer", whole.string(),
                                    lesson.solution.filename().string()));
    return lesson;
}

} // namespace sleuth

#pragma once

#include "core/lessons/lesson.h"

namespace sleuth {

/// The lessons on this machine.
struct Course {
    /// By name, with numbers in their natural order.
    std::vector<Lesson> lessons;
    /// Why others could not be read. One broken lesson does not hide the rest.
    std::vector<std::string> problems;
};

/// Looks in the folders of TENSORSLEUTH_LESSONS, in the user's own `lessons`, and among the built-in ones.
/// Of two lessons with one name, the first is taken.
[[nodiscard]] Course findLessons();

/// By the path of its folder or its lesson.md, by name, or by the number that its name begins with. Throws BadLesson.
[[nodiscard]] Lesson findLesson(const std::string& wanted);

/// Where the user's own lessons and work are kept.
[[nodiscard]] std::filesystem::path userDataFolder();

} // namespace sleuth

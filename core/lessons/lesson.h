#pragma once

#include "core/model/cause.h"

#include <filesystem>
#include <set>
#include <stdexcept>
#include <string>
#include <vector>

namespace sleuth {

/// The message names the file, and the line where there is one.
struct BadLesson : std::runtime_error {
    using runtime_error::runtime_error;
};

/// What lesson.md holds; docs/reference/teaching.md describes it. All text is Markdown.
struct LessonText {
    struct Choice {
        std::string text;
        /// Shown after the run, to whoever chose this.
        std::string reply;
        bool right = false;

        bool operator==(const Choice&) const = default;
    };

    /// These two are plain text. The second may be empty.
    std::string title;
    std::string teaches;
    std::string introduction;
    std::string question;
    std::vector<Choice> choices;
    std::string see;
    std::string fix;
    /// These two may be empty.
    std::string hint;
    std::string remember;
    /// The causes that the exercise is meant to show.
    std::set<Cause> finds;
    bool needsMemcheck = false;

    bool operator==(const LessonText&) const = default;
};

struct Lesson : LessonText {
    /// The folder's own name.
    std::string name;
    std::filesystem::path folder;
    std::filesystem::path exercise;
    /// Its results are the right answer.
    std::filesystem::path solution;
    /// Tempting edits that must not pass.
    std::vector<std::filesystem::path> rejected;
    /// What the scripts may import or read.
    std::vector<std::filesystem::path> companions;
};

/// `file` is for messages. Throws BadLesson.
[[nodiscard]] LessonText parseLesson(std::string_view markdown, const std::string& file);

/// Runs nothing. Throws BadLesson.
[[nodiscard]] Lesson readLesson(const std::filesystem::path& folder);

} // namespace sleuth

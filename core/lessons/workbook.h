#pragma once

#include "core/lessons/lesson.h"

#include <optional>

namespace sleuth {

/// Whether the file is a student's copy of an exercise.
[[nodiscard]] bool isInWorkbook(const std::filesystem::path& file);

/// One student's work on one lesson: a copy of the exercise to edit, and how far they have come.
/// Whatever changes it is saved at once, and throws std::runtime_error if that fails.
class Workbook {
public:
    /// Writes nothing. A record that cannot be read counts as none.
    explicit Workbook(const Lesson& lesson);

    /// The student's copy of the exercise.
    [[nodiscard]] const std::filesystem::path& script() const { return script_; }
    /// The position of the choice.
    [[nodiscard]] std::optional<std::size_t> prediction() const { return prediction_; }
    [[nodiscard]] bool solved() const { return solved_; }
    /// "solved", "begun", or nothing.
    [[nodiscard]] std::string_view state() const;

    /// Makes the copy. One that is there is kept, unless it is unedited and the lesson has changed since.
    void begin();
    void startOver();
    void predict(std::size_t choice);
    void markSolved();

private:
    void copyExercise();
    void save() const;

    std::filesystem::path exercise_;
    std::vector<std::filesystem::path> companions_;
    std::filesystem::path script_;
    std::filesystem::path record_;
    /// Of the exercise as it was handed out.
    std::size_t handedOutHash_ = 0;
    std::optional<std::size_t> prediction_;
    bool solved_ = false;
};

} // namespace sleuth

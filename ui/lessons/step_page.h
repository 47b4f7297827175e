#pragma once

#include <QString>

class QPalette;

namespace sleuth {

class LessonAttempt;
struct Lesson;

enum class LessonStep { Predict, See, Fix, Remember };

/// How much help the student has asked for.
enum class Help { None, Hint, Solution };

/// "Lesson 2 · What garbage is", as plain text.
[[nodiscard]] QString captionOf(const Lesson& lesson);

/// One step as rich text. Its own links are `choice:N` and `help:`; the rest are the lesson's.
[[nodiscard]] QString stepHtml(const LessonAttempt& attempt, LessonStep step, Help help, const QPalette& palette);

[[nodiscard]] QString stepStyleSheet(const QPalette& palette);

/// The grade, or what is being waited for. May be empty.
[[nodiscard]] QString gradeHtml(const LessonAttempt& attempt, const QPalette& palette);

/// A link to each result of the run. May be empty.
[[nodiscard]] QString resultsHtml(const LessonAttempt& attempt);

} // namespace sleuth

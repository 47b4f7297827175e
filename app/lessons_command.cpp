#include "app/lessons_command.h"

#include "core/base/output_file.h"
#include "core/lessons/course.h"
#include "core/lessons/handout.h"
#include "core/lessons/workbook.h"
#include "core/present/terminal/exit_status.h"
#include "core/present/terminal/style.h"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>

namespace sleuth {
namespace {

Course chosenLessons(const std::vector<std::string>& names) {
    Course course = names.empty() ? findLessons() : Course();
    for (const std::string& name : names)
        course.lessons.push_back(findLesson(name));
    if (course.lessons.empty() && course.problems.empty())
        throw BadLesson("no lesson was found; the built-in ones are missing from this installation");
    return course;
}

void listLessons(const std::vector<Lesson>& lessons, const Style& style) {
    std::size_t width = 0;
    for (const Lesson& lesson : lessons)
        width = std::max(width, lesson.name.size());
    for (const Lesson& lesson : lessons)
        fmt::print("{:<{}}  {:<6}  {}\n", style.plain(lesson.name), width, Workbook(lesson).state(),
                   style.plain(lesson.title));
}

bool rehearseAll(const std::vector<Lesson>& lessons, Examiner& examiner, const Style& style) {
    bool allHold = true;
    for (const Lesson& lesson : lessons) {
        fmt::print("{}\n", style.strong(lesson.name));
        for (const Rehearsed& result : rehearse(lesson, examiner)) {
            fmt::print("  {}  {}: {}\n", result.holds ? "ok     " : style.verdict(Verdict::Diverges, "problem"),
                       style.plain(result.script.filename().string()), style.plain(result.sentence));
            allHold &= result.holds;
        }
        std::fflush(stdout);
    }
    return allHold;
}

int checkScript(const Lesson& lesson, const std::string& script, Examiner& examiner, const Style& style) {
    const RunPtr answer = examiner.rightAnswer(lesson);
    const Grade given = grade(lesson, examiner.investigate(lesson, script), *answer);
    fmt::print("{}. {}\n", style.strong(titleOf(given.kind)), style.plain(given.sentence));
    if (given.kind == Grade::Kind::Unjudged)
        return inconclusiveStatus;
    return given.kind == Grade::Kind::Solved ? 0 : failingFindingStatus;
}

void writeHandout(const Lesson& lesson, const LessonOptions& options, Examiner& examiner) {
    for (const std::filesystem::path& input : {lesson.exercise, lesson.solution, lesson.folder / "lesson.md"})
        checkWritable(options.handoutPath, input);
    replaceFile(options.handoutPath, makeHandout(lesson, examiner, options.withAnswers));
}

} // namespace

int runLessons(const LessonOptions& options, const std::stop_token& stop) {
    const bool checks = !options.scriptToCheck.empty();
    const bool handsOut = !options.handoutPath.empty();
    if ((checks || handsOut) && options.lessons.size() != 1)
        throw std::invalid_argument(
            fmt::format("{} needs one lesson; `tensorsleuth lessons` lists them", checks ? "--check" : "--handout"));
    const Style style = Style::forDescriptor(STDOUT_FILENO);
    const Course course = chosenLessons(options.lessons);
    for (const std::string& problem : course.problems)
        fmt::print(stderr, "tensorsleuth: {}\n", Style().plain(problem));

    Examiner examiner(options.python, stop);
    bool allHold = true;
    if (checks)
        return checkScript(course.lessons.front(), options.scriptToCheck, examiner, style);
    if (handsOut)
        writeHandout(course.lessons.front(), options, examiner);
    else if (options.rehearses)
        allHold = rehearseAll(course.lessons, examiner, style);
    else
        listLessons(course.lessons, style);
    return !course.problems.empty() ? inconclusiveStatus : allHold ? 0 : failingFindingStatus;
}

} // namespace sleuth

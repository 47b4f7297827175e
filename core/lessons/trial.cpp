#include "core/lessons/trial.h"

#include "core/launch/find_scenario.h"
#include "core/launch/fork_server.h"
#include "core/launch/output.h"
#include "core/launch/prepare.h"
#include "core/lessons/heap_story.h"
#include "core/lessons/page.h"

#include <fmt/format.h>

#include <algorithm>

namespace sleuth {
namespace {

std::string namesOf(const std::set<Cause>& causes) {
    std::string names;
    for (const Cause cause : causes)
        names += (names.empty() ? "" : ", ") + std::string(wordsFor(cause).name);
    return names.empty() ? "no finding" : names;
}

std::string wordsOf(const Grade& given) {
    return fmt::format("{}. {}", titleOf(given.kind), given.sentence);
}

/// Why the page would not fit what the student sees; or nothing.
std::string mismatch(const Lesson& lesson, const Case& found, const Grade& given) {
    if (given.kind == Grade::Kind::Unjudged)
        return wordsOf(given);
    if (given.kind == Grade::Kind::Solved)
        return "It passes as it is, so there is nothing to fix.";
    std::set<Cause> causes;
    forEachFinding(found, [&](const auto& finding) { causes.insert(finding.cause); });
    if (!lesson.finds.empty() && causes != lesson.finds)
        return fmt::format("It should show {}, and shows {}.", namesOf(lesson.finds), namesOf(causes));
    if (lesson.needsMemcheck && found.memcheck && found.memcheck->state != MemcheckEvidence::State::Complete)
        return fmt::format("Memcheck fell short: {}.", inWords(found.memcheck->obstacle));
    for (const PageLink& link : linksIn(lesson)) {
        if (link.kind == PageLink::Kind::Heap && tellHeapStory(found).steps.empty())
            return "The page draws the heap, and no array's block was seen. With NumPy, that takes version 1.22.";
        const bool namesCapture = link.kind != PageLink::Kind::Heap && link.kind != PageLink::Kind::Timeline;
        if (namesCapture && !found.runs.front()->find(link.capture))
            return fmt::format("The page links to `{}`, which is not captured.", link.capture);
    }
    return "";
}

} // namespace

Request requestFor(const LessonText& lesson, Request request) {
    request.showsReuse = std::ranges::any_of(linksIn(lesson), [](const PageLink& link) {
        return link.kind == PageLink::Kind::Heap || link.kind == PageLink::Kind::Reuse;
    });
    return request;
}

Examiner::Examiner(std::string python, std::stop_token stop)
    : request_{.python = std::move(python), .warmServers = std::make_shared<WarmServers>()}, stop_(std::move(stop)) {}

Case Examiner::investigate(const Lesson& lesson, const std::filesystem::path& script) {
    Request request = requestFor(lesson, request_);
    request.scenario = script;
    Case found = sleuth::investigate(request, {}, stop_, {.memchecker = lesson.needsMemcheck ? &memchecker_ : nullptr});
    if (stop_.stop_requested())
        throw Stopped();
    return found;
}

RunPtr Examiner::rightAnswer(const Lesson& lesson) {
    const auto failure = [&](std::string_view why) {
        return BadLesson(fmt::format("there is no right answer to compare with, because {}", why));
    };
    Run run;
    try {
        Environment environment;
        const Preparation preparation{.python = request_.python, .warmServers = request_.warmServers};
        run = prepareScenario(findScenario(lesson.solution), preparation, environment, stop_)
                  .runner->run(1, {}, request_.timeoutSeconds, stop_);
    } catch (const CannotRun& obstacle) {
        throw failure(obstacle.what());
    }
    if (!run.outcome.finished())
        throw failure("the lesson's solution " + describe(run.outcome));
    if (std::ranges::all_of(run.captures, [](const Capture& capture) { return capture.role == Role::Leftover; }))
        throw failure("the lesson's solution prints, saves and probes no array");
    return std::make_shared<const Run>(std::move(run));
}

std::vector<Rehearsed> rehearse(const Lesson& lesson, Examiner& examiner) {
    RunPtr answer;
    try {
        answer = examiner.rightAnswer(lesson);
    } catch (const BadLesson& broken) {
        return {{lesson.solution, false, broken.what()}};
    }
    const Case faulty = examiner.investigate(lesson, lesson.exercise);
    const Grade first = grade(lesson, faulty, *answer);
    const std::string problem = mismatch(lesson, faulty, first);
    std::vector<Rehearsed> results{{lesson.exercise, problem.empty(), problem.empty() ? wordsOf(first) : problem}};

    const Grade best = grade(lesson, examiner.investigate(lesson, lesson.solution), *answer);
    results.push_back({lesson.solution, best.kind == Grade::Kind::Solved, wordsOf(best)});
    for (const std::filesystem::path& script : lesson.rejected) {
        const Grade given = grade(lesson, examiner.investigate(lesson, script), *answer);
        const bool refused = given.kind == Grade::Kind::StillVaries || given.kind == Grade::Kind::Wrong;
        results.push_back({script, refused, wordsOf(given)});
    }
    return results;
}

} // namespace sleuth

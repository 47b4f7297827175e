#include "app/commands/command.h"
#include "app/interrupt.h"
#include "app/lessons_command.h"

#include <CLI/CLI.hpp>

namespace sleuth {
namespace {

Action declareLessons(CLI::App& lessons) {
    const auto options = std::make_shared<LessonOptions>();
    lessons.add_option("lesson", options->lessons, "Names, numbers or folders; without any, all lessons");
    CLI::Option* handout =
        lessons.add_option("--handout", options->handoutPath, "Run the lesson and write it as an HTML page")
            ->option_text("FILE");
    lessons.add_flag("--answers", options->withAnswers, "Put the right choice, the hint and a solution in the handout")
        ->needs(handout);
    CLI::Option* check =
        lessons.add_option("--check", options->scriptToCheck, "Say whether this script solves the lesson")
            ->option_text("SCRIPT")
            ->excludes(handout);
    lessons.add_flag("--rehearse", options->rehearses, "Run each lesson's scripts, and say whether it works here")
        ->excludes(handout, check);
    lessons.add_option("--python", options->python, "The interpreter, or its environment's folder")->option_text("EXE");
    lessons.footer("To take a lesson, open it in the window: tensorsleuth-gui --lesson 1\n"
                   "Exit status: 0 done, or solved; 1 not solved, or a lesson does not work; 2 could not be judged.");
    return [options](const std::vector<std::string>&) { return runLessons(*options, stopOnInterrupt()); };
}

const Subcommand lessonsSubcommand(85, "lessons", "List the lessons, make a handout, or check a solution",
                                   declareLessons);

} // namespace
} // namespace sleuth

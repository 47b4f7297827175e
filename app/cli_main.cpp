#include "app/commands/command.h"
#include "app/standard_streams.h"
#include "core/present/terminal/exit_status.h"
#include "core/present/terminal/style.h"

#include <CLI/CLI.hpp>

#include <algorithm>
#include <map>

using namespace sleuth;

namespace {

int dispatch(int count, char** arguments) {
    CLI::App app("Finds which elements of a tensor sometimes come out wrong, and why.", "tensorsleuth");
    app.set_version_flag("--version", "tensorsleuth " TENSORSLEUTH_VERSION);
    app.require_subcommand(0, 1);
    std::map<std::string, Action> actions;
    for (const Subcommand* subcommand : Subcommand::all())
        actions[subcommand->name] = subcommand->declare(*app.add_subcommand(subcommand->name, subcommand->summary));

    char** ownEnd = std::find(arguments, arguments + count, std::string_view("--"));
    try {
        app.parse(static_cast<int>(ownEnd - arguments), arguments);
    } catch (const CLI::ExtrasError& error) {
        const bool runs = app.got_subcommand("run");
        throw std::invalid_argument(error.what() +
                                    std::string(runs ? " (your script's own arguments go after --)" : ""));
    } catch (const CLI::ParseError& error) {
        return app.exit(error) == 0 ? 0 : inconclusiveStatus;
    }
    if (app.get_subcommands().empty()) {
        std::fputs(app.help().c_str(), stderr);
        return inconclusiveStatus;
    }
    return actions.at(app.get_subcommands().front()->get_name())(
        {std::min(ownEnd + 1, arguments + count), arguments + count});
}

} // namespace

int main(int count, char** arguments) {
    survivePipesAndClosedStreams();
    try {
        const int status = dispatch(count, arguments);
        finishStandardOutput();
        return status;
    } catch (const std::exception& failure) {
        std::fprintf(stderr, "tensorsleuth: %s\n", Style().plain(failure.what()).c_str());
        return inconclusiveStatus;
    }
}

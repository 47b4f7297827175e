#include "app/commands/command.h"
#include "app/generate_command.h"

#include <CLI/CLI.hpp>

#include <cstdio>

namespace sleuth {
namespace {

OptionHelp helpFor(const CLI::Option& option) {
    OptionHelp help{.description = option.get_description(),
                    .required = option.get_required(),
                    .repeats = option.get_items_expected_max() > 1};
    for (const std::string& name : option.get_snames())
        help.names.push_back("-" + name);
    for (const std::string& name : option.get_lnames())
        help.names.push_back("--" + name);
    if (help.names.empty())
        help.names.push_back(option.get_name(true));
    if (option.get_items_expected_max() > 0 && !help.isPositional())
        help.value = option.get_option_text().empty() ? "VALUE" : option.get_option_text();
    // CLI11 tells of CLI::IsMember only in the type's name, as "TEXT:{a,b}".
    const std::string type = option.get_type_name();
    if (const std::size_t open = type.find(":{"); open != std::string::npos)
        help.choices = CLI::detail::split(type.substr(open + 2, type.find('}', open) - open - 2), ',');
    return help;
}

std::vector<CommandHelp> helpForAll() {
    std::vector<CommandHelp> commands;
    for (const Subcommand* subcommand : Subcommand::all()) {
        CLI::App app;
        app.set_help_flag();
        // It owns what the options point to.
        const Action action = subcommand->declare(app);
        CommandHelp& command =
            commands.emplace_back(CommandHelp{subcommand->name, subcommand->summary, app.get_footer()});
        for (const CLI::Option* option : app.get_options())
            if (!option->get_group().empty())
                command.options.push_back(helpFor(*option));
    }
    return commands;
}

Action declareGenerate(CLI::App& generate) {
    const auto kind = std::make_shared<std::string>();
    generate.add_option("what", *kind, "The manual page (man), or completion for bash or zsh")
        ->required()
        ->check(CLI::IsMember({"man", "bash", "zsh"}));
    return [kind](const std::vector<std::string>&) {
        const auto write = *kind == "man" ? manualPage : *kind == "bash" ? bashCompletion : zshCompletion;
        std::fputs(write(helpForAll()).c_str(), stdout);
        return 0;
    };
}

const Subcommand generateSubcommand(95, "generate", "Print the manual page, or completion for a shell",
                                    declareGenerate);

} // namespace
} // namespace sleuth

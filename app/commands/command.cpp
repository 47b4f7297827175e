#include "app/commands/command.h"

#include <algorithm>

namespace sleuth {

Subcommand::Subcommand(int placeInHelp, const char* name, const char* summary,
                       Action (*declare)(CLI::App& command)) noexcept
    : placeInHelp(placeInHelp), name(name), summary(summary), declare(declare) {
    all().insert(std::ranges::upper_bound(all(), placeInHelp, {}, &Subcommand::placeInHelp), this);
}

std::vector<const Subcommand*>& Subcommand::all() {
    static std::vector<const Subcommand*> subcommands;
    return subcommands;
}

} // namespace sleuth

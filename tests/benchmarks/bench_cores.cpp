// How a search's time falls with more cores. The real planner spends simulated runs that sleep, and so need no core.

#include "tests/planning/usual_scripts.h"

#include <fmt/core.h>

int main() {
    constexpr double secondsForARun = 0.1;
    fmt::print(
        "A search's wall time, and its runs in brackets, in multiples of one run that takes as long on any number "
        "of threads.\n{:36}{:>12}{:>12}{:>12}{:>12}\n",
        "cores", 1, 2, 4, 16);
    for (const auto& [name, script] : sleuth::usualScripts()) {
        fmt::print("{:36}", name);
        for (const int cores : {1, 2, 4, 16}) {
            const sleuth::Case found = sleuth::simulateOnCores(cores, secondsForARun, script);
            fmt::print("{:>12}", fmt::format("{:.0f} ({})", found.seconds / secondsForARun, found.runsMade()));
        }
        fmt::print("\n");
    }
}

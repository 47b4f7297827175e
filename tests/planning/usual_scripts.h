#pragma once

#include "tests/planning/simulation.h"

namespace sleuth {

/// What most searches meet, by name.
[[nodiscard]] inline std::vector<std::pair<std::string, Script>> usualScripts() {
    return {
        {"stable", [](Machine& m) { m.print("out", {1}); }},
        {"stable, with a clock and a worker",
         [](Machine& m) {
             m.time(1);
             m.startThread();
             m.print("out", {1});
         }},
        {"rounds on more threads", [](Machine& m) { m.print("sum", {m.conditions.threads() > 1 ? 1.000001F : 1}); }},
        {"does not seed itself", [](Machine& m) { m.print("drawn", {static_cast<float>(m.use(Cause::Rng, 2))}); }},
        {"reads unwritten memory", [](Machine& m) { m.print("out", {m.unwritten(3)}); }}};
}

} // namespace sleuth

#include "core/model/options.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cmath>

namespace sleuth {
namespace {

constexpr auto optionRows = std::to_array<RunOption>({
    {"--timeout", &Request::timeoutSeconds, "Seconds that one run may take (120)", "S", 0.001, 1e7},
    {"--budget", &Request::budgetSeconds, "End the search after this long, with the best verdict so far", "SECONDS",
     0.001, 1e7, false},
    {"--repeat", &Request::naturalRuns, "Add N natural runs: nothing pinned, no allocator", "N", 2, 10'000},
    {"--seed", &Request::seed, "Start from this seed (0), and look for NaN and inf under it", "S", 0, UINT32_MAX},
    {"--seeds", &Request::seeds, "Look for NaN and inf under N seeds", "N", 1, mostSeeds},
    {"--cpu-features", &Request::variesCpuFeatures, "Also hold torch, MKL and oneDNN to lower instruction sets"},
    {"--cuda-allocator", &Request::usesCudaAllocator, "Poison all of torch's CUDA memory (untested on a real GPU)"},
    {"--no-origin", &Request::findsOrigins, "Do not look for the line behind a memory finding"},
    {"-j,--jobs", &Request::jobs, "Runs at once (one a core, up to 8)", "N", 1, 256, false},
});

double savedValue(const RunOption& option, const std::string& text) {
    const bool isCount = !std::holds_alternative<double Request::*>(option.field);
    const double least = isCount ? 0 : option.least; // The window can ask for a single natural run.
    double number = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    if (error != std::errc() || end != text.data() + text.size() || !(number >= least && number <= option.most) ||
        (isCount && number != std::floor(number)))
        throw CannotRun(fmt::format("the case has `{}` for its option {}", text, option.flag));
    return number;
}

} // namespace

std::span<const RunOption> runOptions() {
    return optionRows;
}

void applyOptions(const GivenOptions& given, Request& request) {
    if (given.contains("--seed")) // By itself it replays that one seed.
        request.seeds = 1;
    for (const RunOption& option : optionRows) {
        const auto set = [&]<typename Value>(Value Request::*field) {
            if constexpr (std::is_same_v<Value, bool>)
                request.*field = !(Request().*field);
            else
                request.*field = static_cast<Value>(given.at(option.flag));
        };
        if (given.contains(option.flag))
            std::visit(set, option.field);
    }
}

std::vector<std::string> optionsOf(const Request& request) {
    std::vector<std::string> words;
    for (const RunOption& option : optionRows) {
        const auto add = [&]<typename Value>(Value Request::*field) {
            if (!option.bearsOnVerdict || request.*field == Request().*field)
                return;
            words.emplace_back(option.flag);
            if constexpr (!std::is_same_v<Value, bool>)
                words.push_back(fmt::format("{}", request.*field));
        };
        std::visit(add, option.field);
    }
    return words;
}

/// No others are taken: a case must not get to say where we write.
SavedOptions readOptions(const std::vector<std::string>& words) {
    SavedOptions saved;
    for (auto word = words.begin(); word != words.end(); ++word) {
        const std::string& flag = *word;
        const auto* option = std::ranges::find_if(
            optionRows, [&](const RunOption& each) { return each.bearsOnVerdict && each.flag == flag; });
        const bool isKnown = option != optionRows.end();
        const bool hasValue = word + 1 != words.end();
        if (isKnown && std::holds_alternative<bool Request::*>(option->field))
            saved.given[flag] = 1;
        else if (isKnown && hasValue)
            saved.given[flag] = savedValue(*option, *++word);
        else if (hasValue && (flag == "--expected" || flag == "--rtol" || flag == "--atol"))
            saved.ofAnswers.insert(saved.ofAnswers.end(), {flag, *++word});
        else
            throw CannotRun(fmt::format("the case was run with `{}`, which this tensorsleuth cannot repeat", flag));
    }
    return saved;
}

std::vector<std::string> commandOf(const Case& found) {
    std::vector<std::string> words{found.files ? "compare" : "run"};
    if (found.files) {
        words.insert(words.end(), found.files->paths.begin(), found.files->paths.end());
        if (const auto& tolerance = found.files->tolerance)
            words.insert(words.end(), {"--rtol", fmt::format("{}", tolerance->relative), "--atol",
                                       fmt::format("{}", tolerance->absolute)});
        return words;
    }
    if (found.scenario.isModule)
        words.emplace_back("-m");
    words.push_back(found.scenario.name);
    words.insert(words.end(), found.options.begin(), found.options.end());
    if (found.memcheck)
        words.emplace_back("--memcheck");
    if (!found.scenario.arguments.empty())
        words.emplace_back("--");
    words.insert(words.end(), found.scenario.arguments.begin(), found.scenario.arguments.end());
    return words;
}

} // namespace sleuth

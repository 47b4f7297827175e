#include "core/hunt/catalog.h"

#include "core/model/catalogue.h"
#include "core/model/scenario.h"

#include <fmt/format.h>
#include <fnmatch.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <filesystem>
#include <map>

namespace sleuth {
namespace {

constexpr const char* torchPrefix = "torch.";

std::string trimmed(std::string name) {
    name.erase(name.find_last_not_of(" \t\r\n") + 1);
    return name.erase(0, name.find_first_not_of(" \t"));
}

std::string properDtype(std::string name) {
    static const std::map<std::string, std::string> aliases{
        {"float", "float32"},    {"double", "float64"},     {"half", "float16"},
        {"long", "int64"},       {"int", "int32"},          {"short", "int16"},
        {"cfloat", "complex64"}, {"cdouble", "complex128"}, {"chalf", "complex32"}};
    name.erase(0, name.starts_with(torchPrefix) ? std::strlen(torchPrefix) : 0);
    return aliases.contains(name) ? aliases.at(name) : name;
}

bool matches(const std::string& pattern, const ListedOperator& listed) {
    const std::string prefix =
        pattern.starts_with(torchPrefix) && !listed.name.starts_with(torchPrefix) ? torchPrefix : "";
    return ::fnmatch(pattern.c_str(), (prefix + listed.name).c_str(), 0) == 0 ||
           ::fnmatch(pattern.c_str(), (prefix + listed.family).c_str(), 0) == 0;
}

Message noMatchFor(const std::string& pattern, const std::vector<ListedOperator>& operators) {
    const auto near =
        std::ranges::find_if(operators, [&](const ListedOperator& listed) { return matches("*." + pattern, listed); });
    return near == operators.end() ? say("no-such-operator", pattern) : say("misnamed-operator", pattern, near->family);
}

void keepChosenOperators(std::vector<ListedOperator>& operators, const HuntSettings& settings) {
    for (const auto* patterns : {&settings.operators, &settings.skipped})
        for (const std::string& pattern : *patterns)
            if (std::ranges::none_of(operators, [&](const ListedOperator& listed) { return matches(pattern, listed); }))
                throw CannotRun(noMatchFor(pattern, operators));
    const auto isAmong = [](const ListedOperator& listed, const std::vector<std::string>& patterns) {
        return std::ranges::any_of(patterns, [&](const std::string& pattern) { return matches(pattern, listed); });
    };
    std::erase_if(operators, [&](const ListedOperator& listed) {
        return !settings.operators.empty() && !isAmong(listed, settings.operators);
    });
    for (ListedOperator& listed : operators)
        if (isAmong(listed, settings.skipped))
            listed.leftOut = "it was to be skipped";
}

void keepChosenDtypes(std::vector<ListedOperator>& operators, const std::vector<std::string>& dtypes) {
    std::set<std::string> supported;
    for (const ListedOperator& listed : operators)
        supported.insert(listed.dtypes.begin(), listed.dtypes.end());
    for (const std::string& dtype : dtypes)
        if (!supported.contains(dtype))
            throw CannotRun(fmt::format("none of the chosen operators has the dtype `{}`; they have {}", dtype,
                                        fmt::join(supported, ", ")));
    for (ListedOperator& listed : operators)
        std::erase_if(listed.dtypes, [&](const std::string& dtype) {
            return !dtypes.empty() && std::ranges::count(dtypes, dtype) == 0;
        });
    std::erase_if(operators, [](const ListedOperator& listed) { return listed.dtypes.empty(); });
}

std::vector<LeftOut> takeLeftOut(std::vector<ListedOperator>& operators) {
    std::vector<LeftOut> leftOut;
    for (ListedOperator& listed : operators) {
        if (listed.leftOut.empty() && listed.dtypes.empty())
            listed.leftOut = "it supports no dtype on the CPU";
        if (!listed.leftOut.empty())
            leftOut.push_back({listed.name, listed.leftOut});
    }
    std::erase_if(operators, [](const ListedOperator& listed) { return !listed.leftOut.empty(); });
    if (operators.empty())
        throw CannotRun(leftOut.empty() ? "there are no operators to hunt"
                                        : fmt::format("there is nothing to hunt: `{}` is left out, since {}",
                                                      leftOut.front().op, leftOut.front().reason));
    return leftOut;
}

std::string digestOf(const std::vector<ListedOperator>& operators, std::string text) {
    for (const ListedOperator& listed : operators)
        text += fmt::format("\n{} {}", listed.name, fmt::join(listed.dtypes, " "));
    return fmt::format("{:016x}", XXH64(text.data(), text.size(), 0));
}

} // namespace

HuntSettings normalized(HuntSettings settings) {
    for (auto* names : {&settings.operators, &settings.skipped, &settings.dtypes})
        std::ranges::transform(*names, names->begin(), trimmed);
    std::ranges::transform(settings.dtypes, settings.dtypes.begin(), properDtype);
    if (!settings.callsFile.empty())
        settings.callsFile = std::filesystem::absolute(settings.callsFile).lexically_normal();
    return settings;
}

void planCells(Hunt& hunt, std::vector<ListedOperator> operators, const std::string& digestOfSources) {
    std::ranges::sort(operators, {}, &ListedOperator::name);
    keepChosenOperators(operators, hunt.settings);
    hunt.leftOut = takeLeftOut(operators);
    keepChosenDtypes(operators, hunt.settings.dtypes);
    hunt.catalog = digestOf(operators, digestOfSources);
    hunt.cells.clear();
    int dealt = 0;
    for (const ListedOperator& listed : operators)
        if (hunt.shards.numbers.contains(dealt++ % hunt.shards.count + 1))
            for (const std::string& dtype : listed.dtypes)
                hunt.cells.push_back({.op = listed.name, .dtype = dtype});
    sortCells(hunt.cells);
}

void sortCells(std::vector<Cell>& cells) {
    static constexpr std::array<std::string_view, 12> first{"float32", "int64",   "bfloat16", "complex64",
                                                            "float64", "float16", "bool",     "uint8",
                                                            "int32",   "int8",    "int16",    "complex128"};
    std::ranges::sort(cells, {}, [](const Cell& cell) {
        return std::tuple(std::ranges::find(first, cell.dtype), std::string_view(cell.dtype),
                          std::string_view(cell.op));
    });
}

} // namespace sleuth

#include "core/replay/recipes.h"

#include "core/model/faults.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <regex>

namespace sleuth {
namespace {

constexpr std::size_t longestPath = 200;

bool hasCause(const Case& found, Cause cause) {
    return hasFinding(found, [cause](const auto& finding) { return finding.cause == cause; });
}

std::vector<std::string> threadVariables(const Case& found, unsigned threads) {
    std::vector<std::string> variables{fmt::format("OMP_NUM_THREADS={}", threads),
                                       fmt::format("MKL_NUM_THREADS={}", threads)};
    if (std::ranges::any_of(keptFiles(found),
                            [](const KeptFile& file) { return file.text.find("numba") != file.text.npos; }))
        variables.push_back(fmt::format("NUMBA_NUM_THREADS={}", threads));
    return variables;
}

std::vector<std::string> cpuVariables(const Run& run) {
    const CpuLevel level = run.conditions.cpuLevel();
    if (level == CpuLevel::Native)
        return {};
    std::vector<std::string> variables{"ATEN_CPU_CAPABILITY=default", "MKL_ENABLE_INSTRUCTIONS=SSE4_2",
                                       "DNNL_MAX_CPU_ISA=SSE41"};
    if (level == CpuLevel::Avx2)
        variables = {"ATEN_CPU_CAPABILITY=avx2", "MKL_ENABLE_INSTRUCTIONS=AVX2", "DNNL_MAX_CPU_ISA=AVX2"};
    if (const auto features = run.facts.find("features disabled in NumPy"); features != run.facts.end())
        variables.push_back("NPY_DISABLE_CPU_FEATURES=" + features->second);
    return variables;
}

std::optional<PlainRecipe> settingFor(const Case& found, Cause cause, const Contrast& example) {
    using Side = PlainRecipe::Side;
    const Conditions& first = example.reference->conditions;
    const Conditions& second = example.varied->conditions;
    const auto recipe = [](std::vector<std::string> one, std::vector<std::string> other, const char* explanation) {
        return PlainRecipe{.sides = {Side{std::move(one)}, Side{std::move(other)}}, .explanation = explanation};
    };
    constexpr const char* noCache = "GLIBC_TUNABLES=glibc.malloc.tcache_count=0";
    if (isMemoryCause(cause))
        return recipe({noCache, "MALLOC_PERTURB_=255"}, {noCache, "MALLOC_PERTURB_=165"},
                      "`MALLOC_PERTURB_` makes glibc fill new and freed memory with bytes of our choice, which a "
                      "correct program cannot notice.");
    if (cause == Cause::Threads)
        return recipe(threadVariables(found, first.threads()), threadVariables(found, second.threads()),
                      "Only the number of threads differs.");
    if (cause == Cause::HashSeed)
        return recipe({fmt::format("PYTHONHASHSEED={}", first.hashSeed())},
                      {fmt::format("PYTHONHASHSEED={}", second.hashSeed())}, "Only Python's hash seed differs.");
    if (cause == Cause::CpuFeatures)
        return recipe(cpuVariables(*example.reference), cpuVariables(*example.varied),
                      "Only the instruction sets that the kernels may use differ.");
    if (cause == Cause::Compiled)
        return recipe({"TORCHDYNAMO_DISABLE=1", "PYTORCH_JIT=0"}, {}, "The first switches torch's compilers off.");
    if (cause == Cause::Wrong)
        return PlainRecipe{.sides = {Side{}}};
    return std::nullopt;
}

/// Whatever else moves the result would drown the fault.
void pinOtherCauses(const Case& found, Cause cause, PlainRecipe& recipe) {
    std::vector<std::string> pins;
    if (cause != Cause::Threads && hasCause(found, Cause::Threads))
        pins = threadVariables(found, 1);
    if (cause != Cause::HashSeed && hasCause(found, Cause::HashSeed))
        pins.emplace_back("PYTHONHASHSEED=0");
    for (PlainRecipe::Side& side : recipe.sides)
        side.variables.insert(side.variables.begin(), pins.begin(), pins.end());
}

std::string pythonText(std::string_view text) {
    std::string literal = "\"";
    for (const char letter : text) {
        const auto byte = static_cast<unsigned char>(letter);
        literal +=
            byte < 0x20 || letter == '"' || letter == '\\' ? fmt::format("\\x{:02x}", byte) : std::string(1, letter);
    }
    return literal + "\"";
}

/// Such as "[1, 2]". Empty where the whole value has to be printed.
std::string subscriptOf(const FindingGroup::InCapture& fault) {
    const TensorValue& value = fault.report->capture.value;
    const ElementSet& elements = fault.finding->elements;
    return elements.empty() || value.shape.empty() || value.isSparse() ? "" : indexText(value.shape, elements.first());
}

std::string printedLabel(const FindingGroup::InCapture& fault) {
    return fault.report->capture.name + subscriptOf(fault) + " =";
}

/// Python that prints the fault's first element, given the value.
std::string printElement(const FindingGroup::InCapture& fault, const std::string& value) {
    const std::string subscript = subscriptOf(fault);
    if (fault.report->capture.labels) // pandas would take the position for a label.
        return fmt::format("print({}, list({}){})", pythonText(printedLabel(fault)), value, subscript);
    return fmt::format("print({}, {}{})", pythonText(printedLabel(fault)), value,
                       subscript.empty() ? "" : subscript + ".item()");
}

/// For a capture that is named after a variable, or a path from one. Nothing else of a name may become code.
std::string printVariable(const FindingGroup::InCapture& fault) {
    static const std::regex path(R"(([A-Za-z_]\w*)((?:\.\w+|\[\d+\]|\['\w+'\])*))");
    const std::string& name = fault.report->capture.name;
    std::smatch parts;
    if (name.size() > longestPath || !std::regex_match(name, parts, path))
        return "";
    const std::string steps = std::regex_replace(parts.str(2), std::regex(R"(\.(\d+))"), "[$1]");
    return printElement(fault, fmt::format("variables[\"{}\"]{}", parts.str(1), steps)) + "\n";
}

struct Driver {
    std::string before;
    std::string after;

    [[nodiscard]] KeptFile around(const KeptFile& script) const {
        return {script.name == "show.py" ? "show_it.py" : "show.py",
                fmt::format("import runpy\n{}variables = runpy.run_path({}, run_name=\"__main__\")\n{}", before,
                            pythonText(script.name.string()), after)};
    }
};

std::string seedLines(const Case& found) {
    std::string lines = "import random\nrandom.seed(0)\n";
    if (found.environment.libraries.contains("numpy"))
        lines += "import numpy\nnumpy.random.seed(0)\n";
    if (found.environment.libraries.contains("torch"))
        lines += "import torch\ntorch.manual_seed(0)\n";
    return lines;
}

std::string probeLines(const FindingGroup::InCapture* fault) {
    std::string body;
    if (fault && fault->report->capture.role == Role::Probed) {
        const std::string& name = fault->report->capture.name;
        body = fmt::format("    if name == {}:\n        {}\n", pythonText(name.substr(0, name.rfind('#'))),
                           printElement(*fault, "value"));
    }
    return fmt::format("import sys, types\n\ndef probe(name, value, *answer, **tolerances):\n{}    return value\n\n"
                       "sys.modules[\"tensorsleuth\"] = types.SimpleNamespace(probe=probe)\n",
                       body);
}

constexpr const char* dirtyNumpyLines =
    "import os, numpy\n"
    "# NumPy hands out small freed blocks again without asking glibc, so leave it some dirty ones.\n"
    "byte = 255 - int(os.environ[\"MALLOC_PERTURB_\"])\n"
    "dirt = [numpy.full(size, byte, \"uint8\") for size in range(1, 1024) for _ in range(8)]\n"
    "del dirt\n";

} // namespace

bool showsElement(const std::string& line, const FindingGroup::InCapture& fault) {
    const std::string label = printedLabel(fault) + " ";
    const TensorValue& value = fault.report->capture.value;
    if (!line.starts_with(label) || fault.finding->elements.empty() || value.isSparse())
        return false;
    const std::string printed = line.substr(label.size());
    const ElementReader reader(value);
    const std::uint64_t index = fault.finding->elements.first();
    double number = 0;
    const char* end = std::from_chars(printed.data(), printed.data() + printed.size(), number).ptr;
    return printed == reader.textAt(index) ||
           (value.dtype().kind() == DType::Kind::Float && !printed.empty() && end == printed.data() + printed.size() &&
            value.dtype().decode(reader.bytesAt(index)) == std::complex(number));
}

std::vector<PlainRecipe> recipesToTry(const Case& found, const FindingGroup& fault, const KeptFile* script) {
    const FindingGroup::InCapture* leading = fault.captures.empty() ? nullptr : &fault.captures.front();
    std::optional<PlainRecipe> setting =
        settingFor(found, fault.cause, leading ? leading->finding->example : fault.ofRuns.front()->example);
    if (!setting)
        return {};
    pinOtherCauses(found, fault.cause, *setting);
    if (!script) // Nothing makes a program print its wrong element.
        return fault.cause == Cause::Wrong ? std::vector<PlainRecipe>() : std::vector{*setting};

    Driver driver;
    if (hasCause(found, Cause::Rng))
        driver.before += seedLines(found);
    if (std::ranges::any_of(keptFiles(found), [](const KeptFile& file) {
            return file.text.find("import tensorsleuth") != std::string::npos ||
                   file.text.find("from tensorsleuth") != std::string::npos;
        }))
        driver.before += probeLines(leading);
    std::vector<PlainRecipe> recipes;
    const auto add = [&] {
        recipes.push_back(*setting);
        if (!driver.before.empty() || !driver.after.empty())
            recipes.back().driver = driver.around(*script);
    };
    if (leading && leading->report->capture.role != Role::Probed)
        driver.after = printVariable(*leading);
    if (const std::string printing = driver.after; !printing.empty() && !fault.ofRuns.empty()) {
        driver.after.clear(); // The script may show it unaided.
        add();
        driver.after = printing;
    }
    add();
    if (isMemoryCause(fault.cause) && found.environment.libraries.contains("numpy")) {
        driver.before += dirtyNumpyLines;
        add();
    }
    return recipes;
}

} // namespace sleuth

#include "app/report_command.h"

#include "core/base/output_file.h"
#include "core/casefile/case_file.h"
#include "core/present/terminal/exit_status.h"
#include "core/present/terminal/terminal.h"
#include "core/prints/report/report.h"
#include "core/replay/plain_recipe.h"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>

namespace sleuth {
namespace {

void warn(const std::string& path, const std::string& sentence) {
    printNow(Style().plain(fmt::format("tensorsleuth: {}: {}", path, sentence)) + "\n", stderr);
}

} // namespace

void Exports::add(const std::vector<std::string>& paths) {
    for (const std::string& path : paths)
        targets.push_back({path, formatOf(path)});
}

bool Exports::has(ExportFormat format) const {
    return std::ranges::count(targets, format, &Target::format) > 0;
}

void Exports::check(const std::vector<std::string>& inputs, std::size_t caseCount) const {
    static_cast<void>(FailOn(options.failOn));
    for (const Target& target : targets) {
        if (caseCount > 1 && !holdsSeveralCases(target.format))
            throw std::invalid_argument(
                fmt::format("{} can hold one script on one interpreter; only .json and .xml hold more", target.path));
        for (const std::string& input : inputs)
            checkWritable(target.path, input);
    }
}

bool Exports::write(std::span<const Case> cases, const std::vector<std::string>& interpreters) const {
    bool allWritten = true;
    for (const Target& target : targets) {
        ExportOptions chosen = options;
        chosen.format = target.format;
        chosen.printsSection = printsHtml;
        try {
            for (const Message& warning : exportCases(cases, interpreters, target.path, chosen))
                warn(target.path, sentenceOf(warning));
        } catch (const std::exception& failure) {
            printNow("tensorsleuth: " + Style().plain(failure.what()) + "\n", stderr);
            allWritten = false;
        }
    }
    return allWritten;
}

int reportCase(const ReportOptions& options, const std::stop_token& stop) {
    Exports exports{.options = options.exporting};
    exports.add(options.outputs);
    exports.check({options.casePath}, 1);
    if (options.confirms && !exports.has(ExportFormat::Markdown) && !exports.has(ExportFormat::Html))
        throw std::invalid_argument("--confirm needs a .md or .html file to write to");
    const Case found = loadCase(options.casePath);
    if (exports.targets.empty())
        printNow(terminalReport(found, Style::forDescriptor(STDOUT_FILENO)));
    if (options.confirms)
        exports.options.recipe = findPlainRecipe(found, stop);
    const bool written = exports.write({&found, 1}, {});
    if (!options.confirms && exports.has(ExportFormat::Markdown) && found.verdict == Verdict::Diverges && !found.files)
        warn(options.casePath, "--confirm runs its code, to find a way that needs no tensorsleuth.");
    return written ? 0 : inconclusiveStatus;
}

void printNow(const std::string& text, std::FILE* stream) {
    std::fwrite(text.data(), 1, text.size(), stream);
    std::fflush(stream);
}

} // namespace sleuth

#include "core/engine/answers/answer_files.h"

#include "core/casefile/case_file.h"
#include "core/engine/memcheck/words.h"
#include "core/formats/tensor_file.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>

namespace fs = std::filesystem;

namespace sleuth {
namespace {

/// A capture's name may hold "=", as in `x.sum(dim=0)`, and so may a path: the first split that names a file wins.
std::pair<std::string, std::string> splitName(const std::string& argument) {
    std::error_code ignored;
    std::size_t at = fs::exists(argument, ignored) ? std::string::npos : argument.find('=');
    if (at == std::string::npos)
        return {"", argument};
    while (!fs::exists(argument.substr(at + 1), ignored) && argument.find('=', at + 1) != std::string::npos)
        at = argument.find('=', at + 1);
    return {argument.substr(0, at), argument.substr(at + 1)};
}

[[noreturn]] void refuse(const std::string& path, const std::string& reason) {
    throw std::invalid_argument(fmt::format("{} cannot be the expected answer: {}", path, reason));
}

} // namespace

AnswerFiles::AnswerFiles(const std::vector<std::string>& files, GivenTolerance tolerance, const std::stop_token& stop)
    : tolerance_(tolerance) {
    for (const auto& [option, given] : {std::pair{"--rtol", tolerance.relative}, {"--atol", tolerance.absolute}}) {
        if (given && (files.empty() || !(*given >= 0 && std::isfinite(*given))))
            throw std::invalid_argument(fmt::format("{} takes a number from 0 up, and goes with --expected", option));
        if (given)
            options_.insert(options_.end(), {option, fmt::format("{}", *given)});
    }
    std::set<std::string> names;
    for (const std::string& argument : files) {
        options_.insert(options_.end(), {"--expected", argument});
        const auto [name, path] = splitName(argument);
        const std::size_t before = answers_.size();
        isCaseFile(path) ? addReferenceRun(path) : addTensors(path, stop);
        const std::span added = std::span(answers_).subspan(before);
        for (NamedAnswer& answer : added) {
            if (!name.empty())
                answer = {added.size() == 1 ? name : name + "." + answer.name, answer.value};
            if (!names.insert(answer.name).second)
                refuse(path, fmt::format("`{}` has one already", answer.name));
        }
    }
}

void AnswerFiles::addTensors(const std::string& path, const std::stop_token& stop) {
    const TensorFile file = readTensorFile(path, stop);
    if (!file.unread.empty())
        refuse(path, fmt::format("`{}` could not be read: {}", file.unread[0].name, file.unread[0].reason));
    for (const NamedTensor& tensor : file.tensors) {
        if (!tensor.hidden.empty())
            refuse(path, fmt::format("the print of `{}` hides elements behind an ellipsis", tensor.name));
        if (tensor.printed && tensor.value.dtype().epsilon() > 0 && !tolerance_.relative && !tolerance_.absolute)
            refuse(path, "a print rounds its numbers, so say with --atol or --rtol how far off they may be");
        answers_.push_back({tensor.name, tensor.value, !tensor.named});
    }
    notes_.insert(notes_.end(), file.notes.begin(), file.notes.end());
}

void AnswerFiles::addReferenceRun(const std::string& path) {
    const Case reference = loadCase(path);
    if (reference.verdict == Verdict::Inconclusive)
        refuse(path, "its own verdict is inconclusive");
    const memcheck::ResultFilter isResult(reference);
    const std::size_t before = answers_.size();
    std::vector<std::string> unsteady;
    for (const CaptureReport& report : reference.captures) {
        if (!isResult(report.capture))
            continue;
        if (std::ranges::all_of(report.findings, &Finding::rounding))
            answers_.push_back({report.capture.name, report.capture.value});
        else
            unsteady.push_back(report.capture.name);
    }
    if (answers_.size() == before)
        refuse(path, "it has no result without a finding");
    if (!unsteady.empty())
        notes_.push_back(fmt::format("{} gives no expected answer for `{}`{}: it has findings there itself.", path,
                                     unsteady[0],
                                     unsteady.size() > 1 ? fmt::format(" and {} more", unsteady.size() - 1) : ""));
}

void AnswerFiles::judge(Case& found) const {
    if (answers_.empty())
        return;
    if (!found.runs.empty())
        judgeAnswers(found, answers_, tolerance_);
    found.options.insert(found.options.end(), options_.begin(), options_.end());
    found.notes.insert(found.notes.end(), notes_.begin(), notes_.end());
}

} // namespace sleuth

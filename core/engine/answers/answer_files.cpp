#include "core/engine/answers/answer_files.h"

#include "core/casefile/case_file.h"
#include "core/engine/memcheck/combination.h"
#include "core/formats/tensor_file.h"
#include "core/model/catalogue.h"
#include "core/model/options.h"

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
    throw CannotRun(fmt::format("{} cannot be the expected answer: {}", path, reason));
}

} // namespace

AnswerFiles::AnswerFiles(const std::vector<std::string>& files, GivenTolerance tolerance, const std::stop_token& stop)
    : tolerance_(tolerance) {
    for (const auto& [option, given] : {std::pair{"rtol", tolerance.relative}, {"atol", tolerance.absolute}}) {
        if (given && (files.empty() || !(*given >= 0 && std::isfinite(*given))))
            throw CannotRun(say("bad-tolerance", option));
        if (given)
            options_.insert(options_.end(), {fmt::format("--{}", option), fmt::format("{}", *given)});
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

AnswerFiles::AnswerFiles(const Case& saved) : options_(readOptions(saved.options).ofAnswers) {
    for (const CaptureReport& report : saved.captures) {
        const Capture& capture = report.capture;
        const Capture* probed = saved.runs.empty() ? nullptr : saved.runs.front()->find(capture.name);
        if (capture.expected && !(probed && probed->expected && probed->expected->value == capture.expected->value))
            answers_.push_back(
                {.name = capture.name, .value = capture.expected->value, .tolerance = capture.expected->tolerance});
    }
}

void AnswerFiles::addTensors(const std::string& path, const std::stop_token& stop) {
    const TensorFile file = readTensorFile(path, stop);
    if (!file.unread.empty())
        refuse(path, fmt::format("`{}` could not be read: {}", file.unread[0].name, file.unread[0].reason));
    if (file.tensors.empty())
        refuse(path, "it holds no tensor");
    for (const NamedTensor& tensor : file.tensors) {
        if (!tensor.hidden.empty())
            refuse(path, fmt::format("the print of `{}` hides elements behind an ellipsis", tensor.name));
        if (tensor.printed && tensor.value.dtype().epsilon() > 0 && !tolerance_.relative && !tolerance_.absolute)
            throw CannotRun(say("print-needs-tolerance", path));
        answers_.push_back({tensor.name, tensor.value, !tensor.named});
    }
    std::ranges::transform(file.notes, std::back_inserter(notes_), quote);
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
        notes_.push_back(say("no-answer-in-case", path, unsteady[0],
                             unsteady.size() > 1 ? fmt::format(" and {} more", unsteady.size() - 1) : ""));
}

void AnswerFiles::addTo(Case& found) const {
    if (!answers_.empty() && !found.runs.empty())
        checkAnswers(found, answers_, tolerance_);
    found.options.insert(found.options.end(), options_.begin(), options_.end());
    found.notes.insert(found.notes.end(), notes_.begin(), notes_.end());
}

} // namespace sleuth

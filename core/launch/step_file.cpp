#include "core/launch/step_file.h"

#include "core/launch/wire.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <fstream>
#include <set>

namespace sleuth {
namespace {

/// See core/guest/python/_tensorsleuth/timeline/step_file.py.
struct RecordHead {
    static constexpr std::uint32_t end = 0;
    static constexpr std::uint32_t cut = UINT32_MAX - 1;
    static constexpr std::uint32_t remark = UINT32_MAX;

    std::uint32_t label;
    std::uint32_t iteration;
    std::uint64_t digest;
    std::uint16_t flags;
    std::uint16_t sourceCount;
    std::uint32_t forward;
};

constexpr std::uint64_t longestRemark = 1 << 20;
/// Of all processes together.
constexpr std::size_t mostLoggedSteps = std::size_t{1} << 21;

StepLabel stepLabelOf(const nlohmann::json& fields, bool isWorkers) {
    using enum StepLabel::Kind;
    using enum StepLabel::Phase;
    static const std::map<std::string, StepLabel::Kind> kinds{
        {"operator", Operator}, {"statement", Statement}, {"capture", Capture}, {"text", Text}};
    static const std::map<std::string, StepLabel::Phase> phases{
        {"forward", Forward}, {"backward", Backward}, {"optimizer", Optimizer}};
    const nlohmann::json& library = fields.at("library");
    const nlohmann::json& rank = fields.at("rank");
    return {kinds.at(fields.at("kind")),
            fields.at("name"),
            {std::filesystem::path(fields.at("file").get<std::string>()).lexically_normal(), fields.at("line")},
            {library.at(0), library.at(1), library.at(2)},
            fields.at("module"),
            phases.at(fields.at("phase")),
            fields.at("gradient_of"),
            !rank.is_null() ? fmt::format("rank {}", rank.get<int>())
            : isWorkers     ? "a worker"
                            : ""};
}

OtherInputs otherInputsOf(const nlohmann::json& remark) {
    const auto digestIn = [&](const char* key) {
        return remark.at(key).is_null() ? std::nullopt : std::optional(remark.at(key).get<std::uint64_t>());
    };
    return {remark.at("untraced"), remark.at("is_opaque"), digestIn("generators"), digestIn("generators_of_statement")};
}

/// Appends one process's steps to a log.
class StepReader {
public:
    StepReader(const std::filesystem::path& path, const std::shared_ptr<const Workspace>& workspace, StepLog& log)
        : file_(path, std::ios::binary), isWorkers_(path.filename() != "steps"), workspace_(workspace), log_(log) {}

    void readAll() {
        for (RecordHead head{}; read(&head, sizeof head) && head.label != RecordHead::end;) {
            const bool isFull = head.label == RecordHead::cut || log_.steps.size() == mostLoggedSteps;
            log_.isCut |= isFull;
            if (isFull || !(head.label == RecordHead::remark ? addRemark(head.digest) : addStep(head)))
                return;
        }
    }

private:
    bool read(void* into, std::size_t size) {
        return static_cast<bool>(file_.read(static_cast<char*>(into), static_cast<std::streamsize>(size)));
    }

    bool addStep(const RecordHead& head) {
        const std::size_t count = log_.steps.size() - firstStep_;
        sources_.resize(head.sourceCount);
        if (!read(sources_.data(), sources_.size() * sizeof(std::uint32_t)) ||
            head.label > log_.labels.size() - firstLabel_ ||
            std::ranges::any_of(sources_, [&](std::uint32_t source) { return source >= count; }))
            return false;
        log_.steps.push_back({head.digest, firstLabel_ + head.label - 1, head.iteration, firstStep_ + head.forward,
                              static_cast<std::uint32_t>(log_.sources.size()), head.sourceCount, head.flags});
        for (const std::uint32_t source : sources_)
            log_.sources.push_back(firstStep_ + source);
        return true;
    }

    bool addRemark(std::uint64_t size) {
        std::string text(std::min(size, longestRemark), '\0');
        try {
            if (!read(text.data(), text.size()))
                return false;
            const auto remark = nlohmann::json::parse(text);
            if (remark.contains("label"))
                log_.labels.push_back(stepLabelOf(remark.at("label"), isWorkers_));
            else if (const auto step = firstStep_ + remark.at("step").get<std::uint32_t>(); remark.contains("value"))
                log_.values[step] = valueOf(remark.at("value"), workspace_);
            else if (remark.contains("untraced"))
                log_.otherInputs[step] = otherInputsOf(remark);
            else
                log_.explanations[step] = remark.at("how");
            return true;
        } catch (const std::exception&) { // The agent shares its memory with a script that may write anywhere.
            return false;
        }
    }

    std::ifstream file_;
    bool isWorkers_;
    const std::shared_ptr<const Workspace>& workspace_;
    StepLog& log_;
    std::uint32_t firstStep_ = static_cast<std::uint32_t>(log_.steps.size());
    std::uint32_t firstLabel_ = static_cast<std::uint32_t>(log_.labels.size());
    std::vector<std::uint32_t> sources_;
};

} // namespace

StepLog readSteps(const std::filesystem::path& runFolder, const std::shared_ptr<const Workspace>& workspace) {
    std::set<std::filesystem::path> files;
    for (const auto& entry : std::filesystem::directory_iterator(runFolder))
        if (entry.path().filename().string().starts_with("steps"))
            files.insert(entry.path());
    StepLog log;
    for (const std::filesystem::path& path : files)
        StepReader(path, workspace, log).readAll();
    return log;
}

} // namespace sleuth

#include "core/present/timeline/outline.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

namespace sleuth {

std::string_view modulePrefix(std::string_view path, std::size_t depth) {
    std::size_t end = 0;
    for (std::size_t part = 0; part < depth && end != std::string_view::npos; ++part)
        end = path.find('.', end + 1);
    return path.substr(0, end);
}

Outline::Outline(std::shared_ptr<const StepIndex> steps) : steps_(std::move(steps)) {
    std::map<std::string_view, std::uint32_t> numbers;
    const auto numberOf = [&](std::string_view name) {
        return numbers.try_emplace(name, static_cast<std::uint32_t>(numbers.size())).first->second;
    };
    for (const StepLabel& label : steps_->timeline().labels) {
        Keys keys{numberOf(label.process), static_cast<std::uint32_t>(label.phase)};
        while (modulePrefix(label.module, keys.modules.size()).size() < label.module.size())
            keys.modules.push_back(numberOf(modulePrefix(label.module, keys.modules.size() + 1)));
        hasProcesses_ |= !keys_.empty() && keys.process != keys_.front().process;
        hasPhases_ |= label.phase != StepLabel::Phase::Forward;
        keys_.push_back(std::move(keys));
    }
}

OutlineNode::Kind Outline::kindBelow(OutlineNode::Kind kind) const {
    using Kind = OutlineNode::Kind;
    if (kind < Kind::Process && hasProcesses_)
        return Kind::Process;
    if (kind < Kind::Iteration && steps_->hasIterations())
        return Kind::Iteration;
    return kind < Kind::Phase && hasPhases_ ? Kind::Phase : Kind::Module;
}

/// Nothing for a step that lies in no module of that depth.
std::optional<std::uint32_t> Outline::keyOf(std::uint32_t step, OutlineNode::Kind kind, std::uint32_t depth) const {
    const Timeline::Entry& entry = (*steps_)[step];
    const Keys& keys = keys_[entry.label];
    if (kind == OutlineNode::Kind::Module)
        return depth < keys.modules.size() ? std::optional(keys.modules[depth]) : std::nullopt;
    return kind == OutlineNode::Kind::Process ? keys.process
           : kind == OutlineNode::Kind::Phase ? keys.phase
                                              : entry.iteration;
}

OutlineNode Outline::partAt(std::uint32_t begin, const OutlineNode& node) const {
    const OutlineNode::Kind kind = kindBelow(node.kind);
    const auto endOfKey = [&](std::uint32_t depth, std::uint32_t limit) {
        const std::optional<std::uint32_t> key = keyOf(begin, kind, depth);
        std::uint32_t end = begin;
        while (key && end < limit && keyOf(end, kind, depth) == key)
            ++end;
        return end;
    };
    OutlineNode part{kind, begin, endOfKey(node.moduleDepth, node.end), node.moduleDepth};
    if (part.end == begin)
        return {OutlineNode::Kind::Step, begin, begin + 1};
    // A module that holds nothing but another is one row with it.
    while (kind == OutlineNode::Kind::Module && endOfKey(part.moduleDepth, part.end) == part.end)
        ++part.moduleDepth;
    return part;
}

std::vector<OutlineNode> Outline::partsOf(const OutlineNode& node) const {
    std::vector<OutlineNode> parts;
    if (node.kind == OutlineNode::Kind::Step)
        return parts;
    for (std::uint32_t step = node.begin; step < node.end; step = parts.back().end)
        parts.push_back(partAt(step, node));
    std::size_t stride = 1;
    while (parts.size() > stride * mostParts)
        stride *= mostParts;
    if (stride == 1)
        return parts;
    std::vector<OutlineNode> stretches;
    for (std::size_t first = 0; first < parts.size(); first += stride)
        stretches.push_back({node.kind, parts[first].begin, parts[std::min(first + stride, parts.size()) - 1].end,
                             node.moduleDepth, true});
    return stretches;
}

std::string Outline::titleOf(const OutlineNode& node) const {
    using Kind = OutlineNode::Kind;
    const StepLabel& label = steps_->labelOf(node.begin);
    const std::uint32_t iteration = (*steps_)[node.begin].iteration;
    if (node.isStretch)
        return kindBelow(node.kind) == Kind::Iteration
                   ? fmt::format("Iterations {} to {}", iteration, (*steps_)[node.end - 1].iteration)
                   : fmt::format("Steps {} to {}", node.begin + 1, node.end);
    constexpr std::array phases{"Forward", "Backward", "Optimizer"};
    switch (node.kind) {
    case Kind::Whole:
        return "The run";
    case Kind::Process:
        return label.process.empty() ? "The script's own process" : label.process;
    case Kind::Iteration:
        return fmt::format("Iteration {}", iteration);
    case Kind::Phase:
        return phases.at(static_cast<std::size_t>(label.phase));
    case Kind::Module:
        return std::string(modulePrefix(label.module, node.moduleDepth));
    case Kind::Step:
        break;
    }
    constexpr std::string_view usualNamespace = "aten::";
    return label.name.starts_with(usualNamespace) ? label.name.substr(usualNamespace.size())
           : label.gradientOf.empty()             ? nameStep(label, "")
                                                  : label.name;
}

} // namespace sleuth

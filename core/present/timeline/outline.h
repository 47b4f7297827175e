#pragma once

#include "core/present/timeline/step_index.h"

namespace sleuth {

/// Consecutive steps that have something in common, or a single one.
struct OutlineNode {
    /// A node's parts are of a later kind, or deeper modules.
    enum class Kind : std::uint8_t { Whole, Process, Iteration, Phase, Module, Step };

    Kind kind = Kind::Whole;
    std::uint32_t begin = 0;
    std::uint32_t end = 0;
    /// How many parts of a module's path its steps share.
    std::uint32_t moduleDepth = 0;
    /// It only shortens a long list: it is a stretch of a node of that kind.
    bool isStretch = false;
};

/// A run as a tree of process, iteration, phase, module and operator. A level that tells nothing apart is left out.
class Outline {
public:
    static constexpr std::size_t mostParts = 100;

    explicit Outline(std::shared_ptr<const StepIndex> steps);

    [[nodiscard]] OutlineNode whole() const { return {.end = steps_->size()}; }
    /// In order, and at most `mostParts`. It takes one pass over the node's steps.
    [[nodiscard]] std::vector<OutlineNode> partsOf(const OutlineNode& node) const;
    [[nodiscard]] std::string titleOf(const OutlineNode& node) const;

private:
    /// A label's process and each beginning of its module's path, as numbers that are equal where those are.
    struct Keys {
        std::uint32_t process = 0;
        std::uint32_t phase = 0;
        std::vector<std::uint32_t> modules;
    };

    [[nodiscard]] OutlineNode::Kind kindBelow(OutlineNode::Kind kind) const;
    [[nodiscard]] std::optional<std::uint32_t> keyOf(std::uint32_t step, OutlineNode::Kind kind,
                                                     std::uint32_t depth) const;
    [[nodiscard]] OutlineNode partAt(std::uint32_t begin, const OutlineNode& node) const;

    std::shared_ptr<const StepIndex> steps_;
    std::vector<Keys> keys_;
    bool hasProcesses_ = false;
    bool hasPhases_ = false;
};

/// The first `depth` parts of a dotted path.
[[nodiscard]] std::string_view modulePrefix(std::string_view path, std::size_t depth);

} // namespace sleuth

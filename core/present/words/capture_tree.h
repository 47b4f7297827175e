#pragma once

#include "core/model/case.h"
#include "core/present/heatmap/shade.h"

namespace sleuth {

/// A capture, or a group of them: a process, a module, a container, or the turns of one name.
struct CaptureNode {
    /// The greater is the more telling.
    enum class Part { None, Affected, Source };

    std::string label;
    /// Null for a group. It points into the case.
    const CaptureReport* report = nullptr;
    /// Positions in the tree.
    std::size_t parent = 0;
    std::vector<std::size_t> children;
    /// Its position among its parent's children.
    std::size_t row = 0;

    // Of the capture, or of all that the group holds.
    Part part = Part::None;
    Shade worst = Shade::NoFinding;
    std::size_t captures = 0;
    std::size_t withFindings = 0;
};

/// The root comes first. Those with findings come before their siblings, and at the top the source before all.
using CaptureTree = std::vector<CaptureNode>;

/// Requires that the reports are the case's.
[[nodiscard]] CaptureTree captureTreeOf(const Case& found, std::span<const CaptureReport* const> reports);

/// "source", "affected", "threads", or for a group "2 of 6". Empty where there is nothing to tell.
[[nodiscard]] std::string standingOf(const CaptureNode& node);

/// The same in sentences, a line each.
[[nodiscard]] std::string explainStanding(const CaptureNode& node);

/// "rows 'Oslo' to 'Rome'". Empty if its rows have no labels. Reads the labels' bytes.
[[nodiscard]] std::string rowLabelsText(const Capture& capture);

} // namespace sleuth

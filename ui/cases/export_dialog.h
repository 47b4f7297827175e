#pragma once

#include "core/present/exports/export.h"

class QWidget;

namespace sleuth {

struct ExportChoice {
    ExportKind kind;
    /// The user agreed to have the scenario run, to find a way to its bug that needs no tensorsleuth.
    bool findsRecipe = false;
    bool omitsNaturalRuns = false;
};

/// Warns of garbage that may be private before anything is written. Nothing on Cancel.
/// `hasRunHere` is false for a case from a file, whose code the user has not yet agreed to run.
[[nodiscard]] std::optional<ExportChoice> askHowToExport(QWidget* parent, const Case& found, bool hasRunHere);

} // namespace sleuth

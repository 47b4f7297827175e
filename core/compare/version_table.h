#pragma once

#include "core/model/case.h"

#include <span>

namespace sleuth {

enum class Standing {
    Affected,     ///< It has a fault.
    Clean,        ///< Judged in full, with no fault.
    CannotRun,    ///< It never started, or its baseline failed.
    Inconclusive, ///< It ran, and could not be judged.
};

/// As in JSON: "affected", "clean", "cannot-run", "inconclusive".
[[nodiscard]] std::string_view nameOf(Standing standing);

/// Scenarios against interpreters.
struct VersionTable {
    struct Column {
        /// As it was asked for.
        std::string interpreter;
        /// "torch 2.6.0", with the interpreter if two would read alike.
        std::string label;
    };
    struct Cell {
        Standing standing = Standing::Inconclusive;
        /// Of its faults, the worst first.
        std::vector<Cause> causes;
        /// Among the cases that the table was made from.
        std::size_t caseIndex = 0;
    };
    struct Row {
        std::string scenario;
        /// One for each column.
        std::vector<Cell> cells;
        /// Pairs of columns that were both judged, with none judged between them, and that differ.
        std::vector<std::pair<std::size_t, std::size_t>> changes;
        /// Where it is affected and where that changes, as a sentence.
        std::string summary;
    };

    /// The oldest first. Those whose version is unknown come last.
    std::vector<Column> columns;
    std::vector<Row> rows;
};

/// `cases` has the first scenario on each of `interpreters`, then the second on each, and so on.
[[nodiscard]] VersionTable tabulateVersions(std::span<const Case> cases, const std::vector<std::string>& interpreters);

/// "affected (uninitialized)", "cannot run".
[[nodiscard]] std::string describe(const VersionTable::Cell& cell);

} // namespace sleuth

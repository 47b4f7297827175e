#pragma once

#include "core/compare/paired_runs.h"
#include "core/compare/version_table.h"

namespace sleuth {

/// Results that two versions compute differently, beyond rounding, and where that begins.
struct VersionParting {
    enum class Kind { Step, Random, Rounding, Untraced };

    struct BlamedStep {
        SourceLine at;
        std::string source;
        /// Each is empty where there is none, or it is not certain.
        std::string op;
        std::string module;
        StepLabel::Phase phase = StepLabel::Phase::Forward;
        std::uint32_t iteration = 0;
        /// Otherwise they differ by rounding.
        bool hasEqualInputs = false;
    };

    /// A row and two columns of a `VersionTable`.
    std::size_t row = 0;
    std::size_t older = 0;
    std::size_t newer = 0;
    /// The first is the one that was traced.
    std::vector<std::string> captures;
    Kind kind = Kind::Untraced;
    /// Set for `Step` and `Random`.
    std::optional<BlamedStep> step;
    /// A few sentences that say it all.
    std::string explanation;
};

/// As in JSON: "step", "random", "rounding", "untraced".
[[nodiscard]] std::string_view nameOf(VersionParting::Kind kind);

/// Given the cases and the columns of the older and the newer version. Empty to have nothing traced.
using PrepareBoth =
    std::function<RunOnBoth(const Case&, const VersionTable::Column&, const Case&, const VersionTable::Column&)>;

/// Compares the baselines of neighbouring versions. What keeps a difference from being traced is told in its parting.
[[nodiscard]] std::vector<VersionParting> findVersionPartings(const VersionTable& table, std::span<const Case> cases,
                                                              const PrepareBoth& prepare);

} // namespace sleuth

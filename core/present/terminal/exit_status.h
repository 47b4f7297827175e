#pragma once

#include "core/model/case.h"

#include <set>
#include <span>
#include <string>
#include <vector>

namespace sleuth {

inline constexpr int failingFindingStatus = 1;
inline constexpr int inconclusiveStatus = 2;

/// Which findings make the exit status 1.
class FailOn {
public:
    /// Each word is a cause, or "rounding", "memory", "faults", "any" or "none". Throws std::invalid_argument.
    explicit FailOn(const std::vector<std::string>& words);

    template <typename AnyFinding>
    [[nodiscard]] bool fails(const AnyFinding& finding) const {
        return finding.rounding ? rounding_ : causes_.contains(finding.cause);
    }

    /// An inconclusive case never passes, nor does one whose memcheck fell short.
    [[nodiscard]] int exitStatus(const Case& found) const;

    /// A NaN or inf that the baseline computes is no finding, and fails only if its cause was named.
    [[nodiscard]] bool failsOnNonFinite(const Case& found) const {
        return required_.contains(Cause::NonFinite) && !found.nonFinite.empty();
    }

private:
    std::set<Cause> causes_;
    /// Those that a case must have tested in order to pass.
    std::set<Cause> required_;
    bool rounding_ = false;
};

struct Summary {
    Verdict verdict = Verdict::Inconclusive;
    std::string reason;
    /// That of the worst case's reason.
    std::string code;
};

/// The worst of one or more cases. As with exit statuses, one that could not be judged is worse than one that diverges.
[[nodiscard]] Summary summarize(std::span<const Case> cases);

} // namespace sleuth

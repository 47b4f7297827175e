#pragma once

#include "core/engine/origins/suspect.h"
#include "core/engine/origins/symbols.h"

namespace sleuth {

/// Finds the sites at which poisoning one kind of memory is alone enough to change a result, and adds
/// their origins to the evidence. A site is named by a tag or found by halving, confirmed alone, and then left out,
/// until the rest changes nothing.
class SiteSearch {
public:
    SiteSearch(Experiment& experiment, RunPtr reference, Cause cause);

    /// For unwritten memory, given a run with the whole heap poisoned. Tries only the known sites and those that tagged
    /// NaNs name, which takes few runs. True if they explain the run, and the rest of the heap changes nothing.
    [[nodiscard]] bool explainsByTags(const RunPtr& poisoned);
    /// Searches wherever the cause's contrasts change a result that no known site explains.
    void findAll();

    [[nodiscard]] bool hasOrigins() const { return !guilty_.empty(); }
    /// Whether the results stay as they are once the guilty sites are spared.
    [[nodiscard]] bool isCuredBySparing() const { return isExhausted_ && spares() && hasOrigins() && !hasUnconfirmed_; }
    [[nodiscard]] const heap::Selection& sparing() const { return sparing_; }

private:
    /// Only new blocks can be spared site by site. For other causes a range of sites is left out.
    [[nodiscard]] bool spares() const { return cause_ == Cause::Uninitialized; }
    [[nodiscard]] RunDifference resultsChangedIn(const RunPtr& run) const;
    /// At the run's level and sites, to be ended at the first result that it changes.
    [[nodiscard]] Suspect suspectFor(const RunPtr& run) const;
    [[nodiscard]] Conditions aloneAt(std::uint64_t site, const RunPtr& varied) const;
    [[nodiscard]] bool followsWithoutHarm();

    /// Returns the run in which only the other sites are varied.
    RunPtr peel(const RunPtr& varied, bool mayHalve);
    [[nodiscard]] std::optional<std::uint64_t> taggedSite(const RunPtr& rest) const;
    [[nodiscard]] std::optional<std::uint64_t> firstGuiltySite(const RunPtr& rest) const;
    void addEffectOf(const RunPtr& alone, const RunPtr& varied);
    /// False if the site alone changed no result.
    bool accuse(std::uint64_t site, const RunPtr& alone, const RunPtr& varied);
    [[nodiscard]] std::optional<Origin> originOf(const RunPtr& alone);

    Experiment& experiment_;
    RunPtr reference_;
    Cause cause_;
    Symbolizer symbolizer_;
    heap::Selection sparing_;
    /// Each with its place among the evidence's origins, if it has one.
    std::map<std::uint64_t, std::optional<std::size_t>> guilty_;
    RunDifference explained_;
    /// Under some level, nothing was left to find.
    bool isExhausted_ = false;
    bool hasUnconfirmed_ = false;
};

} // namespace sleuth

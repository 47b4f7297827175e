#pragma once

#include "core/engine/difference/comparer.h"

namespace sleuth {

/// What the experiments on one factor gave.
struct FactorEvidence {
    /// Its effects. The first `confirmedCount` have been through `confirm`.
    std::vector<Contrast> contrasts;
    std::size_t confirmedCount = 0;
    /// Further runs in which the same effects were to show. They only count toward the proof.
    std::vector<Contrast> repeats;
    /// What changed with the factor once and not every time, and so is not its doing.
    Subjects unconfirmed;
    bool repeatsExactly = true;
    bool rounding = false;
    /// Torch's operators were checked one by one.
    bool audited = false;
    /// The first of them that was found to be far off.
    std::optional<Deviation> farOff;
};

struct OriginEvidence {
    OriginPtr origin;
    /// The runs in which it alone was varied.
    std::vector<Contrast> contrasts;
    /// What it reaches, where no run can vary it alone as the factor does, so that its elements are not known.
    Subjects subjects;
};

struct StrayWriteEvidence {
    heap::StrayWrite write;
    RunPtr seenIn;
    Cause cause = Cause::OutOfBounds;
    /// It happens only while garbage of that cause steers it, so the line that writes is not to blame.
    bool isProvoked = false;
    OriginPtr origin;
};

/// What came of looking for NaN and inf under many seeds.
struct SeedEvidence {
    SeedSweep sweep;
    /// Another seed's run, a healthy one if there is any, and that of the first failing seed. Null if none fails.
    Contrast example;
    /// What is not finite in that run: elements by capture, and the first such line of text.
    std::map<std::string, ElementSet> elements;
    std::string line;
    OriginPtr origin;
    /// Why a seed without a sighting is not cleared, or nothing.
    Message doubt;
    std::vector<Message> notes;
};

/// A NaN or inf that the baseline computes and shows. All is empty if there is none.
struct NonFiniteEvidence {
    Message clause;
    /// By capture.
    std::map<std::string, ElementSet> elements;
    OriginPtr origin;
};

/// All that the experiments have established. It is only ever added to.
struct Evidence {
    Comparer comparer;
    /// Those that have shown an effect, or have been tested without one.
    std::map<Cause, FactorEvidence> factors;
    /// Runs under equal conditions, other than the baseline's, that differ.
    std::vector<Contrast> unrepeatable;
    /// Runs, and the parts of them, that differ from the baseline for no reason that a factor showed.
    std::vector<std::pair<Contrast, Subjects>> unaccounted;
    /// What changes with a factor that cannot be held still. It is noise to all others.
    std::map<Subject, Cause> claimed;
    /// A run with new blocks filled, whose canaries say whether the fill arrived.
    RunPtr canaryRun;
    std::vector<RunPtr> naturalRuns;
    std::vector<StrayWriteEvidence> strayWrites;
    std::vector<OriginEvidence> origins;
    std::vector<Message> notes;
    /// Why an experiment could not be made.
    std::vector<Message> obstacles;
    /// What a stopped search had seen, and had not examined.
    std::vector<Doubt> sightings;
    /// One of these two is looked for.
    std::optional<SeedEvidence> seeds;
    std::optional<NonFiniteEvidence> nonFinite;
    std::optional<BlockEvent> crash;
};

} // namespace sleuth

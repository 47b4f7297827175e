#pragma once

// The words that stand for each enumeration in a case file. Files outlive releases: add words, and change none.

#include "core/model/case.h"

#include <string_view>

namespace sleuth::manifest {

template <typename Enum>
using Words = std::vector<std::pair<Enum, std::string_view>>;

inline Words<Cause> wordsOf(Cause) {
    Words<Cause> words;
    for (const Cause cause : allCauses)
        words.emplace_back(cause, wordsFor(cause).name);
    return words;
}

inline Words<Verdict> wordsOf(Verdict) {
    using enum Verdict;
    return {{Stable, "stable"}, {Diverges, "diverges"}, {Inconclusive, "inconclusive"}};
}

inline Words<Doubt::Kind> wordsOf(Doubt::Kind) {
    using enum Doubt::Kind;
    return {{Runs, "runs"},
            {Unfinished, "unfinished"},
            {NotCompared, "not-compared"},
            {CauseOpen, "cause-open"},
            {Seeds, "seeds"},
            {Answer, "answer"},
            {MemcheckFellShort, "memcheck-fell-short"},
            {MemcheckSawUntested, "memcheck-saw-untested"},
            {MemcheckSawNoEffect, "memcheck-saw-no-effect"}};
}

inline Words<Role> wordsOf(Role) {
    using enum Role;
    return {
        {Printed, "printed"}, {Saved, "saved"}, {Probed, "probed"}, {ModuleState, "module"}, {Leftover, "leftover"}};
}

inline Words<Outcome::Kind> wordsOf(Outcome::Kind) {
    using enum Outcome::Kind;
    return {{Finished, "finished"}, {Raised, "raised"},      {Exited, "exited"},
            {Crashed, "crashed"},   {TimedOut, "timed-out"}, {Flooded, "flooded"}};
}

inline Words<RunFinding::In> wordsOf(RunFinding::In) {
    using enum RunFinding::In;
    return {{Text, "text"}, {Outcome, "outcome"}, {Heap, "heap"}, {Test, "test"}};
}

inline Words<Fill> wordsOf(Fill) {
    using enum heap::Fill;
    return {{Zero, "0x00"},
            {Nan, "0xFF"},
            {Large, "0x5A"},
            {LargeNegative, "0xDA"},
            {Random, "random"},
            {Tagged, "tagged"},
            {NearOne, "near-one"},
            {FloatsBelowOne, "0x3F"},
            {DoublesBelowOne, "0x3FE8"},
            {AboveOne, "0x3FF4"},
            {Ones, "ones"},
            {Ones32, "ones-32"},
            {Ones16, "ones-16"},
            {Ones8, "0x01"}};
}

inline Words<CompileCheck> wordsOf(CompileCheck) {
    using enum CompileCheck;
    return {{None, "none"}, {Graphs, "graphs"}, {CutOut, "cut-out"}, {Calls, "calls"}};
}

inline Words<Process> wordsOf(Process) {
    return {{Process::Forked, "forked"}, {Process::Fresh, "fresh"}, {Process::Natural, "natural"}};
}

inline Words<CpuLevel> wordsOf(CpuLevel) {
    return {{CpuLevel::Native, "native"}, {CpuLevel::Avx2, "avx2"}, {CpuLevel::Sse4, "sse4"}};
}

inline Words<StepWatch::Of> wordsOf(StepWatch::Of) {
    using enum StepWatch::Of;
    return {{Timeline, "operators"},
            {Timeline, "assignments"},
            {Tags, "non-finite"},
            {Recording, "recording"},
            {Audit, "audit"}};
}

inline Words<StepLabel::Kind> wordsOf(StepLabel::Kind) {
    using enum StepLabel::Kind;
    return {{Operator, "operator"}, {Statement, "statement"}, {Capture, "capture"}, {Text, "text"}};
}

inline Words<StepLabel::Phase> wordsOf(StepLabel::Phase) {
    using enum StepLabel::Phase;
    return {{Forward, "forward"}, {Backward, "backward"}, {Optimizer, "optimizer"}};
}

inline Words<heap::Selection::Fence> wordsOf(heap::Selection::Fence) {
    using enum heap::Selection::Fence;
    return {{None, "none"}, {AnyAccess, "any-access"}, {Writes, "writes"}};
}

inline Words<FaultIn> wordsOf(FaultIn) {
    return {{FaultIn::Unknown, "unknown"}, {FaultIn::Script, "script"}, {FaultIn::Library, "library"}};
}

inline Words<GarbageSource::Kind> wordsOf(GarbageSource::Kind) {
    using enum GarbageSource::Kind;
    return {{Unknown, "unknown"},        {Heap, "heap"},          {Stack, "stack"}, {BesideBlock, "beside-block"},
            {FreedBlock, "freed-block"}, {Elsewhere, "elsewhere"}};
}

inline Words<MemcheckEvidence::State> wordsOf(MemcheckEvidence::State) {
    using enum MemcheckEvidence::State;
    return {{NotRun, "not-run"}, {Partial, "partial"}, {Complete, "complete"}};
}

} // namespace sleuth::manifest

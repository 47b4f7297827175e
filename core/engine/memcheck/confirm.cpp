#include "core/engine/memcheck/confirm.h"

#include "core/engine/memcheck/combination.h"
#include "core/engine/memcheck/errors.h"
#include "core/model/catalogue.h"

#include <algorithm>

namespace sleuth::memcheck {
namespace {

using Kind = GarbageSource::Kind;
using State = MemcheckEvidence::State;

bool isDoubtful(const GarbageSource& source) {
    return source.kind == Kind::Stack || source.kind == Kind::Unknown;
}

bool isDoubtful(const MemcheckError& error) {
    return isUseOfUndefined(error) && isDoubtful(error.source);
}

/// Valgrind replaces libstdc++'s operator new whatever it is told, so those blocks are never filled under it.
/// In the native runs they are.
bool isFromNew(const GarbageSource& source) {
    return source.kind == Kind::Heap && !source.allocatedAt.empty() &&
           source.allocatedAt[0].function.starts_with("operator new");
}

void confirmCapture(Definedness& bits, const Definedness& filled) {
    std::vector<TracedElements> sources;
    const auto add = [&](const GarbageSource& source, const ElementSet& elements) {
        if (!elements.empty())
            sources.push_back({source, elements});
    };
    ElementSet invalid;
    for (const auto& [source, elements] : bits.sources)
        if (source.kind != Kind::Heap && !isDoubtful(source))
            invalid = invalid | elements;
    const ElementSet beyond = (bits.undefined & filled.undefined) - invalid;

    ElementSet fromSomeBlock;
    for (const auto& [source, elements] : bits.sources) {
        if (isDoubtful(source))
            fromSomeBlock = fromSomeBlock | (elements - beyond);
        else
            add(source, elements - beyond);
    }
    add({Kind::Heap}, fromSomeBlock);
    bits.withinFills = bits.undefined - beyond - invalid;
    for (const auto& [source, elements] : filled.sources) {
        add(source, elements & beyond);
        if (isFromNew(source))
            bits.withinFills = bits.withinFills | (elements & beyond);
    }
    if (!filled.sources.empty() && std::ranges::all_of(filled.sources, isFromNew, &TracedElements::source))
        bits.withinFills = bits.withinFills | beyond; // Those between the samples too.
    bits.sources = std::move(sources);
}

void withdrawDoubtfulSources(Definedness& bits) {
    std::erase_if(bits.sources, [](const TracedElements& traced) { return isDoubtful(traced.source); });
}

void confirmErrors(std::vector<MemcheckError>& errors, const std::vector<MemcheckError>& withHeapFilled) {
    const bool hasGarbageFromNew = std::ranges::any_of(withHeapFilled, isFromNew, &MemcheckError::source);
    std::vector<MemcheckError> lasting;
    for (const MemcheckError& error : withHeapFilled)
        if (isDoubtful(error) && (error.source.kind == Kind::Stack || !hasGarbageFromNew))
            lasting.push_back(error);
    std::erase_if(errors, [&](const MemcheckError& error) {
        return isDoubtful(error) && std::ranges::any_of(lasting, [&](const MemcheckError& other) {
                   return other.kind == error.kind && other.stack == error.stack;
               });
    });
    for (MemcheckError& error : errors)
        if (isDoubtful(error))
            error.source = {Kind::Heap};
    errors.insert(errors.begin(), lasting.begin(), lasting.end());
}

} // namespace

bool needsConfirming(const Case& found, const MemcheckEvidence& evidence) {
    const ResultFilter isResult(found);
    for (const CaptureReport& report : found.captures) {
        const Definedness* bits = evidence.find(report.capture.name);
        if (!bits)
            continue;
        if (isResult(report.capture) && !(bits->undefined - changedByFills(report)).empty())
            return true;
        if (std::ranges::any_of(bits->sources, [](const TracedElements& each) { return isDoubtful(each.source); }))
            return true;
    }
    return std::ranges::any_of(evidence.errors, [](const MemcheckError& error) { return isDoubtful(error); });
}

void confirm(MemcheckEvidence& evidence, const MemcheckEvidence& withHeapFilled) {
    for (auto& [name, bits] : evidence.captures) {
        if (const Definedness* filled = withHeapFilled.find(name))
            confirmCapture(bits, *filled);
        else
            withdrawDoubtfulSources(bits);
    }
    if (withHeapFilled.state == State::Complete) {
        confirmErrors(evidence.errors, withHeapFilled.errors);
        return;
    }
    // An error that the second run lacks may lie past its end.
    for (MemcheckError& error : evidence.errors) {
        const auto lasts = [&](const MemcheckError& other) { return other.source.sameAs(error.source); };
        if (isDoubtful(error) && std::ranges::none_of(withHeapFilled.errors, lasts))
            error.source = {};
    }
    if (evidence.state == State::Complete) {
        evidence.state = State::Partial;
        evidence.obstacle = say("when-confirming", withHeapFilled.obstacle);
    }
}

} // namespace sleuth::memcheck

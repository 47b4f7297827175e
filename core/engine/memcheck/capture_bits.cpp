#include "core/engine/memcheck/capture_bits.h"

#include "core/tensor/sparse.h"

#include <fmt/core.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

#include <algorithm>

namespace sleuth::memcheck {
namespace {

std::string digestOf(const Blob& blob) {
    const Bytes bytes = blob.read();
    const XXH128_hash_t hash = XXH3_128bits(bytes.view.data(), bytes.view.size());
    return fmt::format("{:016x}{:016x}", hash.high64, hash.low64);
}

ElementSet elementsWithSetBits(const Blob& bits, std::size_t width) {
    ElementSet elements;
    const Bytes bytes = bits.read();
    for (std::size_t offset = 0; offset < bytes.view.size(); ++offset) {
        if (bytes.view[offset] != std::byte{0}) {
            elements.append(offset / width);
            offset += width - 1 - offset % width;
        }
    }
    return elements;
}

void addTraced(std::vector<TracedElements>& sources, const GarbageSource& source, const ElementSet& elements) {
    if (elements.empty())
        return;
    const auto known =
        std::ranges::find_if(sources, [&](const TracedElements& each) { return each.source.sameAs(source); });
    if (known == sources.end())
        sources.push_back({source, elements});
    else
        known->elements = known->elements | elements;
}

/// By index in the array, which is not yet the tensor's if that is sparse.
Definedness definednessOf(const DenseArray& array, const Blob& bits, std::vector<ArrayTrace>& traces) {
    Definedness result{elementsWithSetBits(bits, array.dtype.bytes())};
    if (result.undefined.empty())
        return result;
    const auto trace =
        std::ranges::find(traces, std::pair(digestOf(array.bytes), digestOf(bits)),
                          [](const auto& each) { return std::pair(each.valuesDigest, each.bitsDigest); });
    if (trace == traces.end())
        return result;
    const auto& sources = trace->sources;
    result.sampled = !sources.empty() && sources.size() < result.undefined.count();
    for (auto traced = sources.begin(); traced != sources.end(); ++traced) {
        const auto next = std::next(traced);
        const std::uint64_t end = next == sources.end()                 ? elementCount(array.shape)
                                  : next->second.sameAs(traced->second) ? next->first
                                                                        : traced->first + 1;
        if (traced->first < end)
            addTraced(result.sources, traced->second, result.undefined & ElementSet{{traced->first, end}});
    }
    traces.erase(trace);
    return result;
}

template <typename Mapping>
void merge(Definedness& whole, const Definedness& array, const Mapping& toElements) {
    ElementSet taken;
    for (const TracedElements& traced : whole.sources)
        taken = taken | traced.elements;
    for (const TracedElements& traced : array.sources) {
        const ElementSet elements = toElements(traced.elements);
        addTraced(whole.sources, traced.source, elements - taken);
        taken = taken | elements;
    }
    if (!array.undefined.empty())
        whole.undefined = whole.undefined | toElements(array.undefined);
    whole.sampled |= array.sampled;
}

ElementSet atPositions(const ElementSet& stored, const std::vector<std::uint64_t>& positions) {
    std::vector<std::uint64_t> sorted;
    for (const auto range : stored.ranges())
        for (std::uint64_t index = range.begin; index < range.end; ++index)
            sorted.push_back(positions.at(index));
    std::ranges::sort(sorted);
    ElementSet elements;
    for (const std::uint64_t position : sorted)
        elements.append(position);
    return elements;
}

} // namespace

std::optional<Definedness> definednessOf(const TensorValue& value, std::vector<ArrayTrace>& traces) {
    const auto everyElement = [&](const ElementSet&) { return ElementSet{{0, elementCount(value.shape)}}; };
    const auto unchanged = [](const ElementSet& elements) { return elements; };
    if (!value.values.undefinedBits)
        return std::nullopt;
    Definedness whole{.bits = value};
    whole.bits.values = {value.dtype(), value.values.shape, *value.values.undefinedBits};

    const Definedness values = definednessOf(value.values, whole.bits.values.bytes, traces);
    if (!value.isSparse())
        merge(whole, values, unchanged);
    else if (const SparsePositions located = locateStoredValues(value); located.malformed.empty())
        merge(whole, values, [&](const ElementSet& stored) { return atPositions(stored, located.positions); });
    else
        merge(whole, values, everyElement);

    for (const auto& [name, part] : value.parts) {
        if (!part.undefinedBits)
            return std::nullopt;
        // Garbage in an index or a scale could put any value anywhere.
        const Definedness ofPart = definednessOf(part, *part.undefinedBits, traces);
        if (name == "mask" && part.shape == value.shape)
            merge(whole, ofPart, unchanged);
        else
            merge(whole, ofPart, everyElement);
    }
    for (const TracedElements& traced : whole.sources)
        if (traced.source.kind == GarbageSource::Kind::Heap)
            whole.withinFills = whole.withinFills | traced.elements;
    return whole;
}

} // namespace sleuth::memcheck

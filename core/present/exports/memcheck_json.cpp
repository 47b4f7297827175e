#include "core/present/exports/memcheck_json.h"

#include "core/present/exports/json_parts.h"
#include "core/present/words/memcheck_words.h"

#include <fmt/core.h>

namespace sleuth {
namespace {

/// Past this, a capture that is undefined in a pattern would make the file huge.
constexpr std::size_t mostBitRuns = 1000;

Json countAndRanges(const ElementSet& elements) {
    return {{"count", elements.count()}, {"elements", rangesJson(elements)}};
}

Json toJson(const Stack& stack) {
    Json frames = Json::array();
    for (const StackFrame& frame : stack)
        frames.push_back({{"function", textOrNull(frame.function)},
                          {"file", textOrNull(frame.file)},
                          {"line", frame.line > 0 ? Json(frame.line) : Json()},
                          {"module", textOrNull(frame.module)},
                          {"user", frame.inUserCode}});
    return frames;
}

Json toJson(const GarbageSource& source) {
    return {{"kind", memcheck::nameOf(source.kind)},
            {"text", textOrNull(source.text)},
            {"allocated", toJson(source.allocatedAt)},
            {"freed", toJson(source.freedAt)}};
}

/// The runs of elements that are undefined in some bits only.
Json partlyUndefined(const Definedness& definedness) {
    Json runs = Json::array();
    const ElementReader reader(definedness.bits);
    for (const auto range : definedness.undefined.ranges()) {
        for (std::uint64_t index = range.begin; index < range.end; ++index) {
            const std::span<const std::byte> bits = reader.bytesAt(index);
            const auto allAre = [&](int value) {
                return std::ranges::count(bits, static_cast<std::byte>(value)) == std::ssize(bits);
            };
            if (allAre(0xFF) || allAre(0))
                continue;
            std::string mask = "0x";
            for (auto byte = bits.rbegin(); byte != bits.rend(); ++byte)
                mask += fmt::format("{:02x}", std::to_integer<int>(*byte));
            if (!runs.empty() && runs.back()["mask"] == mask && runs.back()["range"][1] == index)
                runs.back()["range"][1] = index + 1;
            else if (runs.size() < mostBitRuns)
                runs.push_back({{"range", {index, index + 1}}, {"mask", mask}});
            else
                return runs;
        }
    }
    return runs;
}

} // namespace

Json memcheckJson(const MemcheckEvidence& evidence) {
    Json errors = Json::array();
    for (const MemcheckError& error : evidence.errors)
        errors.push_back({{"kind", error.kind},
                          {"text", error.text},
                          {"stack", toJson(error.stack)},
                          {"source", toJson(error.source)},
                          {"captures", error.captures}});
    return {{"state", memcheck::nameOf(evidence.state)},
            {"reason", textOrNull(sentenceOf(memcheck::shortfallOf(evidence)))},
            {"valgrind", textOrNull(evidence.valgrindVersion)},
            {"hidden_cpu_features", evidence.hiddenCpuFeatures},
            {"notes", memcheck::caveats(evidence)},
            {"errors", errors},
            {"seconds", evidence.seconds}};
}

Json memcheckJson(const Case& found, const CaptureReport& report) {
    const Definedness* definedness = found.memcheck ? found.memcheck->find(report.capture.name) : nullptr;
    if (!definedness)
        return nullptr;
    Json object = countAndRanges(definedness->undefined);
    object["bits"] = partlyUndefined(*definedness);
    object["combined"] = Json::object();
    for (const memcheck::CombinedElements& group : memcheck::combine(found, report))
        object["combined"][std::string(memcheck::nameOf(group.combination))] = countAndRanges(group.elements);
    object["sources"] = Json::array();
    for (const TracedElements& traced : definedness->sources) {
        Json source = countAndRanges(traced.elements);
        source.update(toJson(traced.source));
        object["sources"].push_back(source);
    }
    object["sampled"] = definedness->sampled;
    return object;
}

} // namespace sleuth

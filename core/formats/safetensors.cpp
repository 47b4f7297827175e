#include "core/formats/safetensors.h"

#include "core/formats/claims.h"
#include "core/formats/element_types.h"
#include "core/formats/mapped_file.h"
#include "core/formats/plain_value.h"
#include "core/formats/row_major.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <array>

namespace sleuth {
namespace {

struct SafetensorsEntry {
    std::uint64_t begin;
    std::uint64_t end;
    std::string name;
    std::string dtype;
    Shape shape;

    auto operator<=>(const SafetensorsEntry&) const = default;
};

std::vector<std::uint64_t> countsAt(const nlohmann::json& fields, const char* key) {
    const auto counts = fields.find(key);
    const auto isCount = [](const nlohmann::json& count) { return count.is_number_unsigned(); };
    if (counts == fields.end() || !counts->is_array() || !std::all_of(counts->begin(), counts->end(), isCount))
        throw BadFile(quotedWord(key) + " is no list of counts");
    return counts->get<std::vector<std::uint64_t>>();
}

SafetensorsEntry entryFrom(const std::string& name, const nlohmann::json& fields) {
    const std::vector<std::uint64_t> offsets = countsAt(fields, "data_offsets");
    if (offsets.size() != 2 || offsets[0] > offsets[1])
        throw BadFile("`data_offsets` is no range");
    if (!fields.contains("dtype") || !fields["dtype"].is_string())
        throw BadFile("it has no dtype");
    return {offsets[0], offsets[1], name, fields["dtype"], countsAt(fields, "shape")};
}

/// In the order of their bytes.
std::vector<SafetensorsEntry> entriesIn(const nlohmann::json& header) {
    if (!header.is_object())
        throw BadFile("its safetensors header is no JSON object");
    std::vector<SafetensorsEntry> entries;
    for (auto field = header.begin(); field != header.end(); ++field)
        if (field.key() != "__metadata__")
            entries.push_back(readingIn(quotedWord(field.key()), [&] { return entryFrom(field.key(), *field); }));
    std::ranges::sort(entries);
    return entries;
}

std::vector<NamedTensor> metadataIn(const nlohmann::json& header) {
    std::vector<NamedTensor> values;
    if (const auto metadata = header.find("__metadata__"); metadata != header.end())
        for (const auto& [key, text] : metadata->items())
            if (text.is_string())
                values.push_back({.name = "__metadata__." + key,
                                  .value = denseTensor(arrayOfTexts({}, std::array{text.get<std::string>()})),
                                  .incidental = true});
    return values;
}

} // namespace

TensorFile readSafetensors(const Bytes& file) {
    const auto headerBytes = littleEndianAt<std::uint64_t>(file, 0, "the header");
    const Bytes header = partOf(file, sizeof headerBytes, headerBytes, "the header");
    if (headerBytes > mostDescriptionBytes)
        throw BadFile(fmt::format("its header is larger than the limit of {} MiB", mostDescriptionBytes >> 20));
    const Bytes data{file.view.subspan(sizeof headerBytes + headerBytes), file.owner};

    const auto fields = nlohmann::json::parse(textOf(header.view), nullptr, false);
    TensorFile result{.plainValues = metadataIn(fields)};
    std::uint64_t used = 0;
    for (const SafetensorsEntry& entry : entriesIn(fields)) {
        const std::string name = quotedWord(entry.name);
        // The format allows no gaps, so this also catches a name that is given twice.
        if (entry.begin != used)
            throw BadFile(name + " does not begin where the tensor before it ends");
        used = entry.end;
        const Bytes bytes = partOf(data, entry.begin, entry.end - entry.begin, name);
        const ElementType* type = findElementType(&ElementType::safetensors, entry.dtype);
        if (!type) {
            result.unread.push_back({entry.name, "its dtype " + quotedWord(entry.dtype) + " is not known"});
            continue;
        }
        if (byteCount(entry.shape, type->bytes) != bytes.view.size())
            throw BadFile(fmt::format("{} claims to be {} {}, and has {} bytes", name, type->name,
                                      shapeText(entry.shape), bytes.view.size()));
        result.tensors.push_back({entry.name, denseTensor({type->dtype(), entry.shape, Blob(bytes)})});
    }
    if (used != data.view.size())
        throw BadFile(fmt::format("{} bytes follow its last tensor", data.view.size() - used));
    return result;
}

} // namespace sleuth

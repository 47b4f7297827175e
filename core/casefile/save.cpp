#include "core/base/text.h"
#include "core/casefile/case_file.h"
#include "core/casefile/element_code.h"
#include "core/casefile/keys.h"
#include "core/formats/claims.h"
#include "core/formats/npy.h"
#include "core/formats/zip_writer.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>
#define XXH_INLINE_ALL
#include <xxhash.h>

#include <algorithm>
#include <cmath>
#include <unordered_set>

namespace sleuth {
namespace {

constexpr std::size_t longestListedText = 4096;
constexpr std::size_t mostListedRanges = 256;

class CaseEncoder {
public:
    using Json = nlohmann::json;

    /// The manifest comes first.
    std::vector<ZipMember> membersOf(const Case& found) {
        members_.push_back({.name = std::string(manifest::fileName), .compressed = true});
        runs_ = found.runs;
        Json whole = object(found);
        whole["format"] = manifest::formatVersion;
        whole["written_by"] = "tensorsleuth " TENSORSLEUTH_VERSION;
        whole["runs"] = whole["other_runs"] = whole["origins"] = Json::array();
        for (std::size_t index = 0; index < runs_.size(); ++index) {
            keepsStorage_ = !runs_[index]->heap.blockUses.empty();
            whole[index < found.runs.size() ? "runs" : "other_runs"].push_back(object(*runs_[index]));
        }
        for (const OriginPtr& origin : origins_)
            whole["origins"].push_back(object(*origin));
        whole["captures"] = std::move(captures_);
        members_[0].head = whole.dump();
        if (members_[0].head.size() > mostDescriptionBytes)
            throw std::runtime_error(
                fmt::format("its manifest would pass the limit of {} MiB", mostDescriptionBytes >> 20));
        return std::move(members_);
    }

private:
    /// Named after its contents, so that equal ones are stored once.
    std::string addMember(std::string_view folder, std::string_view suffix, ZipMember member) {
        const Bytes body = member.body.read();
        const XXH128_hash_t hash = XXH3_128bits_withSeed(body.view.data(), body.view.size(),
                                                         XXH3_64bits(member.head.data(), member.head.size()));
        std::string name = member.name = fmt::format("{}/{:016x}{:016x}{}", folder, hash.high64, hash.low64, suffix);
        if (memberNames_.insert(name).second)
            members_.push_back(std::move(member));
        return name;
    }

    /// Not compressed, so that it can be mapped.
    std::string addArray(const DType& dtype, const Shape& shape, const Blob& bytes) {
        if (bytes.size() != byteCount(shape, dtype.bytes()))
            throw std::runtime_error("an array does not have the bytes for its shape");
        return addMember("arrays", ".npy", {.head = npyHeader(dtype, shape), .body = bytes});
    }

    template <typename Item>
    static Json placeIn(std::vector<std::shared_ptr<const Item>>& table, const std::shared_ptr<const Item>& item) {
        if (!item)
            return nullptr;
        const auto place = static_cast<std::size_t>(std::ranges::find(table, item) - table.begin());
        if (place == table.size())
            table.push_back(item);
        return place;
    }

    template <typename Value>
    Json object(const Value& value) {
        Json fields = Json::object();
        manifest::keys([&](const char* key, const auto& field) { fields[key] = this->encode(field); }, value);
        return fields;
    }

    template <typename Value>
    Json encode(const Value& value) {
        if constexpr (std::is_integral_v<Value>) {
            return value;
        } else if constexpr (std::is_enum_v<Value>) {
            static const auto words = manifest::wordsOf(value);
            for (const auto& [known, word] : words)
                if (known == value)
                    return word;
            throw std::runtime_error("the format has no word for one of its values");
        } else {
            return object(value);
        }
    }

    template <typename Item>
    Json encode(const std::optional<Item>& value) {
        return value ? encode(*value) : Json();
    }

    template <typename Item>
    Json encode(const std::vector<Item>& items) {
        Json list = Json::array();
        for (const Item& item : items)
            list.push_back(encode(item));
        return list;
    }

    /// As pairs: the keys of an object could only be UTF-8.
    template <typename Key, typename Item>
    Json encode(const std::map<Key, Item>& items) {
        Json list = Json::array();
        for (const auto& [key, item] : items)
            list.push_back(Json::array({encode(key), encode(item)}));
        return list;
    }

    static Json encode(double number) { return std::isfinite(number) ? Json(number) : Json(fmt::format("{}", number)); }
    Json encode(const RunPtr& run) { return placeIn(runs_, run); }
    Json encode(const OriginPtr& origin) { return placeIn(origins_, origin); }

    Json encode(const std::string& text) {
        if (text.size() <= longestListedText && isUtf8(text))
            return text;
        return {{"member", addMember("text", ".txt", {.head = text, .compressed = true})}};
    }

    /// With its words, for a release that does not know its code.
    Json encode(const Message& message) {
        if (message.empty() || message.isQuote())
            return encode(message.text);
        return {{"code", message.code}, {"arguments", encode(message.arguments)}, {"text", encode(inWords(message))}};
    }

    Json encode(const DenseArray& array) {
        Json fields{{"dtype", encode(array.dtype.name())},
                    {"shape", array.shape},
                    {"member", addArray(array.dtype, array.shape, array.bytes)}};
        if (array.undefinedBits)
            fields["undefined_bits"] = addArray(array.dtype, array.shape, *array.undefinedBits);
        return fields;
    }

    Json encode(const ElementSet& elements) {
        Json ranges = Json::array();
        for (const auto range : elements.ranges()) {
            if (ranges.size() == mostListedRanges) {
                const DenseArray array = encodeElements(elements);
                const std::string header = npyHeader(array.dtype, array.shape);
                return {{"member", addMember("elements", ".npy", {"", header, array.bytes, true})}};
            }
            ranges.push_back({range.begin, range.end});
        }
        return ranges;
    }

    /// Most captures are the same in every run, but for an address that only the uses of blocks give a meaning.
    Json encode(const Capture& capture) {
        Json fields = object(capture);
        if (!keepsStorage_)
            fields.erase("storage");
        const auto [entry, isNew] = capturePlaces_.try_emplace(fields.dump(), captures_.size());
        if (isNew)
            captures_.push_back(std::move(fields));
        return entry->second;
    }

    std::vector<ZipMember> members_;
    std::unordered_set<std::string> memberNames_;
    std::vector<RunPtr> runs_;
    std::vector<OriginPtr> origins_;
    Json captures_ = Json::array();
    std::unordered_map<std::string, std::size_t> capturePlaces_;
    bool keepsStorage_ = true;
};

} // namespace

void saveCase(const Case& found, const std::filesystem::path& path) {
    try {
        writeZip(path, CaseEncoder().membersOf(found));
    } catch (const std::runtime_error& failure) {
        throw std::runtime_error(fmt::format("cannot write {}: {}", path.string(), failure.what()));
    }
}

} // namespace sleuth

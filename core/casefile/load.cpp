#include "core/casefile/load.h"

#include "core/casefile/element_code.h"
#include "core/casefile/keys.h"
#include "core/formats/bad_file.h"
#include "core/formats/claims.h"
#include "core/formats/mapped_file.h"
#include "core/formats/npy.h"
#include "core/formats/zip_reader.h"
#include "core/model/catalogue.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <utility>

namespace sleuth {
namespace {

/// A small manifest can name one text, capture or set of elements many times, and each time it is copied.
constexpr std::uint64_t mostLoadedBytes = std::uint64_t{4} << 30;

constexpr int deepestMessage = 32;

class CaseDecoder {
public:
    using Json = nlohmann::json;

    CaseDecoder(const Json& whole, const ZipReader& archive) : whole_(whole), archive_(archive) {}

    Case whole() {
        const Json& format = required(whole_, "format");
        require(format.is_number_unsigned() && format != 0, "a format's number");
        if (format != manifest::formatVersion)
            throw BadFile(fmt::format("it is of format {}, and this release reads format {}; a newer tensorsleuth "
                                      "will open it",
                                      format.get<std::uint64_t>(), manifest::formatVersion));
        Case found;
        try {
            for (const char* key : {"verdict", "reports", "findings"})
                (void)required(whole_, key);
            readTable("runs", runs_);
            found.runs = runs_;
            if (!runs_.empty() && !runs_.front()->savedAs.empty())
                std::ranges::transform(runs_, std::back_inserter(found.files.emplace().paths), &Run::savedAs);
            readTable("other_runs", runs_);
            readTable("origins", origins_);
            for (const OriginPtr& origin : origins_)
                if (origin->timeline)
                    checkTimeline(*origin->timeline);
            object(whole_, found);
            if (found.crashTimeline)
                checkTimeline(*found.crashTimeline);
        } catch (const std::runtime_error& failure) {
            throw BadFile(path_.empty() ? failure.what()
                                        : fmt::format("at {}: {}", fmt::join(path_, "."), failure.what()));
        }
        // The first release kept no doubts, and judging its case again must not clear it.
        if (found.verdict == Verdict::Inconclusive && found.doubts.empty())
            found.doubts.push_back({Doubt::Kind::Runs, say("saved-doubt", asClause(inWords(found.reason)))});
        return found;
    }

private:
    static void require(bool holds, const char* expected) {
        if (!holds)
            throw BadFile(fmt::format("the manifest should have {} here", expected));
    }

    static const Json& required(const Json& fields, const char* key) {
        const auto found = fields.find(key);
        if (found == fields.end())
            throw BadFile("the manifest lacks " + quotedWord(key));
        return *found;
    }

    static const Json& list(const Json& json) {
        require(json.is_array(), "a list");
        return json;
    }

    static const Json& pair(const Json& json) {
        require(json.is_array() && json.size() == 2, "a pair");
        return json;
    }

    static const std::string& word(const Json& json) {
        require(json.is_string(), "a string");
        return json.get_ref<const std::string&>();
    }

    static std::size_t placeBelow(const Json& json, std::size_t count) {
        require(json.is_number_unsigned() && json.get<std::size_t>() < count, "a place within its table");
        return json.get<std::size_t>();
    }

    void spend(std::uint64_t bytes) {
        if ((spent_ += std::min(bytes, mostLoadedBytes + 1)) > mostLoadedBytes)
            throw BadFile(fmt::format("it would take more than the limit of {} GiB of memory", mostLoadedBytes >> 30));
    }

    const DenseArray& arrayIn(const Json& member) {
        const std::string& name = word(member);
        const auto found = arrays_.find(name);
        if (found != arrays_.end())
            return found->second;
        return arrays_[name] = readingIn(quotedWord(name), [&] { return readNpyMember(archive_, name); });
    }

    template <typename Item>
    void readTable(const char* key, std::vector<std::shared_ptr<const Item>>& table) {
        path_.emplace_back(key);
        for (const Json& fields : list(required(whole_, key))) {
            const auto item = std::make_shared<Item>();
            decode(fields, *item);
            table.push_back(item);
        }
        path_.pop_back();
    }

    template <typename Value>
    void object(const Json& fields, Value& value) {
        require(fields.is_object(), "an object");
        spend(sizeof value);
        const auto readField = [&](const char* key, auto& field) {
            if (const auto found = fields.find(key); found != fields.end()) {
                path_.emplace_back(key);
                this->decode(*found, field);
                path_.pop_back();
            }
        };
        manifest::keys(readField, value);
    }

    template <typename Value>
    void decode(const Json& json, Value& value) {
        if constexpr (std::is_integral_v<Value>) {
            require(json.is_number_unsigned()
                        ? std::in_range<Value>(json.get<std::uint64_t>())
                        : json.is_number_integer() && std::in_range<Value>(json.get<std::int64_t>()),
                    "a whole number within range");
            value = json.get<Value>();
        } else if constexpr (std::is_enum_v<Value>) {
            static const auto words = manifest::wordsOf(value);
            const auto found = std::ranges::find(words, word(json), [](const auto& entry) { return entry.second; });
            if (found == words.end())
                throw BadFile(quotedWord(word(json)) + " is not known; a newer tensorsleuth may open this case");
            value = found->first;
        } else {
            object(json, value);
        }
    }

    template <typename Item>
    void decode(const Json& json, std::optional<Item>& value) {
        if (!json.is_null())
            decode(json, value.emplace());
    }

    template <typename Item>
    void decode(const Json& json, std::vector<Item>& items) {
        spend(list(json).size() * sizeof(Item));
        items.clear();
        items.reserve(json.size());
        for (const Json& item : json)
            decode(item, items.emplace_back());
    }

    template <typename Key, typename Item>
    void decode(const Json& json, std::map<Key, Item>& items) {
        spend(list(json).size() * sizeof(std::pair<Key, Item>));
        for (const Json& entry : json) {
            Key key{};
            decode(pair(entry)[0], key);
            decode(entry[1], items[key] = {});
        }
    }

    static void decode(const Json& json, bool& value) {
        require(json.is_boolean(), "true or false");
        value = json.get<bool>();
    }

    static void decode(const Json& json, double& number) {
        require(json.is_number() || json == "inf" || json == "-inf" || json == "nan" || json == "-nan", "a number");
        number = json.is_number() ? json.get<double>() : std::stod(word(json));
    }

    void decode(const Json& json, RunPtr& run) { run = runs_[placeBelow(json, runs_.size())]; }

    void decode(const Json& json, OriginPtr& origin) {
        origin = json.is_null() ? nullptr : origins_[placeBelow(json, origins_.size())];
    }

    void decode(const Json& json, std::string& text) {
        if (!json.is_object()) {
            spend(word(json).size());
            text = word(json);
            return;
        }
        const std::string& member = word(required(json, "member"));
        spend(archive_.sizeOf(member));
        text = textOf(archive_.read(member).view);
    }

    void decode(const Json& json, Message& message) {
        const bool hasCode = json.is_object() && json.contains("code");
        if (!hasCode || !catalogue::find(word(json["code"]))) {
            std::string text;
            decode(hasCode ? required(json, "text") : json, text);
            message = quote(std::move(text));
            return;
        }
        require(++messageDepth_ <= deepestMessage, "a message that is nested less deeply");
        message = {word(json["code"])};
        decode(required(json, "arguments"), message.arguments);
        --messageDepth_;
    }

    void decode(const Json& json, DenseArray& array) {
        const DenseArray& stored = arrayIn(required(json, "member"));
        std::string name;
        decode(required(json, "dtype"), name);
        array = {DType(name, stored.dtype.bytes()), {}, stored.bytes};
        decode(required(json, "shape"), array.shape);
        if (json.contains("undefined_bits"))
            array.undefinedBits = arrayIn(json["undefined_bits"]).bytes;
    }

    void decode(const Json& json, ElementSet& elements) {
        if (json.is_object()) {
            const Json& member = required(json, "member");
            spend(2 * archive_.sizeOf(word(member)));
            elements = decodeElements(arrayIn(member));
            return;
        }
        for (const Json& entry : list(json)) {
            ElementSet::Range range;
            decode(pair(entry)[0], range.begin);
            decode(entry[1], range.end);
            appendInOrder(elements, range);
        }
    }

    void decode(const Json& json, Capture& capture) {
        const Json& table = list(required(whole_, "captures"));
        object(table[placeBelow(json, table.size())], capture);
    }

    void decode(const Json& json, Run& run) {
        object(json, run);
        for (Capture& capture : std::exchange(run.captures, {})) {
            if (run.find(capture.name))
                throw BadFile("a run has two captures named " + quotedWord(capture.name));
            run.add(std::move(capture));
        }
    }

    const Json& whole_;
    const ZipReader& archive_;
    std::vector<RunPtr> runs_;
    std::vector<OriginPtr> origins_;
    std::unordered_map<std::string, DenseArray> arrays_;
    /// The keys that lead to what is being read. They stay when that fails.
    std::vector<std::string_view> path_;
    std::uint64_t spent_ = 0;
    int messageDepth_ = 0;
};

} // namespace

Case decodeCase(std::string_view manifestText, const ZipReader& archive) {
    const auto whole = nlohmann::json::parse(manifestText, nullptr, false);
    if (!whole.is_object())
        throw BadFile("its manifest is no JSON object");
    Case found = CaseDecoder(whole, archive).whole();
    checkCase(found);
    return found;
}

} // namespace sleuth

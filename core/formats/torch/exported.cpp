#include "core/formats/torch/exported.h"

#include "core/formats/claims.h"
#include "core/formats/mapped_file.h"
#include "core/formats/zip_reader.h"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <array>

namespace sleuth::pt {
namespace {

/// By their numbers in the schema of torch.export.
constexpr auto exportedTypes = std::to_array<std::pair<int, std::string_view>>({
    {1, "uint8"},
    {2, "int8"},
    {3, "int16"},
    {4, "int32"},
    {5, "int64"},
    {6, "float16"},
    {7, "float32"},
    {8, "float64"},
    {9, "complex32"},
    {10, "complex64"},
    {11, "complex128"},
    {12, "bool"},
    {13, "bfloat16"},
    {28, "uint16"},
    {29, "float8_e4m3fn"},
    {30, "float8_e5m2"},
    {31, "float8_e4m3fnuz"},
    {32, "float8_e5m2fnuz"},
    {33, "float8_e8m0fnu"},
    {34, "uint32"},
    {35, "uint64"},
});

Shape exportedCounts(const nlohmann::json& list) {
    Shape counts;
    for (const nlohmann::json& count : list)
        counts.push_back(count.at("as_int"));
    return counts;
}

ListedTensor exportedTensor(const std::string& member, const nlohmann::json& description) {
    const int number = description.at("dtype");
    const auto type = std::ranges::find(exportedTypes, number, &std::pair<int, std::string_view>::first);
    if (type == exportedTypes.end())
        return {.problem = "its dtype, number " + std::to_string(number) + ", is not known"};
    const ListedArray array{.dtype = std::string(type->second),
                            .storage = member,
                            .offset = description.at("storage_offset").at("as_int"),
                            .shape = exportedCounts(description.at("sizes")),
                            .strides = exportedCounts(description.at("strides"))};
    if (array.strides.size() != array.shape.size())
        throw BadFile("a tensor in it is malformed");
    return {.shape = array.shape, .arrays = {array}};
}

struct ExportReader {
    void add(TensorFile part, const std::string& prefix) {
        const auto move = [&](auto& from, auto& to) {
            for (auto& each : from) {
                each.name = prefix + (prefix.empty() || each.name.empty() ? "" : ".") + each.name;
                to.push_back(std::move(each));
            }
        };
        for (NamedTensor& tensor : part.tensors)
            tensor.named = true;
        move(part.tensors, whole.tensors);
        move(part.plainValues, whole.plainValues);
        move(part.unread, whole.unread);
    }

    /// What `torch.save` wrote.
    void addSaved(const std::string& member, const std::string& prefix) {
        const Bytes bytes = archive.read(member, stop);
        if (startsAsZip(textOf(bytes.view)))
            add(readArchive(ZipReader(bytes), bytes.view.size(), list, stop), prefix);
        else if (!bytes.view.empty())
            whole.unread.push_back({prefix.empty() ? member : prefix, "it is an object that only torch can read"});
    }

    /// From torch 2.9 on, a JSON file says how each tensor lies in a member beside it.
    void addListed(const std::string& member) {
        if (archive.sizeOf(member) > mostDescriptionBytes)
            throw BadFile("it is too large");
        const std::string folder = member.substr(0, member.rfind('/') + 1);
        const nlohmann::json config = nlohmann::json::parse(textOf(archive.read(member, stop).view)).at("config");
        Listing listing;
        for (const auto& [name, entry] : config.items()) {
            const std::string path = folder + entry.at("path_name").get<std::string>();
            if (entry.at("use_pickle")) {
                addSaved(path, name);
                continue;
            }
            listing.tensors.push_back(exportedTensor(path, entry.at("tensor_meta")));
            listing.tensors.back().name = name;
        }
        add(assemble(listing, archive, "", fileBytes, stop), "");
    }

    const ZipReader& archive;
    std::uint64_t fileBytes;
    const Lister& list;
    const std::stop_token& stop;
    TensorFile whole;
};

} // namespace

bool isExportedProgram(const ZipReader& archive) {
    return std::ranges::any_of(archive.names(), [](const std::string& name) {
        return name.ends_with("/archive_format") || name == "serialized_exported_program.json";
    });
}

TensorFile readExportedProgram(const ZipReader& archive, std::uint64_t fileBytes, const Lister& list,
                               const std::stop_token& stop) {
    ExportReader reader{archive, fileBytes, list, stop};
    for (const std::string& member : archive.names()) {
        const auto has = [&](const char* part) { return member.find(part) != std::string::npos; };
        const bool holdsState = has("/data/weights/") || has("/data/constants/");
        readingIn(quotedWord(member), [&] {
            try {
                if (holdsState && member.ends_with("_config.json"))
                    reader.addListed(member);
                else if ((holdsState && member.ends_with(".pt")) || has("serialized_state_dict") ||
                         has("serialized_constants"))
                    reader.addSaved(member, "");
            } catch (const nlohmann::json::exception&) {
                throw BadFile("it is damaged, or from a torch that describes tensors in another way");
            }
        });
    }
    if (reader.whole.tensors.empty() && reader.whole.unread.empty())
        throw UnsupportedArray("it is a .pt2 archive without weights, or with weights that are compiled into its code; "
                               "save the model's `state_dict()` with `torch.save`");
    reader.whole.notes.emplace_back("Its weights and constants were read, and not its graph or its sample inputs.");
    return std::move(reader.whole);
}

} // namespace sleuth::pt

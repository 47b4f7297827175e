#include "core/formats/torch/torch_file.h"

#include "core/formats/claims.h"
#include "core/formats/element_types.h"
#include "core/formats/mapped_file.h"
#include "core/formats/row_major.h"
#include "core/formats/zip_reader.h"

#include <fmt/core.h>

#include <algorithm>

namespace sleuth::pt {
namespace {

constexpr std::string_view pickleName = "data.pkl";

/// Trusts the listing no more than the file.
struct Assembler {
    DenseArray array(const ListedArray& listed) {
        const ElementType* type = findElementType(&ElementType::name, listed.dtype);
        if (!type)
            throw BadFile("its dtype is not known");
        unpacking.add(byteCount(listed.shape, type->bytes));
        const bool isComplex = type->name.starts_with("complex");
        if (listed.negated && !isComplex && type->dtype().kind() != DType::Kind::Float)
            throw BadFile("it is a negated view of integers");
        const StoredArray stored{.dtype = type->dtype(),
                                 .shape = listed.shape,
                                 .strides = listed.strides,
                                 .swappedBytes = bigEndian ? type->bytes / (isComplex ? 2 : 1) : 0,
                                 .negatesReal = listed.negated,
                                 .negatesImaginary = isComplex && listed.negated != listed.conjugated};
        Bytes bytes = storage(listed.storage);
        bytes.view = bytes.view.subspan(std::min(byteCount({listed.offset}, type->bytes), bytes.view.size()));
        return toRowMajor(stored, bytes, stop);
    }

    TensorValue value(const ListedTensor& listed) {
        TensorValue whole{listed.shape, listed.layout};
        for (const ListedArray& each : listed.arrays)
            (each.part.empty() ? whole.values : whole.parts[each.part]) = array(each);
        if (!listed.quantizer.empty()) {
            const auto bytes = std::as_bytes(std::span(listed.quantizer));
            whole.parts["quantizer"] = {DType("float64", 8), {2}, Blob({bytes.begin(), bytes.end()})};
        }
        checkTensor(whole);
        return whole;
    }

    TensorFile file(const Listing& listing) {
        TensorFile result;
        for (const ListedTensor& listed : listing.tensors) {
            throwIfStopped(stop);
            const std::string place = listed.name.empty() ? "its tensor" : quotedWord(listed.name);
            if (listed.problem.empty())
                result.tensors.push_back(
                    {listed.name, readingIn(place, [&] { return value(listed); }), !listed.name.empty()});
            else
                result.unread.push_back({listed.name, listed.problem});
        }
        if (listing.otherValues > 0)
            result.notes.push_back(fmt::format("Only tensors were read, and not {} other value{}, such as {}.",
                                               listing.otherValues, listing.otherValues == 1 ? "" : "s",
                                               quotedWord(listing.firstOtherValue)));
        return result;
    }

    std::function<Bytes(const std::string& key)> storage;
    Unpacking unpacking;
    bool bigEndian;
    const std::stop_token& stop;
};

Listing accepted(Listing listing) {
    if (!listing.refusal.empty())
        throw BadFile(listing.refusal);
    return listing;
}

/// All members are in one folder, which is named after the file that torch was asked to write.
std::string folderOf(const ZipReader& archive) {
    return archive.names().empty() ? "" : archive.names()[0].substr(0, archive.names()[0].find('/') + 1);
}

BadFile pickleTooLarge() {
    return BadFile(fmt::format("its pickle is larger than the limit of {} MiB", mostDescriptionBytes >> 20));
}

} // namespace

bool startsAsPickle(std::string_view start) {
    return start.size() > 1 && start[0] == '\x80' && start[1] >= 2 && start[1] <= 5;
}

bool startsAsLegacyFile(std::string_view start) {
    // It stands after the protocol and, from protocol 4 on, the length of a frame.
    constexpr std::string_view magicNumber = "\x8A\x0A\x6C\xFC\x9C\x46\xF9\x20\x6A\xA8\x50\x19";
    return startsAsPickle(start) && start.substr(0, 11 + magicNumber.size()).find(magicNumber) != std::string::npos;
}

bool isTorchArchive(const ZipReader& archive) {
    return archive.contains(folderOf(archive).append(pickleName));
}

TensorFile readArchive(const ZipReader& archive, std::uint64_t fileBytes, const Lister& list,
                       const std::stop_token& stop) {
    const std::string folder = folderOf(archive);
    const std::string pickle = folder + std::string(pickleName);
    if (archive.sizeOf(pickle) > mostDescriptionBytes)
        throw pickleTooLarge();
    const Listing listing = accepted(list(textOf(archive.read(pickle, stop).view), Form::Zip));

    std::map<std::string, Bytes> storages;
    const auto storage = [&](const std::string& key) {
        if (!storages.contains(key))
            storages[key] = archive.read(folder + "data/" + key, stop);
        return storages[key];
    };
    const std::string order = folder + "byteorder";
    const bool bigEndian = archive.contains(order) && textOf(archive.start(order, 3).view) == "big";
    TensorFile result = Assembler{storage, Unpacking(fileBytes), bigEndian, stop}.file(listing);
    if (archive.contains(folder + "constants/0"))
        result.unread.push_back({"constants", "they belong to TorchScript's code"});
    return result;
}

TensorFile readLegacyFile(const Bytes& file, const Lister& list, const std::stop_token& stop) {
    const std::string_view start = textOf(file.view).substr(0, mostDescriptionBytes);
    const Listing listed = list(start, Form::Legacy);
    if (start.size() < file.view.size() && listed.isCutOff)
        throw pickleTooLarge();
    const Listing listing = accepted(listed);

    std::map<std::string, Bytes> storages;
    std::uint64_t offset = listing.pickleBytes;
    for (const ListedStorage& storage : listing.storages) {
        const auto count = littleEndianAt<std::uint64_t>(file, offset, "a storage");
        const std::uint64_t size = byteCount({count}, storage.elementBytes);
        storages[storage.key] = partOf(file, offset + sizeof count, size, "a storage");
        offset += sizeof count + size;
    }
    TensorFile result =
        Assembler{[&](const std::string& key) { return storages[key]; }, Unpacking(file.view.size()), false, stop}.file(
            listing);
    if (offset < file.view.size())
        result.unread.push_back(
            {"the rest", fmt::format("{} bytes follow what the first `torch.save` wrote", file.view.size() - offset)});
    return result;
}

} // namespace sleuth::pt

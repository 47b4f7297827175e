#include "core/formats/torch/torch_file.h"

#include "core/formats/claims.h"
#include "core/formats/element_types.h"
#include "core/formats/mapped_file.h"
#include "core/formats/plain_value.h"
#include "core/formats/row_major.h"
#include "core/formats/zip_reader.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

namespace sleuth::pt {
namespace {

constexpr std::string_view pickleName = "data.pkl";
constexpr std::string_view magicNumber = "\x8A\x0A\x6C\xFC\x9C\x46\xF9\x20\x6A\xA8\x50\x19";

/// Gives a byte of its own to each of the elements that share one, the lowest bits first.
Bytes spreadElements(const Bytes& packed, unsigned bits) {
    return collectBytes(packed.view.size() * (8 / bits), [&](const ByteSink& sink) {
        constexpr std::size_t pieceBytes = 1 << 18;
        for (auto rest = packed.view; !rest.empty(); rest = rest.subspan(std::min(rest.size(), pieceBytes))) {
            std::vector<std::byte> piece;
            for (const std::byte byte : rest.first(std::min(rest.size(), pieceBytes)))
                for (unsigned shift = 0; shift < 8; shift += bits)
                    piece.push_back((byte >> shift) & static_cast<std::byte>((1U << bits) - 1));
            sink(piece);
        }
    });
}

/// Trusts the listing no more than the file.
struct Assembler {
    DenseArray array(const ListedArray& listed) {
        if (listed.dtype == "text")
            return arrayOfTexts({}, std::array{listed.inlineBytes});
        const ElementType* type = findElementType(&ElementType::name, listed.dtype);
        if (!type)
            throw BadFile("its dtype is not known");
        unpacking.add(byteCount(listed.shape, type->bytes));
        const bool isComplex = type->name.find("complex") != std::string_view::npos;
        if (listed.negated && !isComplex && type->dtype().kind() != DType::Kind::Float)
            throw BadFile("it is a negated view of integers");
        const StoredArray stored{.dtype = type->dtype(),
                                 .shape = listed.shape,
                                 .strides = listed.strides,
                                 .swappedBytes =
                                     bigEndian && !listed.storage.empty() ? type->bytes / (isComplex ? 2 : 1) : 0,
                                 .negatesReal = listed.negated,
                                 .negatesImaginary = isComplex && listed.negated != listed.conjugated};
        const auto own = std::as_bytes(std::span(listed.inlineBytes));
        Bytes bytes =
            listed.storage.empty() ? Blob(std::vector(own.begin(), own.end())).read() : storage(listed.storage);
        if (type->name == "quint4x2" || type->name == "quint2x4")
            bytes = spreadElements(bytes, type->name == "quint4x2" ? 4 : 2);
        bytes.view = bytes.view.subspan(std::min(byteCount({listed.offset}, type->bytes), bytes.view.size()));
        return toRowMajor(stored, bytes, stop);
    }

    TensorValue value(const ListedTensor& listed) {
        TensorValue whole{listed.shape, listed.layout};
        for (const ListedArray& each : listed.arrays)
            (each.part.empty() ? whole.values : whole.parts[each.part]) = array(each);
        checkTensor(whole);
        return whole;
    }

    TensorFile file(const Listing& listing) {
        TensorFile result{.holdsPlainValues = true};
        // A tensor with nothing around it may still have others as attributes.
        const bool isLone = std::ranges::count(listing.tensors, false, &ListedTensor::isPlain) <= 1;
        for (const ListedTensor& listed : listing.tensors) {
            throwIfStopped(stop);
            const std::string name = listed.name.empty() && !isLone ? "tensor" : listed.name;
            if (!listed.problem.empty()) {
                result.unread.push_back({name, listed.problem});
                continue;
            }
            (listed.isPlain && !name.empty() ? result.plainValues : result.tensors)
                .push_back(
                    {.name = name,
                     .value = readingIn(name.empty() ? "its tensor" : quotedWord(name), [&] { return value(listed); }),
                     .named = !name.empty(),
                     .incidental = listed.incidental});
        }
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
    // The number stands after the protocol and, from protocol 4 on, the length of a frame.
    return startsAsPickle(start) && start.substr(0, 11 + magicNumber.size()).find(magicNumber) != std::string::npos;
}

bool holdsPickledStorage(std::string_view file) {
    return startsAsPickle(file) && file.find(magicNumber) != std::string::npos;
}

bool isTorchArchive(const ZipReader& archive) {
    return archive.contains(folderOf(archive).append(pickleName));
}

TensorFile assemble(const Listing& listing, const ZipReader& archive, const std::string& prefix,
                    std::uint64_t fileBytes, const std::stop_token& stop) {
    std::map<std::string, Bytes> storages;
    const auto storage = [&](const std::string& key) {
        if (!storages.contains(key))
            storages[key] = archive.read(prefix + key, stop);
        return storages[key];
    };
    const std::string order = folderOf(archive) + "byteorder";
    const bool bigEndian = archive.contains(order) && textOf(archive.start(order, 3).view) == "big";
    return Assembler{storage, Unpacking(fileBytes), bigEndian, stop}.file(listing);
}

TensorFile readArchive(const ZipReader& archive, std::uint64_t fileBytes, const Lister& list,
                       const std::stop_token& stop) {
    const std::string folder = folderOf(archive);
    const std::string pickle = folder + std::string(pickleName);
    if (archive.sizeOf(pickle) > mostDescriptionBytes)
        throw pickleTooLarge();
    const Listing listing = accepted(list(textOf(archive.read(pickle, stop).view), Form::Zip));
    TensorFile result = assemble(listing, archive, folder + "data/", fileBytes, stop);
    if (archive.contains(folder + "constants.pkl"))
        result.notes.emplace_back("Its parameters and attributes were read, and not its TorchScript code.");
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

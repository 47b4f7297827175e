#include "core/formats/numpy_file.h"

#include "core/formats/mapped_file.h"
#include "core/formats/npy.h"
#include "core/formats/zip_reader.h"

#include <fmt/core.h>

namespace sleuth {
namespace {

/// x86 keeps a long double in 10 of its 16 bytes, and other processors use all. The file does not say which wrote it,
/// but x86 spells out the leading 1 of each number, so it shows in ordinary values.
bool holdsX86LongDoubles(const Bytes& bytes) {
    constexpr int bias = 16383;
    constexpr int widestOrdinaryExponent = 300;
    bool sawOrdinary = false;
    for (std::size_t offset = 0; offset < bytes.view.size(); offset += 16) {
        const int exponent = littleEndianAt<std::uint16_t>(bytes, offset + 8, "a number") & 0x7FFF;
        if ((exponent != 0) != (littleEndianAt<std::int64_t>(bytes, offset, "a number") < 0))
            return false;
        sawOrdinary |= std::abs(exponent - bias) < widestOrdinaryExponent;
    }
    return sawOrdinary;
}

TensorValue tensorWithoutGarbage(DenseArray array) {
    if ((array.dtype.name() == "float128" || array.dtype.name() == "complex256") &&
        holdsX86LongDoubles(array.bytes.read())) {
        const Bytes padded = array.bytes.read();
        std::vector<std::byte> bytes(padded.view.size());
        for (std::size_t offset = 0; offset < bytes.size(); offset += 16)
            std::memcpy(&bytes[offset], &padded.view[offset], 10);
        array.bytes = Blob(std::move(bytes));
    }
    return denseTensor(std::move(array));
}

} // namespace

TensorFile readNpyFile(Bytes file, const std::stop_token& stop) {
    TensorFile result;
    do {
        const std::string name = fmt::format("array {}", result.tensors.size() + 1);
        result.tensors.push_back({name, tensorWithoutGarbage(takeNpy(file, stop)), false});
    } while (textOf(file.view).starts_with(npyMagic));
    if (!file.view.empty())
        throw BadFile(fmt::format("it holds {} bytes more than its header claims", file.view.size()));
    if (result.tensors.size() == 1)
        result.tensors[0].name.clear();
    return result;
}

TensorFile readNpzFile(const ZipReader& archive, const std::stop_token& stop) {
    constexpr std::string_view suffix = ".npy";
    TensorFile result;
    std::vector<std::string> others;
    for (const std::string& member : archive.names()) {
        throwIfStopped(stop);
        // macOS adds such a twin of each file, with its attributes.
        if (!member.ends_with(suffix) || member.starts_with("__MACOSX/")) {
            others.push_back(member);
            continue;
        }
        const std::string name = member.substr(0, member.size() - suffix.size());
        readingIn(quotedWord(member), [&] {
            try {
                result.tensors.push_back({name, tensorWithoutGarbage(readNpyMember(archive, member, stop))});
            } catch (const UnsupportedArray& reason) {
                result.unread.push_back({name, reason.what()});
            }
        });
    }
    if (!others.empty())
        result.notes.push_back(passedOverNote(others));
    return result;
}

std::string passedOverNote(const std::vector<std::string>& names) {
    if (names.size() == 1)
        return quotedWord(names[0]) + " is no tensor file, and was passed over.";
    return fmt::format("{} files, such as {}, are no tensor files, and were passed over.", names.size(),
                       quotedWord(names[0]));
}

} // namespace sleuth

#include "core/formats/npy.h"

#include "core/formats/bad_file.h"
#include "core/formats/claims.h"
#include "core/formats/element_types.h"
#include "core/formats/mapped_file.h"
#include "core/formats/python_literal.h"
#include "core/formats/zip_reader.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <utility>

namespace sleuth {
namespace {

constexpr std::uint64_t longestNpyHeader = 1 << 20;
constexpr std::uint64_t longestNpyPreamble = 12;
constexpr std::uint64_t widestElement = 1 << 30;
constexpr std::size_t mostNumPyAxes = 32;

struct NpyHeader {
    StoredArray stored;
    std::uint64_t dataOffset = 0;
    std::uint64_t dataBytes = 0;
    /// It points into the header.
    PythonLiteral description;
};

Shape shapeFrom(const PythonLiteral& sizes) {
    const auto isCount = [](const PythonLiteral& size) { return size.kind == PythonLiteral::Kind::Count; };
    if (sizes.kind != PythonLiteral::Kind::Sequence || !std::ranges::all_of(sizes.items, isCount))
        throw BadFile("the shape in its header is no tuple of sizes");
    Shape shape;
    for (const PythonLiteral& size : sizes.items)
        shape.push_back(size.count);
    return shape;
}

/// Such as "<f4", "|S3" or ">M8[ns]". Types that are no numbers get the names that NumPy gives them.
StoredArray plainType(std::string_view code) {
    const std::string unknown = "its dtype " + quotedWord(code) + " is not known";
    const bool bigEndian = code.starts_with('>');
    if (code.find_first_of("<>|=") == 0)
        code.remove_prefix(1);
    if (code.starts_with('O'))
        throw UnsupportedArray("it is an object array, which is a pickle and could run code; save numbers instead");
    std::uint64_t size = 0;
    if (code.empty())
        throw BadFile(unknown);
    const char kind = code[0];
    const char* const end = code.data() + code.size();
    const std::string_view unit(std::from_chars(code.data() + 1, end, size).ptr, end);
    const bool isTime = (kind == 'M' || kind == 'm') && size == 8;
    if (size == 0 || size > widestElement || (!unit.empty() && !isTime))
        throw UnsupportedArray(unknown);

    const auto typed = [&](const std::string& name, std::uint64_t bytes, std::uint64_t group) {
        return StoredArray{.dtype = DType(name, bytes), .swappedBytes = bigEndian ? group : 0};
    };
    if (const ElementType* type = findElementType(kind, size))
        return typed(std::string(type->name), size, kind == 'c' ? size / 2 : size);
    if (isTime)
        return typed(fmt::format("{}64{}", kind == 'M' ? "datetime" : "timedelta", unit), size, size);
    if (kind == 'U')
        return typed(fmt::format("str{}", size * 32), size * 4, 4);
    if (kind == 'S' || kind == 'V')
        return typed(fmt::format("{}{}", kind == 'S' ? "bytes" : "void", size * 8), size, 0);
    throw UnsupportedArray(unknown);
}

/// A record is opaque: all of its fields are one element.
StoredArray typeFrom(const PythonLiteral& description) {
    if (description.kind == PythonLiteral::Kind::Text)
        return plainType(description.text);
    std::uint64_t bytes = 0;
    for (const PythonLiteral& field : description.items) {
        if (field.items.size() < 2)
            throw BadFile("a field in its header has no dtype");
        const StoredArray type = typeFrom(field.items[1]);
        if (type.swappedBytes > 1)
            throw UnsupportedArray("it is an array of records with big-endian fields; save each field by itself");
        bytes += byteCount(field.items.size() > 2 ? shapeFrom(field.items[2]) : Shape(), type.dtype.bytes());
        if (bytes > widestElement)
            throw BadFile("its records are impossibly large");
    }
    return plainType(fmt::format("V{}", bytes));
}

/// For each byte of a record, whether a field has it. NumPy describes padding as raw bytes without a name. Requires
/// that `typeFrom` took the description.
std::vector<bool> bytesInFields(const PythonLiteral& record) {
    std::vector<bool> inField;
    for (const PythonLiteral& field : record.items) {
        const PythonLiteral& type = field.items[1];
        const bool isPadding =
            field.items[0].text.empty() && field.items[0].items.empty() && type.text.starts_with("|V");
        const std::vector<bool> own = type.kind == PythonLiteral::Kind::Text
                                          ? std::vector<bool>(plainType(type.text).dtype.bytes(), !isPadding)
                                          : bytesInFields(type);
        for (auto left = field.items.size() > 2 ? elementCount(shapeFrom(field.items[2])) : 1; left > 0; --left)
            inField.insert(inField.end(), own.begin(), own.end());
    }
    return inField;
}

DenseArray withoutPadding(const DenseArray& records, const std::vector<bool>& inField, const std::stop_token& stop) {
    const auto width = static_cast<std::uint64_t>(std::ranges::count(inField, true));
    if (width == inField.size() || width == 0)
        return records;
    constexpr std::size_t pieceBytes = 1 << 20;
    const Bytes padded = records.bytes.read();
    const Bytes packed = collectBytes(elementCount(records.shape) * width, [&](const ByteSink& sink) {
        std::vector<std::byte> piece;
        for (std::size_t offset = 0; offset < padded.view.size(); ++offset) {
            if (inField[offset % inField.size()])
                piece.push_back(padded.view[offset]);
            if (piece.size() == pieceBytes || offset + 1 == padded.view.size()) {
                throwIfStopped(stop);
                sink(std::exchange(piece, {}));
            }
        }
    });
    return {plainType(fmt::format("V{}", width)).dtype, records.shape, Blob(packed)};
}

NpyHeader parseHeader(const Bytes& start) {
    constexpr std::string_view what = "the header";
    if (textOf(partOf(start, 0, npyMagic.size(), what).view) != npyMagic)
        throw BadFile("it is no .npy array");
    const auto version = littleEndianAt<std::uint8_t>(start, npyMagic.size(), what);
    if (version < 1 || version > 3)
        throw BadFile(fmt::format("it is of .npy version {}, and only 1 to 3 are known", version));
    const std::uint64_t length =
        version == 1 ? littleEndianAt<std::uint16_t>(start, 8, what) : littleEndianAt<std::uint32_t>(start, 8, what);
    if (length > longestNpyHeader)
        throw BadFile(fmt::format("its header claims {} bytes, and the limit is 1 MiB", length));
    const std::uint64_t offset = version == 1 ? 10 : longestNpyPreamble;
    const PythonLiteral fields = parsePythonLiteral(textOf(partOf(start, offset, length, what).view));

    NpyHeader header{typeFrom(fields.at("descr")), offset + length};
    header.description = fields.at("descr");
    StoredArray& stored = header.stored;
    stored.shape = shapeFrom(fields.at("shape"));
    header.dataBytes = byteCount(stored.shape, stored.dtype.bytes());
    const PythonLiteral& order = fields.at("fortran_order");
    if (order.kind != PythonLiteral::Kind::Word)
        throw BadFile("`fortran_order` in its header is neither True nor False");
    if (order.text == "True") {
        std::uint64_t stride = 1;
        for (const std::uint64_t size : stored.shape)
            stored.strides.push_back(std::exchange(stride, stride * size));
    }
    return header;
}

} // namespace

DenseArray takeNpy(Bytes& rest, const std::stop_token& stop) {
    const NpyHeader header = parseHeader(rest);
    const Bytes data = partOf(rest, header.dataOffset, header.dataBytes,
                              header.stored.dtype.name() + " " + shapeText(header.stored.shape));
    rest.view = rest.view.subspan(header.dataOffset + header.dataBytes);
    const DenseArray array = toRowMajor(header.stored, data, stop);
    return header.description.items.empty() ? array : withoutPadding(array, bytesInFields(header.description), stop);
}

DenseArray readNpyMember(const ZipReader& archive, const std::string& name, const std::stop_token& stop) {
    const std::uint64_t size = archive.sizeOf(name);
    const auto checkSize = [&](const Bytes& start) {
        const NpyHeader header = parseHeader(start);
        if (header.dataOffset + header.dataBytes != size)
            throw BadFile(
                fmt::format("its header claims {} bytes, and it holds {}", header.dataOffset + header.dataBytes, size));
    };
    if (size > longestNpyPreamble + longestNpyHeader)
        checkSize(archive.start(name, longestNpyPreamble + longestNpyHeader));
    Bytes bytes = archive.read(name, stop);
    checkSize(bytes);
    return takeNpy(bytes, stop);
}

std::string npyHeader(const DType& dtype, const Shape& shape) {
    const ElementType* type = findElementType(&ElementType::name, dtype.name());
    const char kind = type && type->bytes == dtype.bytes() ? type->npyKind : 'V';
    const Shape declared = shape.size() > mostNumPyAxes ? Shape{elementCount(shape)} : shape;
    std::string fields = fmt::format("{{'descr': '{}{}{}', 'fortran_order': False, 'shape': ({}{})}}",
                                     kind == 'V' || dtype.bytes() == 1 ? '|' : '<', kind, dtype.bytes(),
                                     fmt::join(declared, ", "), declared.size() == 1 ? "," : "");
    constexpr std::size_t preamble = 10;
    constexpr std::size_t alignment = 64;
    fields.append(alignment - 1 - (preamble + fields.size()) % alignment, ' ').append("\n");
    return std::string(npyMagic)
        .append({'\1', '\0', static_cast<char>(fields.size() & 0xFF), static_cast<char>(fields.size() >> 8)})
        .append(fields);
}

} // namespace sleuth

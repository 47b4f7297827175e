#include "core/formats/printed/exact.h"

#include "core/formats/printed/encode.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace sleuth {
namespace {

std::string componentText(const DType& dtype, std::span<const std::byte> bytes) {
    const std::uint64_t bits = printed::bitsOf(bytes);
    if (dtype.kind() == DType::Kind::Bool && bits > 1)
        return fmt::format("True(0x{:02x})", bits);
    std::string text = dtype.format(bytes);
    if (text == "nan" && printed::nearestBits(dtype, {NAN}) != bits)
        return fmt::format("nan(0x{:x})", bits);
    return text;
}

std::string elementText(const DType& dtype, std::span<const std::byte> bytes) {
    if (dtype.kind() == DType::Kind::Opaque)
        return fmt::format("bytes(0x{})", dtype.format(bytes).substr(std::string_view("bytes ").size()));
    if (dtype.kind() != DType::Kind::Complex)
        return componentText(dtype, bytes);
    const DType half = printed::componentOf(dtype);
    const std::string imaginary = componentText(half, bytes.last(half.bytes()));
    return componentText(half, bytes.first(half.bytes())) + (imaginary[0] == '-' ? "" : "+") + imaginary + "j";
}

std::string tupleText(const Shape& shape) {
    return fmt::format("({}{})", fmt::join(shape, ", "), shape.size() == 1 ? "," : "");
}

class Writer {
public:
    explicit Writer(std::size_t lineWidth) : lineWidth_(lineWidth) {}

    std::string write(const TensorValue& value) {
        if (!value.isSparse() && value.parts.empty()) {
            writeArray(value.values);
            return std::move(text_);
        }
        text_ += "exact(";
        const std::size_t indent = column();
        const auto writePart = [&](const std::string& name, const DenseArray& array) {
            text_ += name + "=";
            writeArray(array);
            text_ += ",";
            newLine(indent);
        };
        writePart("values", value.values);
        for (const auto& [name, array] : value.parts)
            writePart(name, array);
        return text_ + fmt::format("shape={}, layout={})", tupleText(value.shape), value.layout);
    }

private:
    [[nodiscard]] std::size_t column() const { return text_.size() - lineBegin_; }

    void newLine(std::size_t indent) {
        text_ += '\n';
        lineBegin_ = text_.size();
        text_.append(indent, ' ');
    }

    void writeAfterComma(const std::string& word, std::size_t indent) {
        text_ += ',';
        if (column() + word.size() + 2 > lineWidth_)
            newLine(indent);
        else
            text_ += ' ';
        text_ += word;
    }

    void writeArray(const DenseArray& array) {
        const Bytes bytes = array.bytes.read();
        const std::size_t width = array.dtype.bytes();
        std::vector<std::string> elements;
        std::size_t widest = 0;
        for (std::size_t at = 0; at + width <= bytes.view.size(); at += width)
            widest =
                std::max(widest, elements.emplace_back(elementText(array.dtype, bytes.view.subspan(at, width))).size());
        for (std::string& element : elements)
            element.insert(0, widest - element.size(), ' ');

        text_ += "exact(";
        const std::size_t indent = column();
        if (elements.empty())
            text_ += "[]";
        else
            writeAxis(array.shape, elements);
        const bool opaque = array.dtype.kind() == DType::Kind::Opaque;
        writeAfterComma(opaque ? fmt::format("dtype='{}', width={}", array.dtype.name(), width)
                               : "dtype=" + array.dtype.name(),
                        indent);
        writeAfterComma("shape=" + tupleText(array.shape), indent);
        text_ += ')';
    }

    void writeAxis(std::span<const std::uint64_t> shape, std::span<const std::string> elements) {
        if (shape.empty()) {
            text_ += elements.front();
            return;
        }
        text_ += '[';
        const std::size_t indent = column();
        const std::size_t stride = elements.size() / shape[0];
        for (std::size_t entry = 0; entry < shape[0]; ++entry) {
            if (entry > 0 && shape.size() == 1) {
                writeAfterComma(elements[entry], indent);
                continue;
            }
            if (entry > 0) {
                text_ += shape.size() > 2 ? ",\n" : ",";
                newLine(indent);
            }
            writeAxis(shape.subspan(1), elements.subspan(entry * stride, stride));
        }
        text_ += ']';
    }

    std::size_t lineWidth_;
    std::string text_;
    std::size_t lineBegin_ = 0;
};

} // namespace

std::string exactPrint(const TensorValue& value, std::size_t lineWidth) {
    return Writer(lineWidth).write(value);
}

} // namespace sleuth

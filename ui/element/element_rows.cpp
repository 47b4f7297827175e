#include "ui/element/element_rows.h"

#include "core/present/heatmap/bits.h"
#include "ui/support/plain_text.h"

#include <algorithm>

namespace sleuth {

ElementValue readElement(const Run& run, const Capture& capture, std::uint64_t element) {
    const Capture* taken = run.find(capture.name);
    if (!taken || taken->value.shape != capture.value.shape)
        return {.value = taken ? "shape " + fromUtf8(shapeText(taken->value.shape)) : "not captured"};
    const ElementReader reader(taken->value);
    const auto bytes = reader.bytesAt(element);
    return {taken->value.dtype(), {bytes.begin(), bytes.end()}, fromUtf8(reader.textAt(element))};
}

QString describeBytes(const Run& run, const Capture& capture, std::uint64_t element) {
    const ElementValue read = readElement(run, capture, element);
    if (read.bytes.empty())
        return {};
    QString words = "In hex: " + fromUtf8(hexText(read.dtype, read.bytes));
    const TensorValue& value = run.find(capture.name)->value;
    if (value.isSparse())
        return words;
    const OtherReadings readings = otherReadings(value.values, element);
    words += "\nIts 8-byte word as text: “" + fromUtf8(readings.text) + "”";
    if (readings.pointer)
        words += "; as a pointer: 0x" + QString::number(*readings.pointer, 16);
    return words + (readings.looksLikeAddress ? ", which looks like an address" : "");
}

std::vector<ElementRow> readElementRows(std::span<const RunPtr> runs, const Capture& capture, std::uint64_t element,
                                        const ElementValue& reference, const std::stop_token& stop) {
    std::vector<ElementRow> rows;
    for (const RunPtr& run : runs) {
        if (stop.stop_requested())
            break;
        const ElementValue read = readElement(*run, capture, element);
        const bool differs = read != reference;
        const auto same = std::ranges::find_if(
            rows, [&](const ElementRow& row) { return row.value == read.value && row.differs == differs; });
        (same == rows.end() ? rows.emplace_back(ElementRow{read.value, differs}) : *same).runs.push_back(run);
    }
    return rows;
}

} // namespace sleuth

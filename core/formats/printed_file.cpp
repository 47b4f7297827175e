#include "core/formats/printed_file.h"

#include "core/formats/mapped_file.h"
#include "core/formats/printed/read.h"
#include "core/formats/row_major.h"

#include <fmt/core.h>
#include <sys/mman.h>

#include <algorithm>

namespace sleuth {
namespace {

constexpr std::uint64_t mostRebuiltBytes = 1 << 30;

SavedPrint withPrecision(PrintedTensor tensor, std::string_view text) {
    SavedPrint print{std::move(tensor)};
    for (const PrintedNumber& number : print.tensor.values.numbers) {
        const std::string_view written = number.span.of(text);
        if (number.kind != PrintedNumber::Kind::Float && number.kind != PrintedNumber::Kind::Complex)
            continue;
        print.scientific |= written.find_first_of("eE") != std::string_view::npos;
        for (std::size_t point = written.find('.'); point < written.size(); point = written.find('.', point + 1)) {
            const std::size_t end = std::min(written.find_first_not_of("0123456789", point + 1), written.size());
            print.decimals = std::max(print.decimals, static_cast<int>(end - point - 1));
        }
    }
    return print;
}

} // namespace

std::optional<NamedTensor> withShape(const std::shared_ptr<const SavedPrint>& print, const Shape& shape) {
    const PrintedTensor& tensor = print->tensor;
    const std::size_t width = tensor.value.dtype().bytes();
    if (tensor.value.isSparse() || tensor.values.numbers.empty() || !tensor.values.fits(shape) ||
        tensor.wholeShape.value_or(shape) != shape || elementCount(shape) > mostRebuiltBytes / width)
        return std::nullopt;
    // Pages that are never written take no memory.
    const std::size_t size = elementCount(shape) * width;
    void* zeros = ::mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (zeros == MAP_FAILED)
        return std::nullopt;
    const Bytes whole{{static_cast<const std::byte*>(zeros), size},
                      std::shared_ptr<void>(zeros, [size](void* start) { ::munmap(start, size); })};
    const Bytes shownBytes = tensor.value.values.bytes.read();
    ElementSet shown;
    for (std::uint64_t number = 0; number < tensor.values.numbers.size(); ++number) {
        const std::uint64_t index = tensor.values.indexIn(shape, number);
        std::memcpy(static_cast<std::byte*>(zeros) + index * width, &shownBytes.view[number * width], width);
        shown.append(index);
    }
    return NamedTensor{.value = denseTensor({tensor.value.dtype(), shape, Blob(whole)}),
                       .printed = true,
                       .hidden = ElementSet{{0, elementCount(shape)}} - shown,
                       .print = print};
}

TensorFile readPrintedFile(std::string_view text) {
    std::vector<PrintedTensor> tensors = readPrints(text);
    const std::string cleanText = cleanPastedText(text);
    TensorFile result;
    std::map<std::string, int> uses;
    // A few lines can claim any number of vast shapes.
    std::uint64_t rebuiltBytes = 0;
    for (PrintedTensor& each : tensors) {
        const auto print = std::make_shared<const SavedPrint>(withPrecision(std::move(each), cleanText));
        const PrintedTensor& tensor = print->tensor;
        const int use = ++uses[tensor.label];
        const std::string name = tensor.label.empty() ? fmt::format("array {}", use)
                                 : use == 1           ? tensor.label
                                                      : fmt::format("{}#{}", tensor.label, use);
        std::optional<NamedTensor> whole;
        if (tensor.elided())
            whole = tensor.wholeShape && rebuiltBytes < mostRebuiltBytes ? withShape(print, *tensor.wholeShape)
                                                                         : std::nullopt;
        else if (tensor.form == PrintForm::Exact)
            whole = NamedTensor{.value = tensor.value};
        else
            whole = NamedTensor{.value = tensor.value, .printed = true, .print = print};
        if (!whole) {
            result.unread.push_back(
                {name, fmt::format("its print at line {} hides elements behind an ellipsis", tensor.line), print});
            continue;
        }
        rebuiltBytes += whole->value.values.bytes.size();
        whole->name = name;
        whole->named = !tensor.label.empty();
        result.tensors.push_back(std::move(*whole));
    }
    return result;
}

} // namespace sleuth

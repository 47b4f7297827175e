#include "core/prints/printer.h"

#include <fmt/core.h>

#include <algorithm>

namespace sleuth {
namespace {

constexpr std::array<std::pair<std::string_view, std::string_view>, allPrinters.size()> printerNames{{
    {"eager", "PyTorch eager"},
    {"torchscript", "TorchScript"},
    {"cpp", "libtorch C++"},
    {"numpy", "NumPy"},
    {"numpy-repr", "NumPy repr"},
    {"exact", "Exact"},
}};

/// The defaults of torch and NumPy alike.
constexpr std::uint64_t usualThreshold = 1000;
constexpr int usualEdgeItems = 3;

std::uint64_t numbersShown(Shape shape, Printer printer, const PrintOptions& options) {
    const bool elides = printer == Printer::Eager || printer == Printer::NumPy || printer == Printer::NumPyRepr;
    if (elides && elementCount(shape) > options.threshold.value_or(usualThreshold))
        for (std::uint64_t& size : shape)
            size = std::min(size, 2 * static_cast<std::uint64_t>(options.edgeItems.value_or(usualEdgeItems)));
    return elementCount(shape);
}

} // namespace

std::string_view keyOf(Printer printer) {
    return printerNames.at(static_cast<std::size_t>(printer)).first;
}

std::string_view titleOf(Printer printer) {
    return printerNames.at(static_cast<std::size_t>(printer)).second;
}

std::optional<Printer> printerNamed(std::string_view name) {
    for (const Printer printer : allPrinters)
        if (name == keyOf(printer) || name == titleOf(printer))
            return printer;
    return std::nullopt;
}

std::string headingOf(const KeptPrint& print) {
    return print.version.empty() ? print.printer : print.printer + " " + print.version;
}

std::string limitPassed(const TensorValue& value, Printer printer, const PrintOptions& options,
                        const PrintLimits& limits) {
    std::uint64_t numbers = numbersShown(value.values.shape, printer, options);
    std::uint64_t bytes = value.values.bytes.size();
    for (const auto& [name, part] : value.parts) {
        numbers += numbersShown(part.shape, printer, options);
        bytes += part.bytes.size();
    }
    if (numbers > limits.numbers)
        return fmt::format("not printed: it would show {} numbers, and the limit is {}", numbers, limits.numbers);
    if (bytes > limits.bytes)
        return fmt::format("not printed: the tensor is larger than the limit of {} MiB", limits.bytes >> 20);
    return "";
}

} // namespace sleuth

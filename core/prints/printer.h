#pragma once

#include "core/model/case.h"

#include <array>

namespace sleuth {

enum class Printer { Eager, TorchScript, Cpp, NumPy, NumPyRepr, Exact };

inline constexpr std::array allPrinters{Printer::Eager, Printer::TorchScript, Printer::Cpp,
                                        Printer::NumPy, Printer::NumPyRepr,   Printer::Exact};

/// "eager", for options and JSON.
[[nodiscard]] std::string_view keyOf(Printer printer);
/// "PyTorch eager", as in `KeptPrint::printer`.
[[nodiscard]] std::string_view titleOf(Printer printer);
/// By its key or its title.
[[nodiscard]] std::optional<Printer> printerNamed(std::string_view name);

/// "PyTorch eager 2.6.0".
[[nodiscard]] std::string headingOf(const KeptPrint& print);

/// What is not set is each library's default. TorchScript has none of these, and libtorch only the line width.
struct PrintOptions {
    std::optional<int> precision;
    std::optional<std::uint64_t> threshold;
    std::optional<int> edgeItems;
    std::optional<int> lineWidth;
    /// NumPy can only be told to avoid it.
    std::optional<bool> scientific;

    bool operator==(const PrintOptions&) const = default;
};

struct PrintLimits {
    /// Of one print.
    std::uint64_t numbers = 100'000;
    /// Of one tensor, which has to be copied to the printers.
    std::uint64_t bytes = std::uint64_t{2} << 30;
};

/// Why this print would pass a limit; or nothing.
[[nodiscard]] std::string limitPassed(const TensorValue& value, Printer printer, const PrintOptions& options,
                                      const PrintLimits& limits);

} // namespace sleuth

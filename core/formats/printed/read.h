#pragma once

#include "core/formats/printed/printed_tensor.h"

#include <stdexcept>
#include <string_view>

namespace sleuth {

inline constexpr std::size_t mostPrintedBytes = std::size_t{256} << 20;
inline constexpr std::size_t mostPrintedNumbers = 2'000'000;
inline constexpr std::size_t mostPrintedTensors = 200'000;

/// `what()` is "line 12: " and the cause.
struct UnreadablePrint : std::runtime_error {
    UnreadablePrint(int line, const std::string& cause);

    int line;
};

/// Undoes what editors, terminals and browsers do to text: byte order marks, UTF-16, CR, colour codes, and typographic
/// spaces, minus signs and ellipses. Lines keep their numbers, and clean text stays as it is.
[[nodiscard]] std::string cleanPastedText(std::string_view pasted);

/// Every tensor print in the text, in order; all else is passed over. Spans refer to `cleanPastedText(pasted)`.
/// Throws UnreadablePrint for what begins like a print and cannot be read, and past the limits above.
[[nodiscard]] std::vector<PrintedTensor> readPrints(std::string_view pasted);

/// For a printer's whole output, which may be a lone number. Throws UnreadablePrint unless it holds one print.
[[nodiscard]] PrintedTensor readOnePrint(std::string_view text);

} // namespace sleuth

#pragma once

#include "core/formats/printed/printed_tensor.h"
#include "core/tensor/element_set.h"

#include <array>

namespace sleuth {

/// What a print does to one element, from harmless to worst.
enum class Loss {
    Exact,   ///< The number, read as the tensor's dtype, gives the same bits; or it is NaN for NaN.
    Rounded, ///< Any smaller change than those below.
    Hidden,
    IntegerDigits, ///< Off by one or more, at a size where the dtype tells all integers apart.
    ShownAsZero,
    ImaginaryDropped,
    Wrong, ///< Further off than rounding to its last digit explains.
};

inline constexpr std::array allLosses{Loss::Exact,       Loss::Rounded,          Loss::Hidden, Loss::IntegerDigits,
                                      Loss::ShownAsZero, Loss::ImaginaryDropped, Loss::Wrong};

/// "integer-digits-lost", for JSON.
[[nodiscard]] std::string_view keyOf(Loss loss);
/// "integer digits lost".
[[nodiscard]] std::string_view describe(Loss loss);
/// One ASCII character, so that colour is never needed.
[[nodiscard]] char glyphOf(Loss loss);

/// One number in a print.
struct LossMark {
    TextSpan span;
    Loss loss = Loss::Exact;
    /// Its place among the stored values.
    std::uint64_t stored = 0;
    /// Its row-major index in the tensor. A malformed sparse tensor's values have none.
    std::optional<std::uint64_t> element;
};

struct LossGroup {
    std::uint64_t count = 0;
    ElementSet elements;
    /// "[0, 1] 10000000001 as 1.0000e+10". Empty for exact and hidden elements.
    std::string example;
};

struct PrintLosses {
    /// Why the print could not be compared with the tensor. All else is then empty.
    std::string unreadable;
    /// In the order of the stored values.
    std::vector<LossMark> marks;
    /// Only those that occur.
    std::map<Loss, LossGroup> groups;
    /// Of a sparse tensor's indices: how many are hidden or changed.
    std::uint64_t indicesLost = 0;

    [[nodiscard]] std::uint64_t count(Loss loss) const;
    [[nodiscard]] Loss worst() const { return groups.empty() ? Loss::Exact : groups.rbegin()->first; }
    /// "integer digits lost: 1, exact: 2", worst first; or why it is not known.
    [[nodiscard]] std::string summary() const;
};

/// Reads a printer's output back, and compares it with what was printed. Spans refer to `text`.
[[nodiscard]] PrintLosses lossesOf(std::string_view text, const TensorValue& truth);

/// For a print that was read from `text` already.
[[nodiscard]] PrintLosses lossesOf(const PrintedTensor& print, std::string_view text, const TensorValue& truth);

} // namespace sleuth

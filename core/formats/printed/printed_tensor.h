#pragma once

#include "core/tensor/tensor_value.h"

#include <vector>

namespace sleuth {

/// Byte offsets, half-open.
struct TextSpan {
    std::size_t begin = 0;
    std::size_t end = 0;

    [[nodiscard]] std::string_view of(std::string_view text) const { return text.substr(begin, end - begin); }
    bool operator==(const TextSpan&) const = default;
};

/// A real number as it is written.
struct Decimal {
    /// Wide enough for every 64-bit integer.
    long double value = 0;
    /// The exact form adds them where the value does not tell: `nan(0x7fc00001)`.
    std::uint64_t bits = 0;
    /// The last digit counts this power of ten.
    int lastPlace = 0;
    bool hasBits = false;
};

struct PrintedNumber {
    /// In rising generality. Bytes are those of an opaque element, in the exact form.
    enum class Kind { Bool, Integer, Float, Complex, Bytes };

    Decimal real;
    Decimal imaginary;
    TextSpan span;
    Kind kind = Kind::Integer;
};

/// The numbers of one array, as far as they are shown.
struct PrintedArray {
    /// Row-major in `shown`.
    std::vector<PrintedNumber> numbers;
    Shape shown;
    /// For each axis that has an ellipsis, how many entries stand before it.
    std::map<std::size_t, std::uint64_t> gaps;

    [[nodiscard]] bool elided() const { return !gaps.empty(); }
    /// Whether an array of this shape could have been printed so.
    [[nodiscard]] bool fits(const Shape& whole) const;
    /// The row-major index in `whole` of one of `numbers`. Requires `fits(whole)`.
    [[nodiscard]] std::uint64_t indexIn(const Shape& whole, std::uint64_t number) const;
};

enum class PrintForm {
    Torch,     ///< tensor([1., 2.])
    Libtorch,  ///< Rows above `[ CPUFloatType{2} ]`; or `tensor(...)` above it, as TorchScript once printed.
    NumPy,     ///< [1. 2.]
    NumPyRepr, ///< array([1., 2.])
    MxNet,     ///< [1. 2.] above <NDArray 2 @cpu(0)>
    Exact,     ///< exact([1, 2], dtype=float32, shape=(2,))
};

struct PrintedTensor {
    /// What stands before it, on its line or as a heading: "loss" for "INFO loss: tensor(1.)". May be empty.
    std::string label;
    /// Where it begins, from 1.
    int line = 0;
    TextSpan span;
    PrintForm form = PrintForm::Torch;
    /// The nearest values of the dtype. An elided array holds only what is shown, in the shape `PrintedArray::shown`.
    /// A quantized tensor's print shows floats, so they are what it holds.
    TensorValue value;
    /// Known unless the print is elided and does not say.
    std::optional<Shape> wholeShape;
    /// If not, the dtype is the library's default for such numbers, or a wider one if they need it.
    bool dtypeStated = false;
    /// The dtype is complex, and the print shows real parts alone. `value` has zeros for the rest.
    bool imaginaryDropped = false;
    /// Where the numbers of `value.values` and `value.parts` stand in the text, and what was elided.
    PrintedArray values;
    std::map<std::string, PrintedArray> parts;
    /// `device='cuda:0'`, `grad_fn=<MulBackward0>` and the like, as written.
    std::map<std::string, std::string> keywords;

    [[nodiscard]] bool elided() const;
};

} // namespace sleuth

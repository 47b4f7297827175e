// Captures a value under a name when the program runs under tensorsleuth, and does nothing otherwise.
// C++11. There is nothing to link (before glibc 2.34: -ldl), and a copy of this file keeps working with later releases.
//
//   tensorsleuth::probe("logits", tensor);                   an at::Tensor, strided or sparse (libtorch 1.11 and later)
//   tensorsleuth::probe("loss", loss);                       a number
//   tensorsleuth::probe("row", row);                         a vector, array or span of numbers, or a C array
//   tensorsleuth::probe("c", c, count);                      a pointer and a count,
//   tensorsleuth::probe("c", c, {rows, columns});            or a row-major shape,
//   tensorsleuth::probe("c", c, {rows, columns}, {ldc, 1});  or a shape and its strides, in elements
//
// Each form takes the right answer last, in any form without strides. Elements that differ from it are reported.
//
//   tensorsleuth::probe("logits", tensor, tensorsleuth::expecting(right));
//   tensorsleuth::probe("c", c, {rows, columns}, tensorsleuth::expecting(right, {rows, columns}).rtol(1e-4).atol(0));
//
// A name is a C string or a std::string. What lies in `tensorsleuth::detail` is no part of the interface.

#ifndef TENSORSLEUTH_PROBE_H
#define TENSORSLEUTH_PROBE_H

#include <cstddef>
#include <cstdint>
#include <exception>
#include <initializer_list>
#include <type_traits>
#include <utility>

#ifdef __linux__
#include <dlfcn.h>
#endif

// Version 1 of what passes to the tool's `void tensorsleuth_probe_v1(const tensorsleuth_value_v1*)`.
// `void tensorsleuth_expect_v1(const double* rtol, const double* atol)`, where null is the default, says that the
// thread's next value is the expected answer to its last.
// It never changes: a new need gets a new function, and the tool keeps the old ones.
extern "C" {

struct tensorsleuth_array_v1 {
    const char* part;  // Such as "indices". Unused for a value's own elements.
    const char* dtype; // As Python's torch names it ("float32"), or as libtorch does ("Float").
    std::int64_t width;
    const void* data;
    std::int64_t axes;
    const std::int64_t* shape;
    const std::int64_t* strides; // In elements. Null for row-major without gaps.
};

struct tensorsleuth_value_v1 {
    const char* name;
    const char* file;
    std::int64_t line;
    const char* unreadable; // If not null, why the value cannot be captured; all below is then unused.
    const char* layout;     // "strided", "sparse_coo", "sparse_csr" and so on.
    const char* device;
    std::int64_t axes;
    const std::int64_t* shape;
    tensorsleuth_array_v1 values;
    std::int64_t part_count;
    const tensorsleuth_array_v1* parts;
};
}

namespace tensorsleuth {
namespace detail {

using Array = tensorsleuth_array_v1;
using Value = tensorsleuth_value_v1;
using Receiver = void (*)(const Value*);

/// Not a weak symbol, which the linker sets to null for good in a program that is not position-independent.
inline void* lookUp(const char* name) {
#ifdef __linux__
    void* function = dlsym(RTLD_DEFAULT, name);
    if (!function)
        dlerror();
    return function;
#else
    static_cast<void>(name);
    return nullptr;
#endif
}

inline Receiver receiver() {
    static const Receiver found = reinterpret_cast<Receiver>(lookUp("tensorsleuth_probe_v1"));
    return found;
}

/// A name, with the place of the call that converted it.
struct Label {
    Label(const char* text, const char* inFile = __builtin_FILE(), int atLine = __builtin_LINE())
        : name(text ? text : ""), file(inFile), line(atLine) {}
    template <typename Text, typename = decltype(std::declval<const Text&>().c_str())>
    Label(const Text& text, const char* inFile = __builtin_FILE(), int atLine = __builtin_LINE())
        : Label(text.c_str(), inFile, atLine) {}

    const char* name;
    const char* file;
    int line;
};

/// Any integer, so that a shape may mix int and size_t.
struct Extent {
    template <typename Integer, typename = typename std::enable_if<std::is_integral<Integer>::value ||
                                                                   std::is_enum<Integer>::value>::type>
    Extent(Integer given) : value(static_cast<std::int64_t>(given)) {}

    std::int64_t value;
};

/// A shape or its strides: one integer, a braced list, or a container.
struct Extents {
    Extents() = default;
    Extents(std::initializer_list<Extent> list) { addAll(list); }
    template <typename Integer, typename = decltype(Extent(std::declval<Integer>()))>
    Extents(Integer only) {
        add(only);
    }
    template <typename List, typename = decltype(std::declval<const List&>().begin()), typename = void>
    Extents(const List& list) {
        addAll(list);
    }

    template <typename List>
    void addAll(const List& list) {
        for (const Extent extent : list)
            add(extent);
    }

    void add(Extent extent) {
        if (count < most)
            values[count] = extent.value;
        ++count; // The tool refuses more than `most`.
    }

    static constexpr std::int64_t most = 64;
    std::int64_t values[most] = {};
    std::int64_t count = 0;
};

/// Of several overloads that apply, the one with the highest rank is taken.
template <int Height>
struct Rank : Rank<Height - 1> {};
template <>
struct Rank<0> {};

constexpr const char* bySize(std::size_t size, const char* one, const char* two, const char* four, const char* eight) {
    return size == 1 ? one : size == 2 ? two : size == 4 ? four : eight;
}

template <typename Number>
const char* dtypeOf(Rank<0>) {
    // The padding in a struct or a long double is never written, and would be reported as garbage.
    static_assert(std::is_arithmetic<Number>::value && sizeof(Number) <= 8,
                  "tensorsleuth::probe takes an at::Tensor, or bool, integer, float, double or std::complex numbers: "
                  "one, a contiguous container of them, or a pointer with a shape");
    return std::is_same<Number, bool>::value       ? "bool"
           : std::is_floating_point<Number>::value ? bySize(sizeof(Number), "", "float16", "float32", "float64")
           : std::is_signed<Number>::value         ? bySize(sizeof(Number), "int8", "int16", "int32", "int64")
                                                   : bySize(sizeof(Number), "uint8", "uint16", "uint32", "uint64");
}

template <typename Complex, typename Part = typename std::decay<decltype(std::declval<Complex>().imag())>::type>
const char* dtypeOf(Rank<1>) {
    static_assert(std::is_floating_point<Part>::value && sizeof(Part) <= 8 && sizeof(Complex) == 2 * sizeof(Part),
                  "tensorsleuth::probe takes complex numbers of float or double only");
    return sizeof(Part) == 4 ? "complex64" : "complex128";
}

inline Value valueAt(const Label& label) {
    return {label.name, label.file, label.line, nullptr, "strided", "cpu", 0, nullptr, Array(), 0, nullptr};
}

inline void sendUnreadable(const Label& label, const char* reason) {
    Value value = valueAt(label);
    value.unreadable = reason;
    receiver()(&value);
}

template <typename Number>
void sendBuffer(const Label& label, const Number* data, const Extents& shape, const std::int64_t* strides = nullptr) {
    Value value = valueAt(label);
    value.axes = shape.count;
    value.shape = shape.values;
    value.values = {"", dtypeOf<Number>(Rank<1>()), sizeof(Number), data, shape.count, shape.values, strides};
    receiver()(&value);
}

// Tensors are known by their methods, so that this file needs none of libtorch's headers.

/// A strided tensor's elements where the CPU can read them. Kernels are avoided: they are what is under test.
template <typename Tensor>
struct Readable {
    explicit Readable(const Tensor& given) : tensor(given.is_cpu() ? given : given.cpu()) {
        // These views keep a flag in place of changed bits.
        if (tensor.is_conj() || tensor.is_neg())
            tensor = tensor.resolve_conj().resolve_neg();
    }

    Array array(const char* part) const {
        static const std::int64_t zeros[Extents::most] = {};
        const bool isZero = tensor._is_zerotensor(); // It has no storage.
        return {part,
                toString(tensor.scalar_type()),
                static_cast<std::int64_t>(tensor.element_size()),
                isZero ? zeros : static_cast<const void*>(tensor.data_ptr()),
                tensor.dim(),
                tensor.sizes().data(),
                isZero ? zeros : tensor.strides().data()};
    }

    Tensor tensor;
};

template <typename Tensor>
void sendStored(Value value, const Tensor& stored, std::initializer_list<Array> parts = {}) {
    const Readable<Tensor> readable(stored);
    value.values = readable.array("");
    value.part_count = static_cast<std::int64_t>(parts.size());
    value.parts = parts.begin();
    receiver()(&value);
}

template <typename Tensor>
void sendCompressed(const Value& value, const Tensor& tensor, const Tensor& compressed, const Tensor& plain) {
    sendStored(
        value, tensor.values(),
        {Readable<Tensor>(compressed).array("compressed_indices"), Readable<Tensor>(plain).array("plain_indices")});
}

template <typename Tensor>
auto sendByColumns(const Value& value, const Tensor& tensor, Rank<1>) -> decltype(void(tensor.ccol_indices())) {
    sendCompressed(value, tensor, tensor.ccol_indices(), tensor.row_indices());
}

template <typename Tensor>
void sendByColumns(Value value, const Tensor&, Rank<0>) {
    value.unreadable = "this libtorch cannot give its indices";
    receiver()(&value);
}

template <typename Tensor>
void sendQuantized(const Value& value, const Tensor& tensor) {
    using Scheme = decltype(tensor.qscheme());
    using Type = decltype(tensor.scalar_type());
    const bool isPacked = tensor.scalar_type() == Type::QUInt4x2 || tensor.scalar_type() == Type::QUInt2x4;
    const Tensor stored = isPacked ? tensor.int_repr() : tensor;
    Value whole = value;
    whole.axes = stored.dim();
    whole.shape = stored.sizes().data();
    if (tensor.qscheme() != Scheme::PER_TENSOR_AFFINE)
        return sendStored(whole, stored,
                          {Readable<Tensor>(tensor.q_per_channel_scales()).array("scales"),
                           Readable<Tensor>(tensor.q_per_channel_zero_points()).array("zero_points")});
    const double quantizer[] = {tensor.q_scale(), static_cast<double>(tensor.q_zero_point())};
    const std::int64_t count = 2;
    sendStored(whole, stored, {Array{"quantizer", "float64", sizeof(double), quantizer, 1, &count, nullptr}});
}

template <typename Tensor>
void sendTensor(const Label& label, const Tensor& given) {
    if (!given.defined() || given.is_meta())
        return sendUnreadable(label, given.defined() ? "a meta tensor has no elements" : "the tensor is undefined");
    const Tensor tensor = given.requires_grad() ? given.detach() : given;
    const auto device = tensor.device().str();
    Value value = valueAt(label);
    value.device = device.c_str();
    value.axes = tensor.dim();
    value.shape = tensor.sizes().data();
    // By the numbers of c10::Layout, since older releases lack some of its names.
    enum { Strided, Coo, Csr, Mkldnn, Csc, Bsr, Bsc };
    switch (const int layout = static_cast<int>(tensor.layout())) {
    case Strided:
        return tensor.is_quantized() ? sendQuantized(value, tensor) : sendStored(value, tensor);
    case Coo:
        value.layout = "sparse_coo";
        return sendStored(value, tensor._values(), {Readable<Tensor>(tensor._indices()).array("indices")});
    case Csr:
    case Bsr:
        value.layout = layout == Csr ? "sparse_csr" : "sparse_bsr";
        return sendCompressed(value, tensor, tensor.crow_indices(), tensor.col_indices());
    case Csc:
    case Bsc:
        value.layout = layout == Csc ? "sparse_csc" : "sparse_bsc";
        return sendByColumns(value, tensor, Rank<1>());
    case Mkldnn:
        return sendStored(value, tensor.to_dense());
    default:
        return sendUnreadable(label, "its layout is not known");
    }
}

template <typename Tensor>
auto send(const Label& label, const Tensor& tensor, Rank<2>) -> decltype(void(tensor.scalar_type())) {
#ifdef __cpp_exceptions
    try {
        sendTensor(label, tensor);
    } catch (const std::exception& refusal) { // It must not become the program's error.
        sendUnreadable(label, refusal.what());
    }
#else
    sendTensor(label, tensor);
#endif
}

template <typename Container>
auto send(const Label& label, const Container& all, Rank<1>) -> decltype(void(all.data()), void(all.size())) {
    sendBuffer(label, all.data(), all.size());
}

template <typename Number>
const Number* firstOf(const Number& number, Extents&) {
    return &number;
}

template <typename Row, std::size_t Count>
const typename std::remove_all_extents<Row>::type* firstOf(const Row (&rows)[Count], Extents& shape) {
    shape.add(Count);
    return firstOf(rows[0], shape);
}

template <typename NumberOrArray>
void send(const Label& label, const NumberOrArray& given, Rank<0>) {
    Extents shape;
    const auto* first = detail::firstOf(given, shape);
    sendBuffer(label, first, shape);
}

template <typename Number>
struct Buffer {
    const Number* data;
    Extents shape;
};

template <typename Number>
void send(const Label& label, const Buffer<Number>& buffer, Rank<2>) {
    sendBuffer(label, buffer.data, buffer.shape);
}

/// It refers to the answer, so it is good only within the statement that made it.
template <typename Held>
class Answer {
public:
    explicit Answer(const Held& given) : held_(given) {}

    Answer rtol(double relative) const { return with(0, relative); }
    Answer atol(double absolute) const { return with(1, absolute); }

    void sendAfterValue(const Label& label) const {
        if (!receiver())
            return;
        using Announcer = void (*)(const double*, const double*);
        static const Announcer announce = reinterpret_cast<Announcer>(lookUp("tensorsleuth_expect_v1"));
        if (!announce)
            return sendUnreadable(label, "this tensorsleuth is too old for expected answers");
        announce(isGiven_[0] ? &tolerances_[0] : nullptr, isGiven_[1] ? &tolerances_[1] : nullptr);
        detail::send(label, held_, Rank<2>());
    }

private:
    Answer with(int which, double tolerance) const {
        Answer changed = *this;
        changed.tolerances_[which] = tolerance;
        changed.isGiven_[which] = true;
        return changed;
    }

    Held held_;
    double tolerances_[2] = {};
    bool isGiven_[2] = {};
};

} // namespace detail

/// The right answer, for the last argument of `probe`. Add `.rtol(x)` and `.atol(y)` to change torch.testing's
/// defaults.
template <typename Value>
detail::Answer<const Value&> expecting(const Value& value) {
    return detail::Answer<const Value&>(value);
}

template <typename Number>
detail::Answer<detail::Buffer<Number>> expecting(const Number* data, const detail::Extents& shape) {
    return detail::Answer<detail::Buffer<Number>>(detail::Buffer<Number>{data, shape});
}

/// Captures a tensor, a number, or a contiguous container of numbers.
template <typename Value>
void probe(const detail::Label& name, const Value& value) {
    if (detail::receiver())
        detail::send(name, value, detail::Rank<2>());
}

/// Captures the numbers at `data`, which lie in row-major order without gaps.
template <typename Number>
void probe(const detail::Label& name, const Number* data, const detail::Extents& shape) {
    if (detail::receiver())
        detail::sendBuffer(name, data, shape);
}

/// Captures the numbers at `data`, and not the gaps that the strides leave between them.
template <typename Number>
void probe(const detail::Label& name, const Number* data, const detail::Extents& shape,
           const detail::Extents& strides) {
    if (!detail::receiver())
        return;
    if (strides.count == shape.count)
        detail::sendBuffer(name, data, shape, strides.values);
    else
        detail::sendUnreadable(name, "its shape and its strides differ in length");
}

template <typename Value, typename Held>
void probe(const detail::Label& name, const Value& value, const detail::Answer<Held>& answer) {
    tensorsleuth::probe(name, value);
    answer.sendAfterValue(name);
}

template <typename Number, typename Held>
void probe(const detail::Label& name, const Number* data, const detail::Extents& shape,
           const detail::Answer<Held>& answer) {
    tensorsleuth::probe(name, data, shape);
    answer.sendAfterValue(name);
}

template <typename Number, typename Held>
void probe(const detail::Label& name, const Number* data, const detail::Extents& shape, const detail::Extents& strides,
           const detail::Answer<Held>& answer) {
    tensorsleuth::probe(name, data, shape, strides);
    answer.sendAfterValue(name);
}

} // namespace tensorsleuth

#endif

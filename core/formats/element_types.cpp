#include "core/formats/element_types.h"

#include <algorithm>
#include <array>

namespace sleuth {
namespace {

/// NumPy's own types come first.
constexpr std::array<ElementType, 35> elementTypes{{
    {"bool", 1, 'b', "BOOL", "BoolStorage"},
    {"int8", 1, 'i', "I8", "CharStorage"},
    {"int16", 2, 'i', "I16", "ShortStorage"},
    {"int32", 4, 'i', "I32", "IntStorage"},
    {"int64", 8, 'i', "I64", "LongStorage"},
    {"uint8", 1, 'u', "U8", "ByteStorage"},
    {"uint16", 2, 'u', "U16", ""},
    {"uint32", 4, 'u', "U32", ""},
    {"uint64", 8, 'u', "U64", ""},
    {"float16", 2, 'f', "F16", "HalfStorage"},
    {"float32", 4, 'f', "F32", "FloatStorage"},
    {"float64", 8, 'f', "F64", "DoubleStorage"},
    {"float128", 16, 'f', "", ""},
    {"complex64", 8, 'c', "C64", "ComplexFloatStorage"},
    {"complex128", 16, 'c', "", "ComplexDoubleStorage"},
    {"complex256", 32, 'c', "", ""},
    {"bfloat16", 2, 'u', "BF16", "BFloat16Storage"},
    {"complex32", 4, 'u', "", ""},
    {"float8_e4m3fn", 1, 'u', "F8_E4M3", ""},
    {"float8_e4m3fnuz", 1, 'u', "F8_E4M3FNUZ", ""},
    {"float8_e5m2", 1, 'u', "F8_E5M2", ""},
    {"float8_e5m2fnuz", 1, 'u', "F8_E5M2FNUZ", ""},
    {"float8_e8m0fnu", 1, 'u', "F8_E8M0", ""},
    {"float4_e2m1fn_x2", 1, 'u', "", ""},
    {"qint8", 1, 'i', "", "QInt8Storage"},
    {"quint8", 1, 'u', "", "QUInt8Storage"},
    {"qint32", 4, 'i', "", "QInt32Storage"},
    {"quint4x2", 1, 'u', "", "QUInt4x2Storage"},
    {"quint2x4", 1, 'u', "", "QUInt2x4Storage"},
    {"bcomplex32", 4, 'u', "", ""},
    {"bits1x8", 1, 'u', "", ""},
    {"bits2x4", 1, 'u', "", ""},
    {"bits4x2", 1, 'u', "", ""},
    {"bits8", 1, 'u', "", ""},
    {"bits16", 2, 'u', "", ""},
}};

} // namespace

const ElementType* findElementType(std::string_view ElementType::*column, std::string_view spelling) {
    const auto found = std::ranges::find(elementTypes, spelling, column);
    return found == elementTypes.end() || spelling.empty() ? nullptr : &*found;
}

const ElementType* findElementType(char npyKind, std::size_t bytes) {
    const auto found = std::ranges::find_if(
        elementTypes, [&](const ElementType& type) { return type.npyKind == npyKind && type.bytes == bytes; });
    return found == elementTypes.end() ? nullptr : &*found;
}

} // namespace sleuth

#include "core/formats/torch/listing.h"

#include "core/formats/bad_file.h"

#include <cstring>
#include <tuple>
#include <type_traits>

namespace sleuth::pt {
namespace {

template <typename Record>
auto fieldsOf(Record& it) {
    using Plain = std::remove_const_t<Record>;
    if constexpr (std::is_same_v<Plain, ListedArray>)
        return std::tie(it.part, it.dtype, it.storage, it.offset, it.shape, it.strides, it.conjugated, it.negated,
                        it.inlineBytes);
    else if constexpr (std::is_same_v<Plain, ListedTensor>)
        return std::tie(it.name, it.problem, it.layout, it.shape, it.arrays, it.isPlain, it.incidental);
    else if constexpr (std::is_same_v<Plain, ListedStorage>)
        return std::tie(it.key, it.elementBytes);
    else
        return std::tie(it.refusal, it.isCutOff, it.tensors, it.storages, it.pickleBytes);
}

/// Numbers take eight bytes, and a string or a list follows its length.
template <typename Value>
void put(std::string& bytes, const Value& value) {
    if constexpr (std::is_integral_v<Value>) {
        const std::uint64_t number = value;
        bytes.append(reinterpret_cast<const char*>(&number), sizeof number);
    } else if constexpr (std::is_same_v<Value, std::string>) {
        put(bytes, value.size());
        bytes += value;
    } else if constexpr (requires { value.begin(); }) {
        put(bytes, value.size());
        for (const auto& item : value)
            put(bytes, item);
    } else {
        std::apply([&](const auto&... fields) { (put(bytes, fields), ...); }, fieldsOf(value));
    }
}

std::string_view takeBytes(std::string_view& bytes, std::uint64_t count) {
    if (count > bytes.size())
        throw BadFile("the reader of its pickle gave no answer");
    bytes.remove_prefix(count);
    return {bytes.data() - count, count};
}

std::uint64_t takeCount(std::string_view& bytes) {
    std::uint64_t number = 0;
    std::memcpy(&number, takeBytes(bytes, sizeof number).data(), sizeof number);
    return number;
}

template <typename Value>
void takeInto(std::string_view& bytes, Value& value) {
    if constexpr (std::is_integral_v<Value>) {
        value = static_cast<Value>(takeCount(bytes));
    } else if constexpr (std::is_same_v<Value, std::string>) {
        value = takeBytes(bytes, takeCount(bytes));
    } else if constexpr (requires { value.begin(); }) {
        for (std::uint64_t left = takeCount(bytes); left > 0; --left)
            takeInto(bytes, value.emplace_back());
    } else {
        std::apply([&](auto&... fields) { (takeInto(bytes, fields), ...); }, fieldsOf(value));
    }
}

} // namespace

std::string encodeListing(const Listing& listing) {
    std::string bytes;
    put(bytes, listing);
    return bytes;
}

Listing decodeListing(std::string_view bytes) {
    Listing listing;
    takeInto(bytes, listing);
    return listing;
}

} // namespace sleuth::pt

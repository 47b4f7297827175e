#include "core/guest/capture/definedness.h"

#include "core/guest/capture/client_requests.h"
#include "core/guest/capture/messages.h"

#include <algorithm>
#include <array>
#include <atomic>
#include <cstring>
#include <utility>

namespace sleuth::capture {
namespace {

// Memcheck merges errors whose top frames are equal, whatever their origins: four frames at first, two after a
// hundred errors. So each check goes through a pair of functions that no other check has used.
constexpr std::size_t functionsPerLevel = 32;
constexpr std::size_t mostChecks = functionsPerLevel * functionsPerLevel;

using Check = std::size_t(const std::byte*, std::size_t);
using Relay = std::size_t(Check*, const std::byte*, std::size_t);

// Adding the number keeps the compiler from folding them into one, and from making the relay a jump.
template <std::size_t number>
std::size_t check(const std::byte* element, std::size_t bytes) {
    return VALGRIND_CHECK_MEM_IS_DEFINED(element, bytes) + number;
}

template <std::size_t number>
std::size_t relay(Check* inner, const std::byte* element, std::size_t bytes) {
    return inner(element, bytes) + number + 1;
}

template <std::size_t... numbers>
void checkThroughPair(std::size_t pair, const std::byte* element, std::size_t bytes, std::index_sequence<numbers...>) {
    static constexpr std::array<Check*, functionsPerLevel> checks{check<numbers>...};
    static constexpr std::array<Relay*, functionsPerLevel> relays{relay<numbers>...};
    relays[pair / functionsPerLevel](checks[pair % functionsPerLevel], element, bytes);
}

std::atomic<std::size_t> checksMade{0};

/// Each check costs two stack traces of XML, and later captures should still get one.
std::size_t checksForOneArray() {
    return checksMade < mostChecks / 4 ? 32 : checksMade < mostChecks / 2 ? 4 : 1;
}

const std::byte* addressOf(const View& view, std::size_t index) {
    const auto* address = static_cast<const std::byte*>(view.data);
    for (std::int64_t axis = view.axes - 1; axis >= 0; --axis) {
        const auto length = static_cast<std::size_t>(view.shape[axis]);
        address += static_cast<std::int64_t>(index % length) * view.byteStrides[axis];
        index /= length;
    }
    return address;
}

void traceElement(const View& view, std::size_t index) {
    const std::size_t pair = checksMade++;
    if (pair >= mostChecks)
        return;
    VALGRIND_PRINTF("%s %s %lu\n", message::prefix, message::element, static_cast<unsigned long>(index));
    checkThroughPair(pair, addressOf(view, index), static_cast<std::size_t>(view.elementBytes),
                     std::make_index_sequence<functionsPerLevel>());
}

template <typename Visitor>
void forEachUndefined(std::span<const std::byte> bits, std::size_t elementBytes, const Visitor& visit) {
    for (std::size_t offset = 0; offset < bits.size();) {
        std::uint64_t word = 1;
        if (bits.size() - offset >= sizeof word)
            std::memcpy(&word, &bits[offset], sizeof word);
        if (word == 0) {
            offset += sizeof word;
        } else if (bits[offset] == std::byte{0}) {
            ++offset;
        } else {
            visit(offset / elementBytes);
            offset += elementBytes - offset % elementBytes;
        }
    }
}

} // namespace

void readDefinedness(std::span<const std::byte> elements, std::size_t elementBytes, std::byte* bits) {
    if (VALGRIND_GET_VBITS(elements.data(), bits, elements.size()) == bitsWereRead)
        return;
    // One unaddressable byte fails the whole request, and the untouched buffer would read as "all defined".
    for (std::size_t offset = 0; offset < elements.size(); offset += elementBytes)
        if (VALGRIND_GET_VBITS(&elements[offset], bits + offset, elementBytes) != bitsWereRead)
            std::memset(bits + offset, 0xFF, elementBytes);
}

void traceUndefined(const View& view, std::span<const std::byte> bits, const Stored& stored, bool isKept) {
    const auto elementBytes = static_cast<std::size_t>(view.elementBytes);
    std::size_t count = 0;
    forEachUndefined(bits, elementBytes, [&](std::size_t) { ++count; });
    if (count == 0)
        return;
    if (!isKept) {
        VALGRIND_PRINTF("%s %s\n", message::prefix, message::unstored);
        return;
    }
    VALGRIND_PRINTF("%s %s %s %s\n", message::prefix, message::array, stored.digest, stored.undefinedBits);
    // Evenly spread, from the first to the last.
    const std::size_t gaps = std::min(count, checksForOneArray()) - 1;
    std::size_t rank = 0;
    std::size_t traced = 0;
    forEachUndefined(bits, elementBytes, [&](std::size_t index) {
        if (rank++ == (gaps == 0 ? 0 : traced * (count - 1) / gaps)) {
            traceElement(view, index);
            ++traced;
        }
    });
}

} // namespace sleuth::capture

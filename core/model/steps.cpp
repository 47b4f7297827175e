#include "core/model/steps.h"

#include <algorithm>

namespace sleuth {

std::vector<Timeline::Entry> Timeline::readEntries() const {
    const Bytes bytes = entries.bytes.read();
    std::vector<Entry> all(bytes.view.size() / sizeof(Entry));
    const auto room = std::as_writable_bytes(std::span(all));
    std::ranges::copy(bytes.view.first(room.size()), room.begin());
    return all;
}

} // namespace sleuth

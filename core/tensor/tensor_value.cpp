#include "core/tensor/tensor_value.h"

#include "core/tensor/sparse.h"

namespace sleuth {

ElementReader::ElementReader(const TensorValue& value)
    : dtype_(value.dtype()), bytes_(value.values.bytes.read()), sparse_(value.isSparse()) {
    if (!sparse_)
        return;
    const SparsePositions located = locateStoredValues(value);
    for (std::uint64_t stored = 0; stored < located.positions.size(); ++stored)
        storedAt_.emplace(located.positions[stored], stored);
}

std::span<const std::byte> ElementReader::bytesAt(std::uint64_t index) const {
    if (sparse_) {
        const auto found = storedAt_.find(index);
        if (found == storedAt_.end())
            return {};
        index = found->second;
    }
    if (index >= bytes_.view.size() / dtype_.bytes())
        return {};
    return bytes_.view.subspan(index * dtype_.bytes(), dtype_.bytes());
}

std::string ElementReader::textAt(std::uint64_t index) const {
    const auto element = bytesAt(index);
    return element.empty() ? "not stored" : dtype_.format(element);
}

} // namespace sleuth

#pragma once

#include "core/tensor/blob.h"

#include <cstdint>
#include <memory>
#include <stop_token>
#include <string>
#include <string_view>
#include <vector>

namespace sleuth {

/// Whether a file with this start is a zip archive, with or without members.
[[nodiscard]] inline bool startsAsZip(std::string_view start) {
    return start.starts_with("PK\3\4") || start.starts_with("PK\5\6");
}

/// A zip archive from a stranger, for one thread. Everything throws BadFile.
class ZipReader {
public:
    /// Refuses at once an archive whose members overlap, repeat a name, or would unpack past the limit.
    explicit ZipReader(Bytes file);
    ZipReader(const ZipReader&) = delete;
    ZipReader& operator=(const ZipReader&) = delete;
    ~ZipReader();

    /// In the archive's order, without folders.
    [[nodiscard]] const std::vector<std::string>& names() const;
    [[nodiscard]] bool contains(const std::string& name) const;
    /// Unpacked.
    [[nodiscard]] std::uint64_t sizeOf(const std::string& name) const;

    /// The first bytes, unchecked.
    [[nodiscard]] Bytes start(const std::string& name, std::uint64_t most) const;
    /// Checked against the checksum. A member that is not compressed is shared with the file, and may be unaligned.
    [[nodiscard]] Bytes read(const std::string& name, const std::stop_token& stop = {}) const;

private:
    struct State;
    std::unique_ptr<State> state_;
};

} // namespace sleuth

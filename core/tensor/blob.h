#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <string>
#include <vector>

namespace sleuth {

/// Bytes that stay readable for as long as this object, or a copy of it, lives.
struct Bytes {
    std::span<const std::byte> view;
    std::shared_ptr<const void> owner;
};

/// Immutable bytes, in memory or in a file that is mapped only while someone reads it. Cheap to copy.
class Blob {
public:
    Blob() = default;
    explicit Blob(std::vector<std::byte> bytes);

    /// `path` must be named after its contents, so that equal paths mean equal bytes.
    /// `keepAlive` is whatever keeps the file from being removed.
    Blob(std::string path, std::size_t size, std::shared_ptr<const void> keepAlive);

    /// Bytes that their owner keeps readable, such as part of a mapped file.
    explicit Blob(Bytes bytes);

    [[nodiscard]] std::size_t size() const { return size_; }

    /// Throws std::system_error if the file is gone or cut short.
    [[nodiscard]] Bytes read() const;

    bool operator==(const Blob& other) const;

private:
    std::string path_;
    std::size_t size_ = 0;
    std::shared_ptr<const void> owner_;
};

} // namespace sleuth

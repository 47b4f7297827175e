#include "core/tensor/blob.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstring>
#include <system_error>

namespace sleuth {

Blob::Blob(std::vector<std::byte> bytes) : size_(bytes.size()) {
    const auto held = std::make_shared<const std::vector<std::byte>>(std::move(bytes));
    owner_ = std::shared_ptr<const void>(held, held->data());
}

Blob::Blob(Bytes bytes) : size_(bytes.view.size()), owner_(std::move(bytes.owner), bytes.view.data()) {}

Blob::Blob(std::string path, std::size_t size, std::shared_ptr<const void> keepAlive)
    : path_(std::move(path)), size_(size), owner_(std::move(keepAlive)) {}

Bytes Blob::read() const {
    if (size_ == 0)
        return {};
    if (path_.empty())
        return {{static_cast<const std::byte*>(owner_.get()), size_}, owner_};

    const int file = ::open(path_.c_str(), O_RDONLY | O_CLOEXEC);
    if (file < 0)
        throw std::system_error(errno, std::generic_category(), "cannot open the captured bytes in " + path_);
    struct stat status {};
    const bool whole = ::fstat(file, &status) == 0 && static_cast<std::size_t>(status.st_size) >= size_;
    void* address = whole ? ::mmap(nullptr, size_, PROT_READ, MAP_PRIVATE, file, 0) : MAP_FAILED;
    const int error = whole ? errno : EIO;
    ::close(file);
    if (address == MAP_FAILED)
        throw std::system_error(error, std::generic_category(), "cannot read the captured bytes in " + path_);
    return {{static_cast<const std::byte*>(address), size_},
            std::shared_ptr<void>(address, [size = size_](void* mapped) { ::munmap(mapped, size); })};
}

bool Blob::operator==(const Blob& other) const {
    if (size_ != other.size_)
        return false;
    if (size_ == 0)
        return true;
    // Within one folder, the names tell.
    const auto folderOf = [](std::string_view path) { return path.substr(0, path.rfind('/')); };
    if (!path_.empty() && !other.path_.empty() && folderOf(path_) == folderOf(other.path_))
        return path_ == other.path_;
    return std::memcmp(read().view.data(), other.read().view.data(), size_) == 0;
}

} // namespace sleuth

#include "core/formats/mapped_file.h"

#include "core/formats/bad_file.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/mman.h>
#include <sys/stat.h>

#include <array>
#include <cstdlib>

namespace sleuth {
namespace {

/// A process may have some 65,000 mappings, and a folder or an archive may hold more small arrays than that.
constexpr std::uint64_t smallestMapped = 64 << 10;
constexpr std::uint64_t mostPipedBytes = std::uint64_t{1} << 30;

Bytes held(std::vector<std::byte> bytes) {
    return Blob(std::move(bytes)).read();
}

Bytes mapped(const Descriptor& file, std::size_t size) {
    void* address = ::mmap(nullptr, size, PROT_READ, MAP_SHARED, file.get(), 0);
    if (address == MAP_FAILED)
        throw std::system_error(errno, std::generic_category(), "cannot map it");
    return {{static_cast<const std::byte*>(address), size},
            std::shared_ptr<void>(address, [size](void* start) { ::munmap(start, size); })};
}

Bytes readToEnd(const Descriptor& file) {
    std::vector<std::byte> bytes;
    std::array<std::byte, smallestMapped> piece;
    while (const int count =
               checked(static_cast<int>(::read(file.get(), piece.data(), piece.size())), "cannot read it")) {
        bytes.insert(bytes.end(), piece.begin(), piece.begin() + count);
        if (bytes.size() > mostPipedBytes)
            throw BadFile("more than the limit of 1 GiB came through the pipe; save it as a file");
    }
    return held(std::move(bytes));
}

} // namespace

Bytes mapFile(const std::filesystem::path& path) {
    return mapFile(Descriptor(checked(::open(path.c_str(), O_RDONLY | O_CLOEXEC), "cannot open it")));
}

Bytes mapFile(const Descriptor& file) {
    struct stat status {};
    checked(::fstat(file.get(), &status), "cannot open it");
    if (S_ISDIR(status.st_mode))
        throw BadFile("it is a folder");
    if (!S_ISREG(status.st_mode) && !S_ISFIFO(status.st_mode))
        throw BadFile("it is a device, not a file");
    const auto size = static_cast<std::size_t>(status.st_size);
    return S_ISREG(status.st_mode) && size >= smallestMapped ? mapped(file, size) : readToEnd(file);
}

void writeAll(const Descriptor& file, std::span<const std::byte> bytes, const std::string& problem) {
    while (!bytes.empty()) {
        const ssize_t count = ::write(file.get(), bytes.data(), bytes.size());
        if (count < 0)
            throw std::system_error(errno, std::generic_category(), problem);
        bytes = bytes.subspan(static_cast<std::size_t>(count));
    }
}

std::string firstBytes(const std::filesystem::path& path, std::size_t count) {
    std::error_code ignored;
    if (!std::filesystem::is_regular_file(path, ignored))
        return "";
    const Descriptor file(::open(path.c_str(), O_RDONLY | O_CLOEXEC));
    std::string start(count, '\0');
    start.resize(static_cast<std::size_t>(std::max<ssize_t>(::read(file.get(), start.data(), count), 0)));
    return start;
}

Bytes collectBytes(std::uint64_t size, const std::function<void(const ByteSink&)>& produce) {
    std::uint64_t written = 0;
    const auto pourInto = [&](const ByteSink& keep) {
        produce([&](std::span<const std::byte> piece) {
            if ((written += piece.size()) > size)
                throw BadFile(fmt::format("it holds more than the {} bytes that it claims", size));
            keep(piece);
        });
        if (written < size)
            throw BadFile(fmt::format("it holds {} of the {} bytes that it claims", written, size));
    };
    if (size < smallestMapped) {
        std::vector<std::byte> bytes;
        bytes.reserve(size);
        pourInto([&](std::span<const std::byte> piece) { bytes.insert(bytes.end(), piece.begin(), piece.end()); });
        return held(std::move(bytes));
    }
    const std::filesystem::path folder = std::filesystem::temp_directory_path();
    const std::string problem = fmt::format("cannot unpack {} bytes of it into {}", size, folder.string());
    std::error_code unknown;
    if (size > std::filesystem::space(folder, unknown).available)
        throw std::system_error(std::make_error_code(std::errc::no_space_on_device), problem);
    std::string name = folder / "tensorsleuth-XXXXXX";
    const Descriptor file(checked(::mkostemp(name.data(), O_CLOEXEC), problem));
    ::unlink(name.c_str());
    pourInto([&](std::span<const std::byte> piece) { writeAll(file, piece, problem); });
    return mapped(file, size);
}

Bytes partOf(const Bytes& whole, std::uint64_t offset, std::uint64_t size, std::string_view what) {
    const std::uint64_t left = whole.view.size() - std::min<std::uint64_t>(offset, whole.view.size());
    if (offset > whole.view.size() || size > left)
        throw BadFile(fmt::format("it is cut off: {} needs {} bytes, and {} are left", what, size, left));
    return {whole.view.subspan(offset, size), whole.owner};
}

} // namespace sleuth

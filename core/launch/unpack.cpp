#include "core/launch/unpack.h"

#include "core/formats/zip_reader.h"

#include <archive.h>
#include <archive_entry.h>

#include <algorithm>
#include <array>
#include <fstream>
#include <memory>
#include <vector>

namespace sleuth {
namespace {

enum class Packing { None, Archive, Compressed };

/// Each format by its first bytes. Left to guess, libarchive would take a file that begins with zeros for an empty tar.
Packing choosePacking(archive* reader, std::string_view bytes) {
    constexpr std::size_t tarMagicOffset = 257;
    if (startsAsZip(bytes))
        return archive_read_support_format_zip_seekable(reader) == ARCHIVE_OK ? Packing::Archive : Packing::None;
    if (bytes.substr(std::min(bytes.size(), tarMagicOffset)).starts_with("ustar"))
        return archive_read_support_format_tar(reader) == ARCHIVE_OK ? Packing::Archive : Packing::None;
    constexpr std::array<std::pair<std::string_view, int (*)(archive*)>, 5> filters{{
        {"\x1F\x8B", archive_read_support_filter_gzip},
        {"BZh", archive_read_support_filter_bzip2},
        {"\xFD\x37zXZ", archive_read_support_filter_xz},
        {"\x28\xB5\x2F\xFD", archive_read_support_filter_zstd},
        {"\x04\x22\x4D\x18", archive_read_support_filter_lz4},
    }};
    // Anything but ARCHIVE_OK means that it would start another program.
    for (const auto& [magic, support] : filters)
        if (bytes.starts_with(magic) && support(reader) == ARCHIVE_OK &&
            archive_read_support_format_raw(reader) == ARCHIVE_OK &&
            archive_read_support_format_empty(reader) == ARCHIVE_OK)
            return Packing::Compressed;
    return Packing::None;
}

bool copyMember(archive* reader, archive_entry* entry, const std::filesystem::path& scratch, std::int64_t& room) {
    std::ofstream file(scratch, std::ios::binary | std::ios::trunc);
    for (const char* target : {archive_entry_symlink(entry), archive_entry_hardlink(entry)})
        file << (target ? target : "");
    std::vector<char> piece(std::size_t{1} << 16);
    for (;;) {
        const la_ssize_t count = archive_read_data(reader, piece.data(), piece.size());
        room -= std::max<la_ssize_t>(count, 0);
        if (count <= 0 || room < 0)
            return count == 0 && file.flush().good();
        file.write(piece.data(), count);
    }
}

} // namespace

bool unpack(std::string_view bytes, const std::filesystem::path& scratch, std::int64_t& room, const MemberSink& take) {
    const std::unique_ptr<archive, int (*)(archive*)> reader(archive_read_new(), archive_read_free);
    const Packing packing = choosePacking(reader.get(), bytes);
    if (packing == Packing::None || archive_read_open_memory(reader.get(), bytes.data(), bytes.size()) != ARCHIVE_OK)
        return false;
    // Only the first bytes looked compressed.
    if (packing == Packing::Compressed && archive_filter_count(reader.get()) < 2)
        return false;
    for (archive_entry* entry = nullptr;;) {
        // A warning is about a name that the locale cannot spell.
        const int status = archive_read_next_header(reader.get(), &entry);
        if (status != ARCHIVE_OK && status != ARCHIVE_WARN)
            return status == ARCHIVE_EOF;
        if (archive_entry_filetype(entry) == AE_IFDIR)
            continue;
        if (!copyMember(reader.get(), entry, scratch, room))
            return false;
        const char* name = archive_entry_pathname(entry);
        take(packing == Packing::Compressed ? "" : name ? name : "?");
    }
}

} // namespace sleuth

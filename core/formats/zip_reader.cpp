#include "core/formats/zip_reader.h"

#include "core/formats/bad_file.h"
#include "core/formats/claims.h"
#include "core/formats/mapped_file.h"

#include <fmt/core.h>
#include <zip.h>
#include <zlib.h>

#include <algorithm>
#include <unordered_map>

namespace sleuth {

/// The file as libzip reads it. libzip does not say where a member's bytes lie, but its reading shows it.
struct ZipInput {
    Bytes file;
    std::uint64_t position = 0;
    zip_error_t error{};
};

namespace {

constexpr std::uint64_t unpackedPieceBytes = 256 << 10;

zip_int64_t serveInput(void* state, void* data, zip_uint64_t length, zip_source_cmd_t command) {
    ZipInput& input = *static_cast<ZipInput*>(state);
    const std::span<const std::byte> bytes = input.file.view;
    switch (command) {
    case ZIP_SOURCE_SUPPORTS:
        return ZIP_SOURCE_SUPPORTS_SEEKABLE;
    case ZIP_SOURCE_OPEN:
        input.position = 0;
        return 0;
    case ZIP_SOURCE_READ:
        length = std::min<std::uint64_t>(length, bytes.size() - input.position);
        std::copy_n(bytes.data() + input.position, length, static_cast<std::byte*>(data));
        input.position += length;
        return static_cast<zip_int64_t>(length);
    case ZIP_SOURCE_SEEK: {
        const zip_int64_t to = zip_source_seek_compute_offset(input.position, bytes.size(), data, length, &input.error);
        input.position = to < 0 ? input.position : static_cast<std::uint64_t>(to);
        return std::min<zip_int64_t>(to, 0);
    }
    case ZIP_SOURCE_TELL:
        return static_cast<zip_int64_t>(input.position);
    case ZIP_SOURCE_STAT:
        static_cast<zip_stat_t*>(data)->size = bytes.size();
        static_cast<zip_stat_t*>(data)->valid |= ZIP_STAT_SIZE;
        return sizeof(zip_stat_t);
    case ZIP_SOURCE_ERROR:
        return zip_error_to_data(&input.error, data, length);
    default:
        return 0;
    }
}

BadFile damagedArchive(std::string_view detail) {
    return BadFile(fmt::format("the archive is cut off or damaged ({})", detail));
}

class OpenMember {
public:
    OpenMember(zip_t* archive, const zip_stat_t& entry) : file_(zip_fopen_index(archive, entry.index, 0), zip_fclose) {
        if (!file_)
            throw BadFile(fmt::format("the archive cannot be unpacked ({})", zip_strerror(archive)));
    }

    /// The part of `buffer` that was filled.
    std::span<std::byte> readInto(std::span<std::byte> buffer) {
        const zip_int64_t count = zip_fread(file_.get(), buffer.data(), buffer.size());
        if (count < 0)
            throw damagedArchive(zip_file_strerror(file_.get()));
        return buffer.first(static_cast<std::size_t>(count));
    }

private:
    std::unique_ptr<zip_file_t, int (*)(zip_file_t*)> file_;
};

} // namespace

struct ZipReader::State {
    ZipInput input;
    std::unique_ptr<zip_t, void (*)(zip_t*)> archive{nullptr, zip_discard};
    std::vector<std::string> names;
    std::unordered_map<std::string, zip_stat_t> entries;

    [[nodiscard]] const zip_stat_t& entry(const std::string& name) const {
        const auto found = entries.find(name);
        if (found == entries.end())
            throw BadFile("the archive lacks " + quotedWord(name));
        return found->second;
    }
};

ZipReader::ZipReader(Bytes file) : state_(std::make_unique<State>()) {
    if (!startsAsZip(textOf(file.view)))
        throw BadFile("it is no zip archive");
    const std::uint64_t fileBytes = file.view.size();
    state_->input.file = std::move(file);
    zip_error_t error{};
    zip_source_t* source = zip_source_function_create(serveInput, &state_->input, &error);
    state_->archive.reset(source ? zip_open_from_source(source, ZIP_RDONLY, &error) : nullptr);
    if (!state_->archive) {
        zip_source_free(source);
        const std::string detail = zip_error_code_zip(&error) == ZIP_ER_NOZIP ? "its table of contents is missing"
                                                                              : zip_error_strerror(&error);
        zip_error_fini(&error);
        throw damagedArchive(detail);
    }

    Unpacking unpacking(fileBytes);
    std::uint64_t unclaimed = fileBytes;
    const auto count = static_cast<zip_uint64_t>(zip_get_num_entries(state_->archive.get(), 0));
    for (zip_uint64_t index = 0; index < count; ++index) {
        zip_stat_t entry;
        if (zip_stat_index(state_->archive.get(), index, ZIP_FL_ENC_RAW, &entry) != 0)
            throw damagedArchive(zip_strerror(state_->archive.get()));
        if (entry.comp_size > unclaimed)
            throw damagedArchive("its members claim more bytes than it holds");
        unclaimed -= entry.comp_size;
        unpacking.add(entry.size);
        if (std::string_view(entry.name).ends_with('/'))
            continue;
        if (!state_->entries.emplace(entry.name, entry).second)
            throw BadFile("the archive has two members named " + quotedWord(entry.name));
        state_->names.emplace_back(entry.name);
    }
}

ZipReader::~ZipReader() = default;

const std::vector<std::string>& ZipReader::names() const {
    return state_->names;
}

bool ZipReader::contains(const std::string& name) const {
    return state_->entries.contains(name);
}

std::uint64_t ZipReader::sizeOf(const std::string& name) const {
    return state_->entry(name).size;
}

Bytes ZipReader::start(const std::string& name, std::uint64_t most) const {
    const zip_stat_t& entry = state_->entry(name);
    std::vector<std::byte> bytes(std::min(most, entry.size));
    bytes.resize(OpenMember(state_->archive.get(), entry).readInto(bytes).size());
    return Blob(std::move(bytes)).read();
}

Bytes ZipReader::read(const std::string& name, const std::stop_token& stop) const {
    const zip_stat_t& entry = state_->entry(name);
    OpenMember member(state_->archive.get(), entry);
    if (entry.comp_method != ZIP_CM_STORE) {
        return collectBytes(entry.size, [&](const ByteSink& sink) {
            std::vector<std::byte> buffer(std::min(unpackedPieceBytes, entry.size + 1));
            for (std::span<std::byte> piece; !(piece = member.readInto(buffer)).empty(); throwIfStopped(stop))
                sink(piece);
        });
    }
    if (entry.size == 0)
        return {};
    std::byte first{};
    if (entry.size != entry.comp_size || member.readInto({&first, 1}).empty())
        throw damagedArchive("a member is not of the size that it claims");
    Bytes bytes = partOf(state_->input.file, state_->input.position - 1, entry.size, quotedWord(name));
    // torch can be told to skip the checksum, and then writes 0.
    if (entry.crc != 0 && entry.crc != crc32_z(0, reinterpret_cast<const Bytef*>(bytes.view.data()), bytes.view.size()))
        throw damagedArchive("a checksum is wrong");
    return bytes;
}

} // namespace sleuth

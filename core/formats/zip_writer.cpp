#include "core/formats/zip_writer.h"

#include "core/base/descriptor.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <zip.h>

#include <algorithm>
#include <atomic>

namespace fs = std::filesystem;

namespace sleuth {
namespace {

/// Higher levels take several times as long on a bitmap of scattered elements, and gain little.
constexpr zip_uint32_t quickDeflate = 3;

/// One member as libzip reads it. A case may have more blobs than can be mapped at once.
struct MemberInput {
    const ZipMember* member;
    Bytes body;
    std::span<const std::byte> headLeft;
    zip_error_t error{};
};

zip_int64_t serveMember(void* state, void* data, zip_uint64_t length, zip_source_cmd_t command) {
    MemberInput& input = *static_cast<MemberInput*>(state);
    switch (command) {
    case ZIP_SOURCE_SUPPORTS:
        return ZIP_SOURCE_SUPPORTS_READABLE;
    case ZIP_SOURCE_OPEN:
        try {
            input.body = input.member->body.read();
        } catch (const std::system_error& failure) {
            zip_error_set(&input.error, ZIP_ER_READ, failure.code().value());
            return -1;
        }
        input.headLeft = std::as_bytes(std::span(input.member->head));
        return 0;
    case ZIP_SOURCE_READ: {
        std::span<const std::byte>& left = input.headLeft.empty() ? input.body.view : input.headLeft;
        length = std::min<std::uint64_t>(length, left.size());
        std::copy_n(left.data(), length, static_cast<std::byte*>(data));
        left = left.subspan(length);
        return static_cast<zip_int64_t>(length);
    }
    case ZIP_SOURCE_CLOSE:
        input.body = {};
        return 0;
    case ZIP_SOURCE_STAT:
        static_cast<zip_stat_t*>(data)->size = input.member->head.size() + input.member->body.size();
        static_cast<zip_stat_t*>(data)->valid |= ZIP_STAT_SIZE;
        return sizeof(zip_stat_t);
    case ZIP_SOURCE_ERROR:
        return zip_error_to_data(&input.error, data, length);
    default:
        return 0;
    }
}

void writeDraft(const fs::path& draft, const std::vector<ZipMember>& members) {
    std::vector<MemberInput> inputs;
    inputs.reserve(members.size());
    std::unique_ptr<zip_t, void (*)(zip_t*)> archive(zip_open(draft.c_str(), ZIP_CREATE | ZIP_TRUNCATE, nullptr),
                                                     zip_discard);
    if (!archive)
        throw std::system_error(errno, std::generic_category());
    const auto require = [&](bool succeeded) {
        if (succeeded)
            return;
        const zip_error_t* error = zip_get_error(archive.get());
        if (zip_error_system_type(error) == ZIP_ET_SYS && zip_error_code_system(error) != 0)
            throw std::system_error(zip_error_code_system(error), std::generic_category());
        throw std::runtime_error(zip_strerror(archive.get()));
    };
    for (const ZipMember& member : members) {
        inputs.push_back({&member});
        zip_source_t* source = zip_source_function(archive.get(), serveMember, &inputs.back());
        const zip_int64_t index = source ? zip_file_add(archive.get(), member.name.c_str(), source, 0) : -1;
        if (index < 0)
            zip_source_free(source);
        require(index >= 0);
        require(zip_set_file_compression(archive.get(), static_cast<zip_uint64_t>(index),
                                         member.compressed ? ZIP_CM_DEFLATE : ZIP_CM_STORE,
                                         member.compressed ? quickDeflate : 0) == 0);
    }
    require(zip_close(archive.get()) == 0);
    [[maybe_unused]] const zip_t* freedByClosing = archive.release();
}

} // namespace

void writeZip(const fs::path& path, const std::vector<ZipMember>& members) {
    const fs::path target = fs::weakly_canonical(fs::absolute(path));
    std::error_code ignored;
    const fs::file_status old = fs::status(target, ignored);
    if (fs::exists(old) && !fs::is_regular_file(old))
        throw std::runtime_error(fs::is_directory(old) ? "it is a folder" : "it is no regular file");
    static std::atomic<unsigned> drafts;
    const fs::path draft = target.parent_path() / fmt::format(".tensorsleuth-{}-{}.part", ::getpid(), ++drafts);
    try {
        writeDraft(draft, members);
        // Some file systems find out only now that they are full.
        const Descriptor written(checked(::open(draft.c_str(), O_RDONLY | O_CLOEXEC), "cannot open the draft"));
        checked(::fsync(written.get()), "cannot flush it");
        if (fs::exists(old))
            fs::permissions(draft, old.permissions(), ignored);
        checked(::rename(draft.c_str(), target.c_str()), "cannot replace it");
    } catch (...) {
        fs::remove(draft, ignored);
        throw;
    }
}

} // namespace sleuth

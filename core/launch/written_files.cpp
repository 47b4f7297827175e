#include "core/launch/written_files.h"

#include "core/formats/mapped_file.h"
#include "core/formats/tensor_file.h"
#include "core/formats/torch/torch_file.h"
#include "core/launch/unpack.h"

#include <fmt/core.h>
#include <zlib.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

#include <algorithm>

namespace fs = std::filesystem;

namespace sleuth {
namespace {

/// Past this, a file is hashed whole, and a timestamp in it masks all of it.
constexpr std::size_t mostTextBytes = std::size_t{16} << 20;
/// Past these, an archive is hashed as it is.
constexpr std::int64_t mostUnpackedBytes = std::int64_t{4} << 30;
constexpr int deepestPacking = 4;

std::vector<std::string> filesWrittenUnder(const fs::path& root) {
    std::vector<std::string> files;
    std::error_code error;
    fs::recursive_directory_iterator entry(root, fs::directory_options::skip_permission_denied, error);
    for (; !error && entry != fs::recursive_directory_iterator(); entry.increment(error)) {
        const std::string path = entry->path().string().substr(root.string().size());
        std::error_code ignored;
        if (!entry->is_symlink(ignored)) // The copy is ours, whatever the script made of its mode.
            fs::permissions(*entry, fs::perms::owner_all, fs::perm_options::add, ignored);
        // Libraries keep shared memory there.
        if ((entry->is_symlink(ignored) || entry->is_regular_file(ignored)) && !path.starts_with("/dev/shm/"))
            files.push_back(path);
    }
    std::ranges::sort(files);
    return files;
}

bool isAsAnImportLeftIt(const fs::path& root, const std::string& file, const WrittenByImports& byImports) {
    const auto first = byImports.lower_bound({file, 0});
    if (first == byImports.end() || first->first != file || fs::is_symlink(root.string() + file))
        return false;
    const Bytes bytes = mapFile(fs::path(root.string() + file));
    const uLong checksum = ::crc32_z(0, reinterpret_cast<const Bytef*>(bytes.view.data()), bytes.view.size());
    return byImports.contains({file, static_cast<std::uint32_t>(checksum)});
}

std::uint64_t hashOf(std::span<const std::byte> bytes, std::uint64_t seed = 0) {
    return XXH3_64bits_withSeed(bytes.data(), bytes.size(), seed);
}

/// Its elements alone: the file also has the gaps of views, padding, and keys that may be addresses.
/// Nothing unless every part of the file was read.
std::optional<std::string> linesOfTensors(const fs::path& path, const std::string& name) {
    TensorFile file;
    try {
        file = readTensorFile(path);
    } catch (const BadFile&) {
        return std::nullopt;
    }
    if (!file.unread.empty() || !file.notes.empty())
        return std::nullopt;
    std::ranges::move(file.plainValues, std::back_inserter(file.tensors));
    std::ranges::stable_sort(file.tensors, {}, &NamedTensor::name);
    std::string lines;
    for (const NamedTensor& tensor : file.tensors) {
        const TensorValue& value = tensor.value;
        std::uint64_t hash = hashOf(value.values.bytes.read().view);
        for (const auto& [part, array] : value.parts)
            hash = hashOf(array.bytes.read().view, hash);
        lines += fmt::format("{}: {}{} {}", name, tensor.named ? tensor.name + ", " : "", value.dtype().name(),
                             shapeText(value.shape));
        // Text may hold a temporary name or a date, which can be masked only where it is spelled out.
        if (value.dtype().name() == "text" && value.shape.empty()) {
            const Bytes text = value.values.bytes.read();
            lines.append(": ").append(textOf(text.view).substr(0, textOf(text.view).find_last_not_of('\0') + 1));
        } else {
            lines += fmt::format(" with the hash x{:016x}", hash);
        }
        lines += '\n';
    }
    return lines;
}

class WrittenFileReader {
public:
    WrittenFileReader(fs::path scratch, Run& run)
        : scratch_(std::move(scratch)), run_(run),
          savedTensors_(std::ranges::count(run.captures, Role::Saved, &Capture::role) > 0) {}

    void add(const fs::path& copy) {
        const std::string name = copy.filename();
        unpackingRoom_ = mostUnpackedBytes;
        try {
            run_.writtenText += fs::is_symlink(copy)
                                    ? fmt::format("{}: a link to {}\n", name, fs::read_symlink(copy).string())
                                    : linesOf(copy, name, 0);
        } catch (const std::runtime_error& failure) {
            run_.omissions.push_back({name, Role::Saved, failure.what()});
        }
    }

private:
    std::string linesOf(const fs::path& path, const std::string& name, int depth) {
        const Bytes bytes = mapFile(path);
        const std::string_view contents = textOf(bytes.view);
        if (isBinaryTensorFile(path))
            if (std::optional<std::string> lines = linesOfTensors(path, name))
                return std::move(*lines);
        if (depth < deepestPacking)
            if (std::optional<std::string> lines = linesOfMembers(contents, name, depth))
                return std::move(*lines);
        if (contents.size() <= textRoom_ && contents.find('\0') == std::string_view::npos)
            return linesOfText(contents, name);
        if (pt::holdsPickledStorage(contents)) {
            // If the tensors were captured as they were saved, no more than the rest of the file is lost.
            run_.omissions.push_back({name, savedTensors_ ? Role::Leftover : Role::Saved,
                                      "it is a pickle that holds its tensors' addresses; `torch.save` writes none"});
            return "";
        }
        return fmt::format("{}: bytes with the hash x{:016x}\n", name, hashOf(bytes.view));
    }

    std::optional<std::string> linesOfMembers(std::string_view contents, const std::string& name, int depth) {
        const fs::path copy = scratch_ / fmt::format("member-{}", depth);
        std::vector<std::pair<std::string, std::string>> members;
        const auto take = [&](const std::string& member) {
            if (!member.ends_with("/.data/serialization_id")) // torch's hash of the other members.
                members.emplace_back(member, linesOf(copy, member.empty() ? name : name + "/" + member, depth + 1));
        };
        if (!unpack(contents, copy, unpackingRoom_, take))
            return std::nullopt;
        std::ranges::sort(members);
        std::string all;
        for (const auto& [member, lines] : members)
            all += lines.empty() && !member.empty() ? fmt::format("{}/{}:\n", name, member) : lines;
        return all;
    }

    std::string linesOfText(std::string_view contents, const std::string& name) {
        std::string lines;
        while (!contents.empty()) {
            const std::string_view line = contents.substr(0, contents.find('\n'));
            lines.append(name).append(": ").append(line).append("\n");
            contents.remove_prefix(std::min(contents.size(), line.size() + 1));
        }
        textRoom_ -= std::min(textRoom_, lines.size());
        return lines;
    }

    fs::path scratch_;
    Run& run_;
    bool savedTensors_;
    std::size_t textRoom_ = mostTextBytes;
    std::int64_t unpackingRoom_ = 0;
};

} // namespace

void readWrittenFiles(const fs::path& root, const fs::path& scratch, const WrittenByImports& byImports, Run& run) {
    run.writtenFiles = filesWrittenUnder(root);
    std::erase_if(run.writtenFiles, [&](const std::string& file) { return isAsAnImportLeftIt(root, file, byImports); });
    WrittenFileReader reader(scratch, run);
    for (const std::string& file : run.writtenFiles)
        reader.add(root.string() + file);
}

} // namespace sleuth

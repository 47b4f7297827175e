#include "core/launch/written_files.h"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>

namespace fs = std::filesystem;

namespace sleuth {
namespace {

/// Past this, files are hashed whole, and a timestamp in one masks all of it.
constexpr std::size_t mostTextBytes = std::size_t{16} << 20;

std::vector<std::string> filesWrittenUnder(const fs::path& root) {
    std::vector<std::string> files;
    std::error_code error;
    fs::recursive_directory_iterator entry(root, fs::directory_options::skip_permission_denied, error);
    for (; !error && entry != fs::recursive_directory_iterator(); entry.increment(error)) {
        const std::string path = entry->path().string().substr(root.string().size());
        std::error_code ignored;
        // Libraries keep shared memory there.
        if (entry->is_regular_file(ignored) && !path.starts_with("/dev/shm/"))
            files.push_back(path);
    }
    std::ranges::sort(files);
    return files;
}

} // namespace

void readWrittenFiles(const fs::path& root, Run& run) {
    run.writtenFiles = filesWrittenUnder(root);
    const bool savedTensors = std::ranges::count(run.captures, Role::Saved, &Capture::role) > 0;
    for (const std::string& file : run.writtenFiles) {
        const std::string copy = root.string() + file;
        if (fs::is_symlink(copy) || ::access(copy.c_str(), R_OK) != 0)
            continue;
        const Bytes bytes = Blob(copy, fs::file_size(copy), nullptr).read();
        std::string_view contents(reinterpret_cast<const char*>(bytes.view.data()), bytes.view.size());
        const std::string name = fs::path(file).filename();
        if (run.writtenText.size() + contents.size() > mostTextBytes || contents.find('\0') != std::string_view::npos) {
            if (!savedTensors)
                run.writtenText +=
                    fmt::format("{}: bytes with the hash x{:016x}\n", name, std::hash<std::string_view>()(contents));
            continue;
        }
        while (!contents.empty()) {
            const std::string_view line = contents.substr(0, contents.find('\n'));
            run.writtenText.append(name).append(": ").append(line).append("\n");
            contents.remove_prefix(std::min(contents.size(), line.size() + 1));
        }
    }
}

} // namespace sleuth

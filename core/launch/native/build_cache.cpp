#include "core/launch/native/build_cache.h"

#include "core/base/files.h"
#include "core/base/wait.h"
#include "core/launch/user_settings.h"
#include "core/model/scenario.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>

#include <algorithm>
#include <sstream>

namespace fs = std::filesystem;

namespace sleuth {
namespace {

constexpr std::chrono::days keptUnused{30};

std::string digestOf(std::string_view bytes) {
    const XXH128_hash_t hash = XXH3_128bits(bytes.data(), bytes.size());
    return fmt::format("{:016x}{:016x}", hash.high64, hash.low64);
}

fs::path cacheFolder() {
    return userCacheFolder() / "programs";
}

void removeUnusedEntries(const fs::path& cache) {
    std::error_code error;
    for (const fs::directory_entry& entry : fs::directory_iterator(cache, error)) {
        const auto used = fs::last_write_time(entry.path() / "lock", error);
        if (!error && fs::file_time_type::clock::now() - used > keptUnused)
            fs::remove_all(entry.path(), error);
    }
}

} // namespace

CacheEntry::CacheEntry(const fs::path& source, const std::string& toolchain, const std::stop_token& stop)
    // The path counts too, since the program names it in its debug information.
    : programName_(source.stem()),
      folder_(cacheFolder() / digestOf(fmt::format("{}\n{}\n{}", toolchain, source.string(), readFile(source)))) {
    std::error_code error;
    fs::create_directories(folder_, error);
    lock_ = Descriptor(::open((folder_ / "lock").c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0600));
    if (lock_.get() < 0)
        throw CannotRun(fmt::format("compiled programs cannot be kept in {} ({}); set XDG_CACHE_HOME to another folder",
                                    folder_.parent_path().string(),
                                    error ? error.message() : std::generic_category().message(errno)));
    ::futimens(lock_.get(), nullptr);
    waitForLock(lock_, stop);
}

CacheEntry::~CacheEntry() {
    std::error_code ignored;
    fs::remove_all(folder_ / "draft", ignored);
}

/// Named after its inputs, so that a new build never replaces a program that someone is running.
fs::path CacheEntry::programFor(const BuildInputs& inputs) const {
    std::string state;
    for (const std::string& source : inputs.sources)
        state += fmt::format("{} {}\n", source, digestOf(readFile(source)));
    std::error_code missing;
    for (const std::string& library : inputs.libraries)
        state += fmt::format("{} {} {}\n", library, fs::file_size(library, missing),
                             fs::last_write_time(library, missing).time_since_epoch().count());
    return folder_ / digestOf(state) / programName_;
}

std::optional<fs::path> CacheEntry::find() const {
    BuildInputs inputs;
    for (const auto& [name, paths] : {std::pair{"sources", &inputs.sources}, {"libraries", &inputs.libraries}}) {
        std::istringstream list(readFile(folder_ / name));
        for (std::string path; std::getline(list, path);)
            paths->insert(path);
    }
    const fs::path program = programFor(inputs);
    return fs::exists(program) ? std::optional(program) : std::nullopt;
}

fs::path CacheEntry::beginBuild() {
    removeUnusedEntries(folder_.parent_path());
    fs::path draft = folder_ / "draft";
    fs::remove_all(draft);
    fs::create_directory(draft);
    buildBegan_ = fs::last_write_time(draft);
    return draft;
}

fs::path CacheEntry::keep(const fs::path& program, const BuildInputs& inputs) const {
    fs::path kept = programFor(inputs);
    const auto now = fs::file_time_type::clock::now();
    for (const std::string& source : inputs.sources)
        if (const auto written = fs::last_write_time(source); written > buildBegan_ && written <= now)
            throw CannotRun(fmt::format("`{}` was changed while it was being compiled", source));
    writeFile(folder_ / "sources", fmt::format("{}", fmt::join(inputs.sources, "\n")));
    writeFile(folder_ / "libraries", fmt::format("{}", fmt::join(inputs.libraries, "\n")));
    fs::create_directory(kept.parent_path());
    if (!fs::exists(kept))
        fs::rename(program, kept);
    return kept;
}

} // namespace sleuth

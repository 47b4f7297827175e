// Temporary files, which libc would otherwise make with calls that cannot be hooked. Their names are the same in every
// run, and cannot clash, since each run has its own files.
#include "core/guest/files/hooks/hook.h"
#include "core/guest/heap/block.h"

#include <pthread.h>

namespace sleuth::files {
namespace {

constexpr std::string_view placeholder = "XXXXXX";
constexpr std::string_view letters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789";

// A count for each pattern: a library may take a name as it is loaded, which a forked run has skipped.
std::array<std::atomic<uint64_t>, 256> namesTaken;
// Sets a process's names apart from those of its parent and its siblings.
uint64_t processLineage = 0;
std::atomic<uint64_t> forksMade = 0;

uint64_t hashOf(std::string_view text) {
    uint64_t hash = 0;
    for (const char character : text)
        hash = heap::scramble(hash + static_cast<unsigned char>(character));
    return hash;
}

[[gnu::constructor]] void followLineage() {
    if (const char* worker = std::getenv("TENSORSLEUTH_WORKER"))
        processLineage = hashOf(worker);
    // The fork server's own forks do not count.
    pthread_atfork([] { forksMade += view::isActive() ? 1 : 0; }, nullptr,
                   [] { processLineage = view::isActive() ? heap::scramble(processLineage + forksMade) : 0; });
}

template <typename Make>
int makeUnique(char* pattern, int suffixSize, Make make) {
    const std::string_view text = pattern;
    if (suffixSize < 0 || text.size() < placeholder.size() + suffixSize ||
        !text.substr(0, text.size() - suffixSize).ends_with(placeholder))
        return fail(EINVAL);
    char* blanks = pattern + text.size() - suffixSize - placeholder.size();
    const uint64_t kind = hashOf(text);
    for (int attempt = 0; attempt < TMP_MAX; ++attempt) {
        uint64_t number =
            heap::scramble(heap::scramble(kind ^ processLineage) + ++namesTaken[kind % namesTaken.size()]);
        for (size_t index = 0; index < placeholder.size(); ++index, number /= letters.size())
            blanks[index] = letters[number % letters.size()];
        const int result = make();
        if (result >= 0 || errno != EEXIST)
            return result;
    }
    return -1;
}

} // namespace

SLEUTH_HOOK int mkostemps(char* pattern, int suffixSize, int flags) {
    if (!view::isActive())
        return libc::mkostemps(pattern, suffixSize, flags);
    return makeUnique(pattern, suffixSize, [&] {
        return open(pattern, (flags & ~O_ACCMODE) | O_RDWR | O_CREAT | O_EXCL, S_IRUSR | S_IWUSR);
    });
}
SLEUTH_ALIAS(mkostemps64, mkostemps);

SLEUTH_HOOK int mkostemp(char* pattern, int flags) {
    return mkostemps(pattern, 0, flags);
}
SLEUTH_ALIAS(mkostemp64, mkostemp);

SLEUTH_HOOK int mkstemps(char* pattern, int suffixSize) {
    return mkostemps(pattern, suffixSize, 0);
}
SLEUTH_ALIAS(mkstemps64, mkstemps);

SLEUTH_HOOK int mkstemp(char* pattern) {
    return mkostemps(pattern, 0, 0);
}
SLEUTH_ALIAS(mkstemp64, mkstemp);

SLEUTH_HOOK char* mkdtemp(char* pattern) noexcept {
    if (!view::isActive())
        return libc::mkdtemp(pattern);
    return makeUnique(pattern, 0, [&] { return mkdir(pattern, S_IRWXU); }) == 0 ? pattern : nullptr;
}

SLEUTH_HOOK FILE* tmpfile() {
    if (!view::isActive())
        return libc::tmpfile();
    auto name = std::to_array(P_tmpdir "/tmpfXXXXXX");
    const int descriptor = mkstemp(name.data());
    if (descriptor < 0)
        return nullptr;
    unlink(name.data());
    FILE* stream = fdopen(descriptor, "w+b");
    if (stream == nullptr)
        kernel::call(SYS_close, descriptor);
    return stream;
}
SLEUTH_ALIAS(tmpfile64, tmpfile);

} // namespace sleuth::files

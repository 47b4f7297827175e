// tensorsleuth-unpickle zip|legacy
//     Lists the tensors of the pickle on standard input, which must be a file. See core/formats/torch/listing.h.

#include "core/formats/torch/listing.h"

#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include <cstdio>
#include <new>

namespace {

void limitSelf() {
    const rlimit seconds{30, 31};
    ::setrlimit(RLIMIT_CPU, &seconds);
#if !defined(__SANITIZE_ADDRESS__) && !defined(__SANITIZE_THREAD__) // They reserve terabytes.
    const rlimit bytes{rlim_t{4} << 30, rlim_t{4} << 30};
    ::setrlimit(RLIMIT_AS, &bytes);
#endif
}

} // namespace

int main(int count, char** arguments) {
    using namespace sleuth::pt;
    const off_t size = ::lseek(STDIN_FILENO, 0, SEEK_END);
    if (count != 2 || size < 0)
        return 2;
    const auto length = static_cast<std::size_t>(size);
    const void* bytes = size == 0 ? "" : ::mmap(nullptr, length, PROT_READ, MAP_PRIVATE, STDIN_FILENO, 0);
    if (bytes == MAP_FAILED)
        return 2;
    limitSelf();
    std::string answer;
    try {
        const Form form = std::string_view(arguments[1]) == "legacy" ? Form::Legacy : Form::Zip;
        answer = encodeListing(listPickle({static_cast<const char*>(bytes), length}, form));
    } catch (const std::bad_alloc&) {
        answer = encodeListing({.refusal = "its pickle needs more than the limit of 4 GiB of memory"});
    }
    return std::fwrite(answer.data(), 1, answer.size(), stdout) == answer.size() && std::fflush(stdout) == 0 ? 0 : 2;
}

// Under Valgrind, each process says whether memcheck sees its heap, and which CPU it is shown.

#include "core/guest/capture/client_requests.h"
#include "core/guest/capture/messages.h"
#include "core/guest/heap/plan.h"

#include <pthread.h>
#include <unistd.h>
#if defined(__x86_64__)
#include <cpuid.h>
#elif defined(__aarch64__)
#include <sys/auxv.h>
#endif

#include <cstdlib>
#include <cstring>

// Past our own allocator, which may be filling.
extern "C" void* __libc_malloc(std::size_t);
extern "C" void __libc_free(void*);

namespace sleuth::capture {
namespace {

/// Under the names that /proc/cpuinfo has for them. That file shows the real CPU, even to a program in Valgrind.
template <typename Visitor>
void forEachCpuFeature([[maybe_unused]] const Visitor& visit) {
#if defined(__x86_64__)
    enum Register { Eax, Ebx, Ecx, Edx };
    struct Feature {
        const char* name;
        unsigned leaf;
        unsigned subleaf;
        Register holder;
        unsigned bit;
    };
    constexpr Feature features[] = {
        {"sse4_2", 1, 0, Ecx, 20},      {"avx", 1, 0, Ecx, 28},        {"avx2", 7, 0, Ebx, 5},
        {"fma", 1, 0, Ecx, 12},         {"avx_vnni", 7, 1, Eax, 4},    {"avx512f", 7, 0, Ebx, 16},
        {"avx512bw", 7, 0, Ebx, 30},    {"avx512dq", 7, 0, Ebx, 17},   {"avx512vl", 7, 0, Ebx, 31},
        {"avx512_vnni", 7, 0, Ecx, 11}, {"avx512_bf16", 7, 1, Eax, 5}, {"amx_tile", 7, 0, Edx, 24}};
    for (const Feature& feature : features) {
        unsigned words[4] = {};
        __get_cpuid_count(feature.leaf, feature.subleaf, &words[Eax], &words[Ebx], &words[Ecx], &words[Edx]);
        if ((words[feature.holder] >> feature.bit & 1) != 0)
            visit(feature.name);
    }
#elif defined(__aarch64__)
    if ((getauxval(AT_HWCAP) & HWCAP_ASIMD) != 0)
        visit("asimd");
    if ((getauxval(AT_HWCAP) & HWCAP_SVE) != 0)
        visit("sve");
#endif
}

bool freshBlockIsUndefined() {
    void* block = __libc_malloc(1);
    unsigned char bits = 0;
    const bool undefined = VALGRIND_GET_VBITS(block, &bits, 1) == bitsWereRead && bits != 0;
    __libc_free(block);
    return undefined;
}

void greet() {
    // The allocator reads this when the run starts, which is later.
    if (const char* file = std::getenv(fillSwitchVariable); file && access(file, F_OK) == 0)
        unsetenv(heap::offVariable);
    char features[256] = {};
    char* end = features;
    forEachCpuFeature([&](const char* name) { end = stpcpy(stpcpy(end, " "), name); });
    VALGRIND_PRINTF("%s %s %d%s\n", message::prefix, message::greeting, freshBlockIsUndefined() ? 1 : 0, features);
}

[[gnu::constructor]] void greetInEveryProcess() {
    if (RUNNING_ON_VALGRIND == 0)
        return;
    greet();
    pthread_atfork(nullptr, nullptr, greet); // A forked child gets an XML file of its own.
}

} // namespace
} // namespace sleuth::capture

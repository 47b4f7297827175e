// The native scenario of tests/cli/test_memcheck.py. Its argument chooses the fault.

#include <tensorsleuth/probe.h>

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <string>
#include <unistd.h>
#include <vector>

// NOLINTBEGIN
using tensorsleuth::probe;

// So that stack garbage is equal in all runs, and only memcheck can tell.
void clearStack() {
    volatile char bytes[4096];
    for (auto& byte : bytes)
        byte = 0;
}
void copyLocal(int* out, int written) {
    int local[64];
    for (int index = 0; index < written; ++index)
        local[index] = 1;
    std::memcpy(out, local, 16);
}
void fromStack(int* out, int written) {
    clearStack();
    copyLocal(out, written);
}
int* firstBlock() {
    return (int*)std::malloc(16);
}
int* secondBlock() {
    return (int*)std::malloc(16);
}
volatile int zero = 0;
// Memcheck gives both halves of the word the newer origin, which is the stack.
int throughWord(int value) {
    union {
        int halves[2];
        long word;
    } pair;
    pair.halves[0] = value;
    volatile long word = pair.word;
    return (int)word;
}

int main(int, char** words) {
    const std::string mode = words[1];
    int out[8] = {};
    if (mode == "stack" || mode == "twin") {
        fromStack(out, mode == "stack" ? 2 : 4);
        probe("out", out, 4);
    } else if (mode == "printed") {
        fromStack(out, 2);
        std::printf("%d\n", out[3]);
    } else if (mode == "branch") {
        fromStack(out, 2);
        if (out[3] == 7)
            zero = 1;
        probe("out", out, 2);
    } else if (mode == "sources") {
        int* blocks[] = {firstBlock(), secondBlock()};
        for (int round = 0; round < 150; ++round)
            probe("round", blocks[round % 2][0] * zero);
        for (int index = 0; index < 3; ++index)
            out[index] = blocks[0][index] * zero;
        fromStack(out + 4, 3);
        probe("mixed", out, 8);
    } else if (mode == "misnamed") {
        out[0] = throughWord(*firstBlock() * zero);
        out[1] = *(new int)*zero;
        if (out[0] == 7)
            zero = 1;
        probe("out", out, 4);
    } else if (mode == "large") {
        std::vector<int> many(10000);
        for (int index = 0; index < 5000; ++index)
            many[index] = *firstBlock() * zero;
        for (int index = 5000; index < 10000; index += 4)
            fromStack(&many[index], 0);
        probe("many", many);
    } else if (mode == "folded") {
        for (int round = 0; round < 1000; ++round)
            probe("value", round);
        fromStack(out, 2);
        probe("value", out[3]);
    } else if (mode == "freed") {
        int* block = (int*)std::calloc(4, 4);
        std::free(block);
        probe("stale", block, 4);
    } else if (mode == "overread") {
        out[7] = ((int*)std::calloc(4, 4))[6];
        probe("out", out, 4);
    } else if (mode == "exec") {
        std::puts("before");
        std::fflush(stdout);
        execlp("true", "true", nullptr);
    } else if (mode == "avx512") {
        probe("before", out, 4);
#ifdef __x86_64__
        asm volatile("vpxord %zmm0, %zmm0, %zmm0");
#endif
        probe("after", out, 4);
    }
}
// NOLINTEND

#include <tensorsleuth/probe.h>

#include <cstdio>
#include <cstdlib>
#include <cstring>

// Marks of 5 students (columns) in 4 tests.
unsigned marks[4][5] = {
    {60, 72, 90, 55, 81},
    {64, 70, 86, 61, 79},
    {58, 78, 94, 59, 85},
    {66, 76, 90, 65, 83},
};

unsigned total(int student) {
    unsigned sum = 0;
    for (auto& test : marks)
        sum += test[student];
    return sum;
}

int main() {
    auto* sums = (unsigned*)malloc(20);
    // memset(sums, 0, 20);

    // Two students at a time, for speed.
    for (int s = 0; s + 1 < 5; s += 2) {
        sums[s] = total(s);
        sums[s + 1] = total(s + 1);
    }

    unsigned mean[5];
    for (int s = 0; s < 5; ++s) {
        mean[s] = sums[s] >> 2; // Divides by 4.
        printf("student %d: %u\n", s, mean[s]);
    }
    tensorsleuth::probe("mean", mean);
    free(sums);
}

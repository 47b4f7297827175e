// Makes one error of each sort, for Valgrind to report.

#include <cstdlib>

// NOLINTBEGIN
volatile int sink;

void branchOnStack() {
    int unwritten[2];
    if (unwritten[1] == 7)
        sink = 1;
}

int* allocate() {
    return static_cast<int*>(std::malloc(4 * sizeof(int)));
}

void release(int* block) {
    std::free(block);
}

int main() {
    branchOnStack();
    int* block = allocate();
    if (block[0] == 7)
        sink = 2;
    sink = block[5];
    release(block);
    block[1] = 3;
}
// NOLINTEND

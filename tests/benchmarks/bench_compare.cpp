// bench_compare FIRST SECOND DTYPE WIDTH: prints how many elements of two raw files differ, then the least seconds
// that comparing them as captures takes, and copying one of them in memory. compare_captures.py drives it.

#include "core/tensor/compare.h"

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstring>
#include <filesystem>
#include <fstream>

using namespace sleuth;

namespace {

std::vector<std::byte> bytesOf(const char* path) {
    std::vector<std::byte> bytes(std::filesystem::file_size(path));
    std::ifstream(path, std::ios::binary).read(reinterpret_cast<char*>(bytes.data()), std::ssize(bytes));
    return bytes;
}

template <typename Work>
double leastSecondsFor(const Work& work) {
    double least = 1e9;
    for (int round = 0; round < 7; ++round) {
        const auto start = std::chrono::steady_clock::now();
        work();
        least = std::min(least, std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
    }
    return least;
}

} // namespace

int main(int count, char** arguments) {
    if (count != 5)
        return 2;
    const DType dtype(arguments[3], std::strtoul(arguments[4], nullptr, 10));
    std::vector<std::byte> copy = bytesOf(arguments[1]);
    const Shape shape{copy.size() / dtype.bytes()};
    const TensorValue first{shape, "strided", {dtype, shape, Blob(arguments[1], copy.size(), nullptr)}};
    const TensorValue second{shape, "strided", {dtype, shape, Blob(arguments[2], copy.size(), nullptr)}};
    const std::vector<std::byte> source = bytesOf(arguments[2]);
    ValueDifference difference;
    const double comparing = leastSecondsFor([&] { difference = compareBits(first, second); });
    const double copying = leastSecondsFor([&] { std::memcpy(copy.data(), source.data(), copy.size()); });
    std::printf("%lu %g %g\n", difference.elements.count(), comparing, copying);
}

// Re-creation: a gemm whose scratch block is only partly written. Unlike in oneDNN, it matters here.
//
// C = (A - zeroPoint) B is computed as A B - zeroPoint * (the column sums of B), with the sums in a scratch block.
// They are taken two columns at a time, and an odd last column is forgotten.
//   (no argument)  The bug: the last column of C holds garbage.
//   memset         The block is cleared. Valgrind is silent, every run agrees, and the last column is still wrong.
//   fixed          The last column is summed too.

#include <tensorsleuth/probe.h>

#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <string>

constexpr int m = 6;
constexpr int n = 5;
constexpr int k = 7;
constexpr int zeroPoint = 3;

using MatrixA = std::uint8_t[m][k];
using MatrixB = std::int8_t[k][n];
using MatrixC = std::int64_t[m][n];

std::int32_t sumOfColumn(const MatrixB& b, int column) {
    std::int32_t sum = 0;
    for (const auto& row : b)
        sum += row[column];
    return sum;
}

void gemm(const MatrixA& a, const MatrixB& b, MatrixC& c, const std::string& variant) {
    auto* sums = static_cast<std::int32_t*>(std::aligned_alloc(64, 64));
    if (variant == "memset")
        std::memset(sums, 0, 64);
    for (int column = 0; column + 1 < n; column += 2) {
        sums[column] = sumOfColumn(b, column);
        sums[column + 1] = sumOfColumn(b, column + 1);
    }
    if (variant == "fixed" && n % 2 == 1)
        sums[n - 1] = sumOfColumn(b, n - 1);

    for (int row = 0; row < m; ++row) {
        for (int column = 0; column < n; ++column) {
            c[row][column] = -std::int64_t{zeroPoint} * sums[column];
            for (int term = 0; term < k; ++term)
                c[row][column] += std::int64_t{a[row][term]} * b[term][column];
        }
    }
    std::free(sums);
}

int main(int count, char** arguments) {
    MatrixA a;
    MatrixB b;
    MatrixC c;
    for (int index = 0; index < m * k; ++index)
        a[index / k][index % k] = static_cast<std::uint8_t>(1 + index % 9);
    for (int index = 0; index < k * n; ++index)
        b[index / n][index % n] = static_cast<std::int8_t>(index % 11 - 4);
    gemm(a, b, c, count > 1 ? arguments[1] : "");
    tensorsleuth::probe("c", c);

    int wrong = 0;
    for (int index = 0; index < m * n; ++index) {
        int right = 0;
        for (int term = 0; term < k; ++term)
            right += (a[index / n][term] - zeroPoint) * b[term][index % n];
        if (c[index / n][index % n] != right)
            ++wrong;
    }
    std::printf("Checked against plain loops: %d of %d elements are wrong.\n", wrong, m * n);
}

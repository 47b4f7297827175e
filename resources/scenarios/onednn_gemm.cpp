// oneDNN's int8 gemm computes with scratch memory that it never wrote. Run it with --memcheck.
//
// A patch proposed to clear the scratch block, and its reviewer asked three questions:
//   Does that fix anything? No value depends on the block, so it only silences Valgrind.
//   Do the zeros change results? No: the baseline, in which new blocks hold zeros, is that patch.
//   Is it fixed in a later version? No: 2.3, 2.6.3 and 3.13.4 all leave the last column undefined, and right.
// The correct twin, `float32`, calls dnnl_sgemm. To try another oneDNN, name it in CXXFLAGS and LDFLAGS.

#include <dnnl.h>
#include <tensorsleuth/probe.h>

#include <cstdint>
#include <cstdio>
#include <string>
#include <vector>

constexpr int m = 6;
constexpr int n = 5;
constexpr int k = 7;

dnnl_status_t gemm(const std::uint8_t* a, const std::int8_t* b, std::int32_t* c) {
    const std::int32_t offset = 0;
    return dnnl_gemm_u8s8s32('N', 'N', 'F', m, n, k, 1, a, k, 0, b, n, 0, 0, c, n, &offset);
}

dnnl_status_t gemm(const float* a, const float* b, float* c) {
    return dnnl_sgemm('N', 'N', m, n, k, 1, a, k, b, n, 0, c, n);
}

template <typename A, typename B, typename C>
int multiplyAndCheck() {
    std::vector<A> a(std::size_t{m} * k);
    std::vector<B> b(std::size_t{k} * n);
    std::vector<C> c(std::size_t{m} * n);
    for (int index = 0; index < m * k; ++index)
        a[index] = static_cast<A>(1 + index % 9);
    for (int index = 0; index < k * n; ++index)
        b[index] = static_cast<B>(index % 11 - 4);
    if (gemm(a.data(), b.data(), c.data()) != dnnl_success)
        return 1;
    tensorsleuth::probe("c", c.data(), {m, n});

    int wrong = 0;
    for (int index = 0; index < m * n; ++index) {
        C right = 0;
        for (int term = 0; term < k; ++term)
            right += a[index / n * k + term] * b[term * n + index % n];
        if (c[index] != right)
            ++wrong;
    }
    std::printf("Checked against plain loops: %d of %d elements are wrong.\n", wrong, m * n);
    return 0;
}

int main(int count, char** arguments) {
    // Valgrind has no AVX-512, and both kinds of evidence must be about the same kernel.
    if (dnnl_set_max_cpu_isa(dnnl_cpu_isa_avx2) != dnnl_success)
        std::puts("Checked: this oneDNN cannot be held to AVX2, so memcheck may see another kernel than the fills.");
    if (count > 1 && arguments[1] == std::string("float32"))
        return multiplyAndCheck<float, float, float>();
    return multiplyAndCheck<std::uint8_t, std::int8_t, std::int32_t>();
}

// Re-creation: a blocked int64 kernel that stores inside its loop over K, as FBGEMM's does.
//
// The first block of terms overwrites the product, and later blocks add to it, so nobody has to clear it.
// But with K = 0 there is no first block. The correct twin, `fixed`, stores after the loop.

#include <ATen/core/Tensor.h>
#include <ATen/ops/arange.h>
#include <ATen/ops/empty.h>
#include <tensorsleuth/probe.h>

#include <algorithm>
#include <string>

constexpr int64_t blockTerms = 4;

int64_t sumOfBlock(const at::Tensor& left, const at::Tensor& right, int64_t row, int64_t column, int64_t start) {
    const auto a = left.accessor<int64_t, 2>();
    const auto b = right.accessor<int64_t, 2>();
    int64_t sum = 0;
    for (int64_t k = start; k < std::min(start + blockTerms, left.size(1)); ++k)
        sum += a[row][k] * b[k][column];
    return sum;
}

at::Tensor multiplyStoringInside(const at::Tensor& left, const at::Tensor& right) {
    at::Tensor product = at::empty({left.size(0), right.size(1)}, at::kLong);
    auto c = product.accessor<int64_t, 2>();
    for (int64_t start = 0; start < left.size(1); start += blockTerms)
        for (int64_t row = 0; row < product.size(0); ++row)
            for (int64_t column = 0; column < product.size(1); ++column)
                c[row][column] = (start == 0 ? 0 : c[row][column]) + sumOfBlock(left, right, row, column, start);
    return product;
}

at::Tensor multiplyStoringAfter(const at::Tensor& left, const at::Tensor& right) {
    at::Tensor product = at::empty({left.size(0), right.size(1)}, at::kLong);
    auto c = product.accessor<int64_t, 2>();
    for (int64_t row = 0; row < product.size(0); ++row) {
        for (int64_t column = 0; column < product.size(1); ++column) {
            int64_t sum = 0;
            for (int64_t start = 0; start < left.size(1); start += blockTerms)
                sum += sumOfBlock(left, right, row, column, start);
            c[row][column] = sum;
        }
    }
    return product;
}

int main(int count, char** arguments) {
    const bool fixed = count > 1 && arguments[1] == std::string("fixed");
    const auto multiply = fixed ? multiplyStoringAfter : multiplyStoringInside;
    const at::Tensor left = at::arange(30, at::kLong).reshape({5, 6});
    const at::Tensor right = at::arange(30, at::kLong).reshape({6, 5});

    tensorsleuth::probe("six_terms", multiply(left, right));
    // (5, 0) @ (0, 5): the right answer is 25 zeros.
    tensorsleuth::probe("no_terms", multiply(left.narrow(1, 0, 0), right.narrow(0, 0, 0)));
}

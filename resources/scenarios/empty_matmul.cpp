// An int64 matrix product over no terms is never written (libtorch 1.11 with FBGEMM, on a CPU with AVX-512).
//
// FBGEMM's int64 kernel stores its result inside its loop over the terms, and here that loop has no turn.
// The correct twin, `float32`, takes another kernel. To try another libtorch, name it in CXXFLAGS and LDFLAGS.

#include <ATen/Version.h>
#include <ATen/core/Tensor.h>
#include <ATen/ops/arange.h>
#include <ATen/ops/linalg_multi_dot.h>
#include <ATen/ops/matmul.h>
#include <tensorsleuth/probe.h>

#include <cstdio>
#include <string>

int main(int count, char** arguments) {
    const std::string variant = count > 1 ? arguments[1] : "int64";
    if (variant == "torch-build") // How tensorsleuth learns whether this libtorch can show the bug.
        return std::puts(at::show_config().c_str()) < 0;

    const at::ScalarType dtype = variant == "float32" ? at::kFloat : at::kLong;
    const at::Tensor left = at::arange(15, dtype).reshape({5, 3}).narrow(1, 0, 0);
    const at::Tensor right = at::arange(15, dtype).reshape({3, 5}).narrow(0, 0, 0);

    // (5, 0) @ (0, 5): the right answer is 25 zeros, in each form.
    tensorsleuth::probe("matmul", at::matmul(left, right));
    tensorsleuth::probe("rmatmul", left.matmul(right)); // What Python's right.__rmatmul__(left) calls.
    tensorsleuth::probe("multi_dot", at::linalg_multi_dot({left, right}));
}

"""<tensorsleuth/probe.h>."""
import os
import subprocess

import pytest

from conftest import Sleuth
from test_native import HEADERS, assert_refused, build
from test_native_compile import run_source

PROBE = "#include <tensorsleuth/probe.h>\n"

EVERY_FORM = """
    #include <tensorsleuth/probe.h>
    #include <complex>
    #include <string>
    #include <vector>
    int main() {
        float* block = new float[8];
        for (int index : {0, 1, 2, 4, 5})
            block[index] = 1;
        const std::size_t rows = 2;
        tensorsleuth::probe("shaped", block, {rows, 4});
        tensorsleuth::probe(std::string("strided"), block, {rows, 3}, {4, 1});
        tensorsleuth::probe("counted", block, 3);
        tensorsleuth::probe("counted", block, std::vector<int>{1, 2});
        tensorsleuth::probe("number", block[7]);
        tensorsleuth::probe("vector", std::vector<std::complex<double>>(3));
        const short table[2][3] = {};
        tensorsleuth::probe("table", table);
        tensorsleuth::probe("none", std::vector<unsigned char>());
        tensorsleuth::probe("a \\"flag\\" \\xFF\\n\\u00e9", true);
    }
"""


@pytest.mark.parametrize("compiler, flags", [
    ("g++", "-std=c++11 -no-pie -fno-pie"),
    pytest.param("g++", "-std=c++20 -O2 -fno-exceptions -s -Wno-maybe-uninitialized", marks=pytest.mark.slow),
    pytest.param("clang++", "-std=c++11", marks=pytest.mark.slow)])
def test_every_form(sleuth: Sleuth, compiler: str, flags: str) -> None:
    strict = ["-Wall", "-Wextra", "-Wpedantic", "-Wconversion", "-Wshadow", "-Werror"]
    program = build(sleuth, EVERY_FORM, *strict, *flags.split(), compiler=compiler)
    result = sleuth.run(program)
    assert [(capture["name"], capture["line"], capture["dtype"], capture["shape"])
            for capture in result.json["captures"]] == [
        ("shaped", 10, "float32", [2, 4]), ("strided", 11, "float32", [2, 3]), ("counted", 12, "float32", [3]),
        ("counted#2", 13, "float32", [1, 2]), ("number", 14, "float32", []), ("vector", 15, "complex128", [3]),
        ("table", 17, "int16", [2, 3]), ("none", 18, "uint8", [0]), ('a "flag" ??\u00e9', 19, "bool", [])]
    assert {name: result.elements(name) for name in result.names if result.elements(name)} == {
        "shaped": {"uninitialized": [3, 6, 7]}, "strided": {"uninitialized": [5]}, "number": {"uninitialized": [0]}}

    alone = subprocess.run([program], capture_output=True)
    assert (alone.returncode, alone.stdout, alone.stderr) == (0, b"", b"")


@pytest.mark.parametrize("call, words", [
    ('probe("x", (float*)0, 3)', "null"), ('probe("x", &one, {2, -1})', "negative"),
    ('probe("x", &one, {1L << 40, 1L << 40})', "larger than"), ('probe("x", &one, {1, 1}, {1})', "strides"),
    ('probe("x", fork() ? (wait(0), exit(0), 0) : one)', "child process")])
def test_what_cannot_be_captured_is_not_clean(sleuth: Sleuth, call: str, words: str) -> None:
    source = PROBE + HEADERS + "#include <sys/wait.h>\n"
    source += f'int main() {{ float one = 1; puts("1"); tensorsleuth::{call}; }}'
    assert_refused(run_source(sleuth, source), "`x` was not tested", words)


def test_a_struct_is_refused_for_its_padding(sleuth: Sleuth) -> None:
    source = PROBE + 'struct { char a; int b; } pair; int main() { tensorsleuth::probe("pair", pair); }'
    assert_refused(run_source(sleuth, source), "tensorsleuth::probe takes")


def test_captures_past_the_limit_are_still_compared(sleuth: Sleuth) -> None:
    result = run_source(sleuth, PROBE + """
        int main() {
            for (int step = 0; step < 1100; ++step)
                tensorsleuth::probe("step", step == 1050 ? *new int : 0);
        }
    """)
    assert len(result.names) == 1001 and result.elements("probes (the rest)") == {"uninitialized": [0]}, result


def needs_libtorch() -> None:
    if not os.path.exists("/usr/include/ATen/ATen.h"):
        pytest.skip("libtorch's headers are not installed")


TENSORS = """
    #include <ATen/ATen.h>
    #include <c10/core/CPUAllocator.h>
    #include <tensorsleuth/probe.h>
    using tensorsleuth::probe;

    struct Pool : c10::Allocator {
        at::DataPtr allocate(size_t size) const override { return {(next += size + 64) - size, at::kCPU}; }
        mutable char* next = new char[1 << 20];
    };

    int main(int count, char** words) {
        if (count > 1 && words[1] == std::string("pool")) {
            c10::SetCPUAllocator(new Pool, 1);
            return probe("ones", at::ones({2})), 0;
        }
        if (count > 1)
            return probe("grad", at::Tensor()), 0;
        c10::SetCPUAllocator(c10::GetDefaultCPUAllocator(), 1);
        const at::Tensor grid = at::empty({2, 3});
        grid[0].fill_(1);
        probe("transposed", grid.t());
        probe("row", grid[0].expand({2, 3}).to(at::kBFloat16));
        probe("conjugate", at::complex(grid, grid).conj());
        probe("zero", at::_efficientzerotensor({2}));
        const at::Tensor places = at::arange(3), values = grid.flatten().narrow(0, 1, 3);
        probe("coo", at::sparse_coo_tensor(at::stack({places, places}), values, {3, 3}));
        const auto csr = at::TensorOptions(at::kFloat).layout(at::kSparseCsr);
        probe("csr", at::sparse_csr_tensor(at::arange(4), places, values, {3, 3}, csr));
        probe("csc", at::eye(3).to_sparse_csc());
        probe("quantized", at::quantize_per_tensor(grid[0], 0.5, 1, at::kQUInt8));
        probe("unseeded", at::rand({2}));
        at::manual_seed(3);
        probe("seeded", at::rand({2}).requires_grad_());
    }
"""


@pytest.mark.slow
def test_tensors(sleuth: Sleuth) -> None:
    needs_libtorch()
    result = run_source(sleuth, TENSORS)
    assert {name: result.elements(name) for name in result.names} == {
        "transposed": {"uninitialized": [1, 3, 5]}, "row": {}, "conjugate": {"uninitialized": [3, 4, 5]}, "zero": {},
        "coo": {"uninitialized": [8]}, "csr": {"uninitialized": [8]}, "csc": {}, "quantized": {},
        "unseeded": {"rng": [0, 1]}, "seeded": {}}, result
    assert [result.capture(name)["dtype"] for name in ("row", "conjugate", "quantized")] == [
        "bfloat16", "complex64", "quint8"]
    assert [result.capture(name)["layout"] for name in ("coo", "csr", "csc")] == [
        "sparse_coo", "sparse_csr", "sparse_csc"]
    assert "malformed" not in result.notes and "libtorch" in result.json["environment"]["libraries"]

    assert_refused(run_source(sleuth, TENSORS, "--", "pool"), "the allocator given to libtorch")
    assert_refused(run_source(sleuth, TENSORS, "--", "undefined"), "the tensor is undefined")

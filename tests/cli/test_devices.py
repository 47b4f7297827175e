"""Memory that our allocator does not own: what gets the fills there, and what the verdict may claim of it."""
import functools
import os
import shutil
import subprocess
from pathlib import Path

import pytest

ALLOCATORS = Path(__file__).parent / "allocators"
PARTLY = "device only `empty` tensors were filled"
LAZY = """
        import torch
        import torch._lazy.ts_backend
        torch._lazy.ts_backend.init()"""


@pytest.fixture(scope="session")
def preload(tmp_path_factory):
    """Puts libraries of the folder `allocators` under a Sleuth's scripts."""
    folder = tmp_path_factory.mktemp("allocators")

    @functools.lru_cache(maxsize=None)
    def build(name):
        if not shutil.which("c++"):
            pytest.skip("needs a C++ compiler")
        soname = ["-Wl,-soname,libcuda.so.1"] if name == "mock_cuda" else []
        subprocess.run(["c++", "-std=c++20", "-O1", "-w", "-shared", "-fPIC", "-static-libstdc++",
                        "-Wl,--exclude-libs,ALL", *soname, ALLOCATORS / f"{name}.cpp", "-o", folder / f"{name}.so"],
                       check=True)
        return str(folder / f"{name}.so")

    def put_under(sleuth, *names):
        sleuth.needs_torch(least=(1, 13))
        sleuth.environment["LD_PRELOAD"] = ":".join(map(build, names))
        return sleuth

    return put_under


def ledger(result, part):
    return [entry["text"] for entry in result.json["ledger"][part] if entry["code"].startswith("device-")]


def culprit_of(result, name):
    culprit = result.capture(name)["findings"][0]["culprit"]
    return culprit["line"], culprit.get("op"), culprit["fault_in"]


@functools.lru_cache(maxsize=None)
def torch_says(python, expression):
    return subprocess.run([python, "-c", f"import sys, torch; sys.exit(not ({expression}))"]).returncode == 0


# torch with an allocator of its own on the CPU, as on AArch64.

def test_each_way_to_unwritten_memory_gets_its_elements_and_line(any_sleuth, preload):
    result = preload(any_sleuth, "own_pool").script("""
        import torch
        like = torch.empty_like(torch.ones(2, 2, dtype=torch.float64).t())
        like[0] = 1
        with torch.inference_mode():
            new = like.new_empty(3, dtype=torch.int16)
            new[1:] = 1
        grown = torch.ones(3)
        grown.resize_(5)
        class Row(torch.Tensor):
            pass
        row = Row(2)
        row[0] = 1
        print(like, new, grown, row)
    """)
    found = {name: (result.elements(name), *culprit_of(result, name)) for name in ("like", "new", "grown", "row")}
    assert found == {"like": ({"uninitialized": [2, 3]}, 2, "aten::empty_like", "script"),
                     "new": ({"uninitialized": [0]}, 5, "aten::new_empty", "script"),
                     "grown": ({"uninitialized": [3, 4]}, 8, "aten::resize_", "script"),
                     "row": ({"uninitialized": [1]}, 11, "aten::empty", "unknown")}, result


def test_a_block_is_named_with_its_size_and_its_tensor(sleuth, preload):
    """It is longer than the tile that a pattern is copied in, and only an ordinary value passes the test of range."""
    result = preload(sleuth, "own_pool").script("""
        import torch
        spare, table = torch.empty(3).zero_(), torch.empty(300_000)
        table[:-2] = 0
        print("usual", ((table > 0.5) & (table < 2))[-3:])
    """)
    assert result.elements("usual") == {"uninitialized": [1, 2]}, result
    assert "asks for a block of 1200000 bytes at repro.py:2" in result.stdout
    assert result.json["groups"][0]["captures"][0] == "table"


def test_the_verdict_claims_only_empty_tensors(any_sleuth, preload):
    source = """
        import torch
        torch.manual_seed(0)
        net = torch.nn.Sequential(torch.nn.Linear(2, 2), torch.nn.ReLU())
        net(torch.Tensor([1, 2])).sum().backward()
        print(torch.eye(2).to_sparse(), torch.eye(2).to_sparse_csr(), torch.empty(2, device="meta").resize_(3).shape)
        print(torch.quantize_per_tensor(torch.ones(2), 0.5, 0, torch.qint8).clone())
    """
    result = preload(any_sleuth, "own_pool").script(source)
    assert (result.verdict, result.status) == ("stable", 0), result
    assert "while some memory," in result.reason and "on the cpu " + PARTLY in result.reason
    assert {"uninitialized", "out-of-bounds", "use-after-free"} & set(result.json["tested"]) == {"uninitialized"}
    assert ledger(result, "varied") == ["`empty` tensors on the cpu device"]
    assert "freed memory on the cpu device" in ledger(result, "not_varied")[0]
    assert any_sleuth.script(source, "--fail-on", "memory").status == 2


def test_without_those_fills_nothing_is_claimed(sleuth, preload):
    sleuth.environment["TENSORSLEUTH_DEVICE_FILLS"] = "0"
    result = preload(sleuth, "own_pool").script("import torch\nprint(torch.ones(2))\n")
    assert (result.verdict, result.json["code"]) == ("inconclusive", "other-allocator"), result


def test_a_freed_fill_does_not_blame_its_line_for_an_operators_output(sleuth, preload):
    """torch 1.13's `baddbmm` reads its own unwritten output here, which would get the block of line 2."""
    sleuth.needs_torch(least=(1, 13), below=(2, 0))
    result = preload(sleuth, "own_pool").script("""
        import torch
        ones = torch.ones(1, 4, 4)
        torch.empty(16)
        print("out", torch.baddbmm(ones, ones, ones, beta=0))
    """)
    assert result.culprits("uninitialized") == [] and PARTLY in result.reason, result


@pytest.mark.slow
def test_compiled_code_stays_compiled_and_its_buffers_are_filled(any_sleuth, preload):
    any_sleuth.needs_torch(least=(2, 4))
    any_sleuth.environment["CONDA_PREFIX"] = str(Path(any_sleuth.python).parents[1])
    result = preload(any_sleuth, "own_pool").script("""
        import torch
        @torch.library.custom_op("mine::copy_head", mutates_args=["out"])
        def copy_head(values: torch.Tensor, out: torch.Tensor) -> None:
            out[:3] = values[:3]
        @torch.compile(fullgraph=True)
        def doubled(values):
            buffer = torch.empty_like(values)
            copy_head(values, buffer)
            return buffer * 2
        print("out", doubled(torch.ones(4)))
        graphs = torch._dynamo.utils.counters["stats"]["unique_graphs"]
        assert graphs == 1, graphs
    """, "--no-origin", "--timeout", "600")
    assert result.elements("out")["uninitialized"] == [3], result
    assert result.json["runs"][0]["outcome"]["kind"] == "finished"


@pytest.mark.slow
def test_a_spawned_worker_fills_too(sleuth, preload):
    result = preload(sleuth, "own_pool").script("""
        import multiprocessing
        import torch
        def work():
            print("row", torch.empty(2))
        if __name__ == "__main__":
            worker = multiprocessing.get_context("spawn").Process(target=work)
            worker.start()
            worker.join()
    """, "--no-origin")
    assert result.elements("row") == {"uninitialized": [0, 1]}, result


# torch's `lazy` device needs no hardware. Its tensors have no address.

def test_another_device_type(any_sleuth):
    any_sleuth.needs_torch(least=(1, 13))
    result = any_sleuth.script(LAZY + """
        steady = torch.ones(2).to("lazy") * 2
        drawn = torch.cat([torch.ones(1), torch.rand(1)]).to("lazy") * 2
    """)
    assert (result.elements("steady"), result.elements("drawn")) == ({}, {"rng": [1]}), result
    # Nothing was allocated there through `empty`, so no canary was tried.
    assert "the memory of the lazy device was not varied" in result.reason and not ledger(result, "varied")


def test_garbage_on_a_device_and_on_the_cpu_beside_it(any_sleuth):
    any_sleuth.needs_torch(least=(1, 13))
    result = any_sleuth.script(LAZY + """
        there = torch.empty(3, device="lazy")
        here = torch.empty_like(torch.ones(2))
        print("out", torch.where(torch.tensor([True, False, True]).to("lazy"), there * 0, torch.ones(3).to("lazy")))
        print(here)
    """)
    assert (result.elements("out"), result.elements("here")) == ({"uninitialized": [0, 2]}, {"uninitialized": [0, 1]})
    assert culprit_of(result, "out") == (4, "aten::empty", "script"), result
    assert culprit_of(result, "here") == (5, "aten::empty_like", "script")
    assert ledger(result, "varied") == ["`empty` tensors on the lazy device"]


def kernel_script(device, error):
    """The kernel stands for one that adds with atomics: its last digits differ in every process."""
    return LAZY + f"""
        import os
        def scatter(values):
            return (values.cpu() * (1 + {error} * (1 + os.getpid() % 61))).to(values.device)
        library = torch.library.Library("mine", "DEF")
        library.define("scatter(Tensor values) -> Tensor")
        library.impl("scatter", scatter, "CompositeExplicitAutograd")
        total = torch.ops.mine.scatter(torch.ones(2).to("{device}"))
        print("out", total * 3)
    """


def test_a_kernel_that_only_rounds_differently_is_named_and_is_no_fault(any_sleuth):
    any_sleuth.needs_torch(least=(1, 13))
    result = any_sleuth.script(kernel_script("lazy", 2e-7))
    finding, = result.capture("out")["findings"]
    assert (result.status, finding["cause"], finding["rounding"]) == (0, "scheduling", True), result
    assert culprit_of(result, "out")[:2] == (10, "mine::scatter")
    assert "mine::scatter at repro.py:10 differs from run to run" in result.notes


def test_a_kernel_that_is_far_off_is_named_and_is_a_fault(sleuth):
    sleuth.needs_torch(least=(1, 13))
    result = sleuth.script(kernel_script("lazy", 0.1))
    assert (result.status, result.elements("out")) == (1, {"unexplained": [0, 1]}), result
    assert "mine::scatter at repro.py:10 differs by" in result.notes and result.culprits("unexplained") == [10]


# Our allocator for CUDA, on a mock of CUDA's runtime.

def test_the_cuda_allocator_under_real_kernels(sleuth, preload):
    """The kernels are the CPU's. One leaves its own output unwritten, and the others go astray."""
    result = preload(sleuth, "mock_cuda", "cpu_through_cuda").script("""
        import ctypes
        import torch
        def view(address, count):
            return torch.frombuffer((ctypes.c_float * count).from_address(address), dtype=torch.float32)
        table = torch.ones(4)
        print("beyond", view(table.data_ptr() + 8, 3) * 2)
        gone = torch.ones(2)
        stale = view(gone.data_ptr(), 2)
        del gone
        print("after", stale * 2)
        print("fresh", torch.empty(1) * 2)
    """)
    assert {name: (result.elements(name), culprit_of(result, name)[0]) for name in ("beyond", "after", "fresh")} == {
        "beyond": ({"out-of-bounds": [2]}, 6), "after": ({"use-after-free": [0, 1]}, 9),
        "fresh": ({"uninitialized": [0]}, 11)}, result


def test_the_cuda_allocator_says_why_it_is_not_in_use(sleuth):
    sleuth.needs_torch()
    if torch_says(sleuth.python, "torch.version.cuda"):
        pytest.skip("needs a torch without CUDA")
    result = sleuth.script("import torch\nprint(torch.ones(2))\n", "--cuda-allocator")
    assert result.verdict == "stable" and "is not in use: this torch is not built for CUDA" in result.notes, result


@pytest.fixture(params=["real", "mock"])
def on_gpu(request, any_sleuth, preload):
    """The mock runs no kernels, so a script for it only allocates and copies."""
    any_sleuth.needs_torch(least=(2, 0))
    if request.param == "real" and not torch_says(any_sleuth.python, "torch.cuda.is_available()"):
        (pytest.fail if os.environ.get("TENSORSLEUTH_TEST_GPU") else pytest.skip)("needs a GPU, and a torch for it")
    if request.param == "mock" and not torch_says(any_sleuth.python, "torch.version.cuda"):
        pytest.skip("needs a torch that is built for CUDA")
    any_sleuth.is_mock = request.param == "mock"
    return preload(any_sleuth, "mock_cuda") if any_sleuth.is_mock else any_sleuth


CLEAN_ON_GPU = """
    import torch
    def total():
        return torch.ones(3).cuda().cpu().sum().item()
    print(total())
"""


@pytest.mark.parametrize("options", [[], ["--cuda-allocator"]], ids=["dispatcher", "allocator"])
def test_gpu_garbage_gets_its_elements_and_line(on_gpu, options):
    result = on_gpu.script("""
        import torch
        row = torch.empty(3, device="cuda")
        row[:2].copy_(torch.ones(2))
        print("out", row.cpu() * 2)
    """, *options)
    assert result.elements("out") == {"uninitialized": [2]}, result
    assert culprit_of(result, "out") == (2, "aten::empty", "script")
    assert result.json["runs"][0]["process"] == "forked"


def test_gpu_canaries_decide_what_is_claimed(on_gpu):
    partly = on_gpu.script(CLEAN_ON_GPU)
    assert partly.verdict == "stable" and "on the cuda " + PARTLY in partly.reason, partly
    wholly = on_gpu.script(CLEAN_ON_GPU, "--cuda-allocator")
    assert wholly.verdict == "stable" and "device" not in wholly.reason, wholly
    assert (ledger(wholly, "varied"), ledger(wholly, "not_varied")) == (["the memory of the cuda device"], [])
    if on_gpu.is_mock:
        on_gpu.environment["MOCK_CUDA_LOSES_FILLS"] = "1"
        lost = on_gpu.script(CLEAN_ON_GPU)
        assert "the memory of the cuda device was not varied" in lost.reason and not ledger(lost, "varied"), lost


def test_gpu_accesses_astray_need_the_allocator(on_gpu):
    result = on_gpu.script("""
        import torch
        def view(address, count):
            device = torch.device("cuda", 0)
            storage = torch._C._construct_storage_from_data_pointer(address, device, 4 * count)
            return torch.empty(0, device=device).set_(storage)
        table = torch.ones(4).cuda()
        print("beyond", view(table.data_ptr() + 8, 3).cpu())
        gone = torch.ones(2).cuda()
        stale = view(gone.data_ptr(), 2)
        del gone
        print("after", stale.cpu())
        view(table.data_ptr() - 4, 1).copy_(torch.ones(1))
    """, "--cuda-allocator")
    assert (result.elements("beyond"), result.elements("after")) == ({"out-of-bounds": [2]}, {"use-after-free": [0, 1]})
    assert (culprit_of(result, "beyond")[0], culprit_of(result, "after")[0]) == (7, 10), result
    assert ("out-of-bounds", "heap") in result.run_findings


def test_gpu_kernels(on_gpu):
    if on_gpu.is_mock:
        pytest.skip("needs real kernels")
    result = on_gpu.script("""
        import torch
        values = torch.linspace(0.1, 1, 1_000_000, device="cuda")
        bins = torch.arange(1_000_000, device="cuda") % 64
        print("sums", torch.zeros(64, device="cuda").index_add_(0, bins, values))
        print("drawn", torch.rand(1, device="cuda"))
    """)
    assert result.elements("drawn") == {"rng": [0]} and list(result.elements("sums")) == ["scheduling"], result
    assert result.status == 0 and "aten::index_add_ at repro.py:4 differs from run to run" in result.notes

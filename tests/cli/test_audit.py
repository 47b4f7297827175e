"""Rounding against wrong results, under threads and under lower instruction sets."""
import os
import textwrap
from pathlib import Path

import pytest

two_cores = pytest.mark.skipif(len(os.sched_getaffinity(0)) < 2, reason="needs two cores")
has_avx2 = pytest.mark.skipif(" avx2 " not in Path("/proc/cpuinfo").read_text(), reason="needs AVX2")

# Rounding first and then an operator of the script's own, which may be wrong.
ROUNDS_THEN = """
    import os
    import torch
    library = torch.library.Library("own", "DEF")
    library.define("scale(Tensor values) -> Tensor")
    library.impl("scale", lambda values: values * (%s), "CPU")
    values = torch.randn(500_000, generator=torch.Generator().manual_seed(1)) + 3
    magnified = torch.sin(torch.stack([values[start:].sum() for start in range(8)]) * 1e3)
    print("out", torch.ops.own.scale(magnified))
"""


def marks(result):
    return {(finding["cause"], finding["rounding"]) for finding in result.capture("out")["findings"]}


@two_cores
def test_a_wrong_softmax_is_not_excused_as_a_maximum_would_be(sleuth):
    sleuth.needs_torch((1, 13))
    result = sleuth.script(textwrap.dedent(ROUNDS_THEN % "1") + textwrap.dedent("""
        aten = torch.library.Library("aten", "IMPL")
        aten.impl("_softmax", lambda values, axis, widens: values.exp() * torch.get_num_threads(), "CPU")
        print("shares", torch.ones(4).softmax(0))
    """))
    assert result.status == 1 and "aten::_softmax" in result.notes, result


@two_cores
def test_a_thread_bug_does_not_hide_behind_earlier_rounding(any_sleuth):
    any_sleuth.needs_torch((1, 13))
    result = any_sleuth.script(ROUNDS_THEN % "torch.get_num_threads()")
    assert (result.status, marks(result)) == (1, {("threads", False)}), result
    assert "own::scale at repro.py:8" in result.notes


@has_avx2
@pytest.mark.slow
def test_another_instruction_set_rounds(any_sleuth):
    any_sleuth.needs_torch((1, 13))
    result = any_sleuth.script(ROUNDS_THEN % "2", "--cpu-features")
    assert result.status == 0 and ("cpu-features", True) in marks(result), result


@has_avx2
@pytest.mark.slow
def test_a_kernel_that_is_wrong_on_one_instruction_set_is_no_rounding(sleuth):
    sleuth.needs_torch((1, 13))
    result = sleuth.script(ROUNDS_THEN % "2 if 'usage: AVX' in torch.__config__.show() else 3", "--cpu-features")
    assert result.status == 1 and ("cpu-features", False) in marks(result), result
    assert "own::scale at repro.py:8" in result.notes and result.culprits("cpu-features") == [8]


@has_avx2
def test_instruction_sets_are_varied_only_on_request(sleuth):
    source = "import numpy as np\nprint('out', np.arange(3))\n"
    assert "cpu-features" not in sleuth.script(source).json["tested"]
    result = sleuth.script(source, "--cpu-features")
    assert result.verdict == "stable" and "cpu-features" in result.json["tested"]


@has_avx2
@pytest.mark.slow
def test_numpy_is_held_to_lower_instruction_sets_too(any_sleuth):
    result = any_sleuth.script("""
        import sys
        import numpy as np
        core = sys.modules.get("numpy._core._multiarray_umath") or sys.modules["numpy.core._multiarray_umath"]
        print("out", np.array([any(core.__cpu_features__[name] for name in core.__cpu_dispatch__ if name in (
            "AVX2", "X86_V3"))]))
    """, "--cpu-features", "-o", "out.md")
    assert result.elements("out") == {"cpu-features": [0]} and "NumPy" not in result.notes, result
    assert "NPY_DISABLE_CPU_FEATURES=" in (any_sleuth.folder / "out.md").read_text()


@two_cores
def test_the_audit_sees_into_cond_and_runs_compiled_code(any_sleuth):
    any_sleuth.needs_torch((2, 4))
    result = any_sleuth.script(textwrap.dedent(ROUNDS_THEN % "torch.get_num_threads()").replace("print(", "# ") + (
        "torch.library.register_fake('own::scale', torch.empty_like)\n"
        "shifted = torch.compile(lambda x: x + 1, fullgraph=True, backend='eager')(magnified)\n"
        "print('out', torch.cond(shifted.sum() > 0, lambda x: torch.ops.own.scale(x), torch.neg, (shifted,)))\n"))
    assert result.status == 1 and "own::scale at repro.py:11" in result.notes, result

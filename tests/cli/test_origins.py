"""The allocation behind a finding, the line to look at, and whose fault it is."""
import shutil
import subprocess

import pytest


def blame(finding):
    culprit = finding["culprit"]
    return finding["origin"]["line"], culprit["line"], culprit["op"], culprit["fault_in"]


def only_finding(result, name):
    findings = result.capture(name)["findings"]
    assert len(findings) == 1, result
    return findings[0]


def trail(finding):
    return [(step["name"], step["count"]) for step in finding["origin"]["trail"]["steps"]]


def test_a_forgotten_parameter_is_the_scripts_fault(any_sleuth):
    any_sleuth.write("layers.py", """
        import torch
        class Shift(torch.nn.Module):
            def __init__(self):
                super().__init__()
                self.scale = torch.nn.Parameter(torch.empty(3).fill_(2))
                self.bias = torch.nn.Parameter(torch.empty(3))
    """)
    result = any_sleuth.script("""
        import torch
        from layers import Shift
        layer = Shift()
        print("out", layer.scale + layer.bias)
    """)
    finding = only_finding(result, "out")
    assert blame(finding) == (6, 6, "aten::empty", "script")
    origin = finding["origin"]
    assert origin["file"].endswith("layers.py") and origin["bytes"] == 12 and origin["source"].startswith("self.bias")
    assert [(frame["function"], frame["line"]) for frame in origin["python_stack"]] == [
        ("__init__", 6), ("<module>", 3)]
    assert any("c10::alloc_cpu" in (frame["function"] or "") for frame in origin["native_stack"])
    assert "nn.init" in finding["culprit"]["hint"]
    assert "look at layers.py:6" in result.reason


def test_each_of_several_origins_has_its_own_elements(sleuth):
    result = sleuth.script("""
        import numpy as np
        first = np.empty(2)
        scratch = np.empty(2)
        rows = [np.empty(1) for _ in range(3)]
        rows[1][0] = 0
        print("out", np.concatenate([first, np.ones(1), *rows]))
    """)
    assert [(finding["origin"]["line"], finding["elements"]) for finding in result.capture("out")["findings"]] == [
        (2, [[0, 2]]), (4, [[3, 4], [5, 6]])]
    assert result.capture("scratch")["findings"] == [] and "`scratch`" in result.notes


@pytest.mark.slow
def test_one_block_among_thousands_of_a_line(sleuth):
    result = sleuth.script("""
        import numpy as np
        total = 0
        for size in range(1, 3000):
            row = np.empty(size)
            row[:size - (size == 2900)] = 1
            total += row.sum()
        print("total", total)
    """)
    origin = only_finding(result, "total")["origin"]
    assert (origin["line"], origin["bytes"]) == (4, 2900 * 8)


def test_an_origin_that_cannot_be_confirmed_is_not_reported(sleuth):
    result = sleuth.script("""
        import numpy as np
        left = np.empty(1, np.int64)
        right = np.empty(1, np.int64)
        print("product", left * right)
        del left, right
    """)
    assert "origin" not in only_finding(result, "product")
    assert "No origin" in result.notes and "look at" not in result.reason


def test_an_operator_that_skips_its_output_is_the_culprit(sleuth):
    sleuth.needs_torch((1, 11))
    result = sleuth.script("""
        import torch
        sheet = torch.empty(3, 4)
        half = sheet[:, :2]
        torch._softmax(torch.zeros(3, 2), 1, False, out=half)
        print("half", half)
    """)
    assert blame(only_finding(result, "half")) == (2, 4, "aten::_softmax", "library")


@pytest.mark.parametrize("call, expected", [
    ("np.add(np.ones(2), 1, out=buffer[:2])", (2, 2, None, "script")),
    ("np.add(buffer, 1, out=buffer)", (2, 2, None, "script")),
    ("np.add(np.ones(4), 1, out=buffer, where=np.arange(4) < 2)", (2, 3, "numpy.add", "script")),
    ("dict(out=buffer)", (2, 2, None, "script")),
    ("try: np.add(np.ones(3), 1, out=buffer)\nexcept ValueError: pass", (2, 2, None, "script")),
    ("buffer = np.add(np.ones(4), 1,\n where=np.arange(4) < 2)", (3, 3, None, "script")),
], ids=["writes all it was given", "reads its output", "masked", "no operator", "raises",
        "masked on the next line"])
def test_an_operator_that_does_its_job_is_not_blamed(sleuth, call, expected):
    result = sleuth.script(f"import numpy as np\nbuffer = np.empty(4)\n{call}\nprint(buffer)\n")
    assert blame(only_finding(result, "buffer")) == expected


ASKING_LINES = [
    ("mk(3)", "start from `zeros`"),
    ("functools.partial(mk, 3)()", "start from `zeros`"),
    ("blank(3)", "start from `zeros`"),
    ("[np.zeros, blank][1](\n3)", "start from `zeros`"),
    ("Sized(3, 4)", "takes them as sizes"),
    ("getattr(torch.ones(1), 'resize' + '_')(40)", "`resize_` does not write"),
    ("np.add(np.ones(4), 1, where=np.arange(4) < 2)", "`where=` is false"),
    ("Learned(torch.FloatTensor(3))", "nn.init"),
    ("unfilled(torch.nn.Linear, 2, 2, bias=False).weight", "nn.init"),
    ("torch.nn.Linear(2, 2, bias=False, device='meta').to_empty(device='cpu').weight", "nn.init"),
]


@pytest.mark.parametrize("lines", [ASKING_LINES[:5], ASKING_LINES[5:]], ids=["aliases", "other ways"])
def test_blame_follows_what_was_called_and_not_how_it_is_spelled(sleuth, lines):
    sleuth.needs_torch((1, 11))
    result = sleuth.script("\n".join([
        "import functools, torch, numpy as np",
        "from numpy import empty as blank",
        "from torch import empty as mk, Tensor as Sized",
        "from torch.nn import Parameter as Learned",
        "from torch.nn.utils import skip_init as unfilled",
        *(f"print('made{number}', {line})" for number, (line, _) in enumerate(lines))]))
    for number, (line, hint) in enumerate(lines):
        culprit = only_finding(result, f"made{number}")["culprit"]
        assert culprit["fault_in"] == "script" and hint in culprit["hint"], line


def test_neither_a_comment_nor_a_name_makes_it_the_scripts_fault(sleuth):
    sleuth.write("site-packages/sloppy.py", """
        import numpy as np
        def ones(size):
            return np.empty(size)
    """)
    result = sleuth.script("""
        import sys
        import numpy as np
        sys.path.append("site-packages")
        from sloppy import ones as empty
        print("out", empty(3))  # Not np.empty(3), which is no Tensor(3).
    """)
    assert blame(only_finding(result, "out")) == (5, 5, None, "library")


def test_a_line_that_writes_every_element_is_not_blamed_for_its_gaps(sleuth):
    result = sleuth.script("""
        import torch
        gapped = torch.empty_strided((2,), (2,)).copy_(torch.ones(2))
        print("dense", gapped.as_strided((2,), (1,)))
    """)
    finding = only_finding(result, "dense")
    assert finding["origin"]["line"] == 2 and not finding.get("culprit")
    assert "has gaps between its elements, and they are read" in result.stdout


def test_the_scripts_own_code_is_not_taken_for_torchs(sleuth):
    result = sleuth.script("""
        import torch
        @torch.no_grad()
        def diff(values, out):
            out[1:] = values[1:] - values[:-1]
        class Forgetful(torch.nn.Linear):
            def reset_parameters(self):
                torch.nn.init.ones_(self.weight)
        steps = torch.empty(4)
        diff(torch.arange(4.0), out=steps)
        print(steps, "bias", Forgetful(1, 2).bias)
    """)
    assert blame(only_finding(result, "steps")) == (8, 8, "aten::empty", "script")
    culprit = only_finding(result, "bias")["culprit"]
    assert culprit["fault_in"] == "unknown" and "reset_parameters" in culprit["hint"]


def test_a_library_that_does_not_write_its_own_result(sleuth):
    sleuth.needs_torch((1, 13), below=(2, 0))
    assert blame(only_finding(sleuth.run("lstsq-zero-column"), "solution"))[2:] == ("aten::linalg_lstsq", "library")


@pytest.mark.parametrize("stride, offset, words", [(24, 24, "8 bytes past the end"), (-40, -40, "40 bytes before")])
def test_out_of_bounds_has_its_distance_and_the_line_that_read(sleuth, stride, offset, words):
    result = sleuth.script(f"""
        import numpy as np
        data = np.ones(2)
        view = np.lib.stride_tricks.as_strided(data, (2,), ({stride},))
        harmless = view.copy()[:1]
        doubled = view * 2
        print(doubled)
    """)
    finding = only_finding(result, "doubled")
    assert (blame(finding)[:2], finding["origin"]["offset"]) == ((2, 5), offset)
    assert words in result.stdout


def test_an_earlier_read_that_reaches_nothing_is_not_blamed(sleuth):
    result = sleuth.script("""
        import numpy as np
        import torch
        view = torch.from_numpy(np.lib.stride_tricks.as_strided(np.ones(2), (3,), (8,)))
        view.abs()
        print("doubled", view * 2)
    """)
    assert blame(only_finding(result, "doubled"))[:3] == (3, 5, "aten::mul")


def test_use_after_free_names_the_line_that_freed(any_sleuth):
    result = any_sleuth.script("""
        import torch
        weights = torch.ones(4)
        stale = weights.numpy()
        weights.share_memory_()
        print(stale)
    """)
    finding = only_finding(result, "stale")
    assert (blame(finding)[:2], finding["origin"]["freed"]["line"]) == ((2, 4), 4)


@pytest.mark.parametrize("statements, cause, lines", [
    ("pass\nnp.lib.stride_tricks.as_strided(data, (3,), (8,))[2] = 0", "out-of-bounds", (3, 5)),
    ("address = data.ctypes.data\ndel data\nctypes.memset(address, 1, 4)", "use-after-free", (3, 5)),
])
def test_a_stray_write_is_found_though_no_result_shows_it(sleuth, statements, cause, lines):
    result = sleuth.script(f"import ctypes\nimport numpy as np\ndata = np.ones(2)\n{statements}\nprint(np.ones(1))\n")
    assert (result.status, result.run_findings) == (1, {(cause, "heap")}), result
    assert blame(result.json["findings"][0])[:2] == lines


def test_the_trail_by_operator_goes_forward_and_backward(any_sleuth):
    any_sleuth.needs_torch((1, 13))
    result = any_sleuth.script("""
        import torch
        table = torch.empty(4)
        table[:3] = 1
        aside = table + 1
        weight = torch.ones(4, requires_grad=True)
        (weight * table.sin()).sum().backward()
        print("grad", weight.grad)
    """)
    finding = only_finding(result, "grad")
    assert trail(finding) == [("aten::empty", 4), ("aten::sin", 1), ("aten::mul", 1)]
    assert [step["backward"] for step in finding["origin"]["trail"]["steps"]] == [False, False, True]


def test_the_trail_by_line(sleuth):
    result = sleuth.script("""
        import numpy as np
        row = np.empty(3)
        row[:2] = 1
        grid = np.outer(row, np.ones(2))
        print(grid)
    """)
    assert trail(only_finding(result, "grid")) == [("row", 3), ("row", 1), ("grid", 2)]


@pytest.mark.parametrize("optimization", ["-O0", "-O1"])
def test_lines_of_a_native_program(sleuth, optimization):
    if not shutil.which("g++"):
        pytest.skip("needs g++")
    sleuth.write("repro.cpp", """
        #include <cstdio>
        #include <vector>
        int main(int count, char**) {
            int* unwritten = new int[4 * count];
            std::vector<int> values(4 * count, 1);
            std::printf("%d\\n", unwritten[count]);
            std::printf("%d\\n", values[-11 * count]);
        }
    """)
    subprocess.run(["g++", "-g", optimization, "repro.cpp", "-o", "repro"], cwd=sleuth.folder, check=True)
    findings = {finding["cause"]: finding for finding in sleuth.run("./repro", python=None).json["findings"]}
    assert blame(findings["uninitialized"]) == (4, 4, None, "script")
    assert (blame(findings["out-of-bounds"])[:2], findings["out-of-bounds"]["origin"]["offset"]) == ((5, 7), -44)

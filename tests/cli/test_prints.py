"""`tensorsleuth prints`, with the real printers."""
import json
import subprocess

import pytest

from conftest import OTHER_PYTHONS, SYSTEM_PYTHON, has_module, torch_version

pytestmark = pytest.mark.skipif(not has_module(SYSTEM_PYTHON, "numpy"), reason="needs NumPy")


def prints(sleuth, *words, python=True):
    report = sleuth.temporary.with_suffix(".json")
    report.unlink(missing_ok=True)
    choice = ["--python", sleuth.python] if python else []
    return sleuth.command("prints", *words, *choice, "--json", str(report), report=report)


def column(result, name, printer):
    return next(found for found in result.capture(name)["prints"] if found["printer"] == printer)


def counts(found):
    return {loss: group["count"] for loss, group in found["losses"].items()}


def run_python(sleuth, code):
    return subprocess.check_output([sleuth.python, "-W", "ignore", "-c", code], cwd=sleuth.folder, text=True)


@pytest.fixture
def without_torch(sleuth):
    """Importing torch fails, as if it were not installed."""
    sleuth.write("hidden/torch.py", "raise ModuleNotFoundError('No module named torch', name='torch')")
    sleuth.environment["PYTHONPATH"] = str(sleuth.folder / "hidden")
    return sleuth


def test_the_dtype_sweep(any_sleuth):
    any_sleuth.needs_torch()
    result = prints(any_sleuth, "dtype-sweep")
    assert result.status == 0 and len(result.names) >= 12 * 7, result
    for capture in result.json["captures"]:
        assert capture["name"].startswith(capture["dtype"] + " / ")
        assert counts(column(result, capture["name"], "exact")) == {"exact": 3}
        assert all(not found["unreadable"] and "wrong" not in (found["losses"] or {}) for found in capture["prints"])
    for printer in ("torchscript", "cpp"):
        lost = column(result, "int64 / 1e+10", printer)["losses"]["integer-digits-lost"]
        assert lost["example"] == "[0, 0] 10000000001 as 1.0000e+10" and lost["elements"] == [[0, 1], [2, 3]]
        assert counts(column(result, "complex64 / 1e+00", printer)) == {"imaginary-dropped": 3}
    assert counts(column(result, "int64 / 1e+10", "eager")) == {"exact": 3}
    assert column(result, "bfloat16 / 1e+00", "numpy")["error"] == "missing: NumPy has no bfloat16"
    assert "10000000001 as 1.0000e+10" in result.stdout and "1e-15   1e-10" in result.stdout


def test_the_csr_set(any_sleuth):
    any_sleuth.needs_torch(least=(1, 11))
    result = prints(any_sleuth, "csr-prints")
    whole = [capture for capture in result.json["captures"] if capture["layout"] == "sparse_csr"]
    assert len(whole) == 12 and len(result.names) == 48 and not any(capture["malformed"] for capture in whole), result
    assert column(result, "1000x10 float32 int32 / whole", "eager")["indices_lost"] == 995
    assert result.capture("10x10 float64 int32 / col_indices")["dtype"] == "int32"
    for printer in ("torchscript", "cpp"):
        assert column(result, "10x10 float64 int64 / whole", printer)["error"].startswith("it threw: ")


def test_every_sparse_layout_is_rebuilt_and_checked(any_sleuth):
    any_sleuth.needs_torch(least=(1, 13))
    any_sleuth.write("layouts.py", """
        import torch
        ends, along, blocks = torch.tensor([0, 1, 2]), torch.tensor([1, 0]), torch.arange(8.).reshape(2, 2, 2) / 3
        tensors = dict(
            coo=torch.sparse_coo_tensor([[2, 0], [1, 3]], [1 / 3, 2.], (3, 4)),
            csc=torch.sparse_csc_tensor(ends, along, torch.tensor([1 / 3, 2.]), (3, 2)),
            bsr=torch.sparse_bsr_tensor(ends, along, blocks, (4, 4)),
            bsc=torch.sparse_bsc_tensor(ends, along, blocks, (4, 4)),
            broken=torch.sparse_csr_tensor(ends.clone(), along, torch.ones(2), (2, 2)),
            quantized=torch.quantize_per_tensor(torch.tensor([1., 2.5]), 0.5, 3, torch.quint8))
        tensors["broken"].crow_indices()[2] = 9
        for name, tensor in tensors.items():
            print(name, tensor)
    """)
    result = prints(any_sleuth, "layouts.py", "--once", "--all")
    printed = run_python(any_sleuth, "import layouts")
    assert len(result.names) == 6, result
    for name in result.names:
        assert column(result, name, "eager")["text"] in printed
        assert set(counts(column(result, name, "eager"))) <= {"exact", "rounded"}
    assert [capture["malformed"] for capture in result.json["captures"]] == [
        None, None, None, None, "crow_indices ends in 9, not in nnz, which is 2", None]
    assert column(result, result.names[0], "cpp")["losses"]["rounded"]["elements"] == [[9, 10]]
    assert "    . . . @\n    . . . .\n    . @ . .\n" in result.stdout


def test_warns_of_a_finding_behind_the_ellipsis(without_torch):
    without_torch.write("repro.py", """
        import numpy as np
        out = np.empty(2000, np.float32)
        out[:500] = out[501:] = 1
        print("out:", out)
    """)
    result = prints(without_torch, "repro.py")
    hides, same = column(result, "out", "numpy")["warnings"]
    assert hides == "It hides 1 of the 1 elements with a finding, such as [500].", result
    assert same.endswith("differ, and print the same.") and hides in result.stdout
    assert column(result, "out", "exact")["warnings"] == []
    assert column(result, "out", "eager")["missing"] and "has no torch" in result.stdout


def test_a_saved_case_shows_its_prints_without_torch(sleuth, request):
    sleuth.needs_torch()
    sleuth.script("import numpy as np\nprint('out:', np.int64([10000000001, 2]))", "--save", "found.sleuth")
    request.getfixturevalue("without_torch")
    kept = prints(sleuth, "found.sleuth", python=False)
    assert counts(column(kept, "out", "torchscript")) == {"integer-digits-lost": 1, "exact": 1}, kept
    assert "saved in the case" in kept.notes
    assert column(prints(sleuth, "found.sleuth"), "out", "torchscript")["missing"]


def test_files_and_print_options(sleuth):
    sleuth.needs_torch()
    run_python(sleuth, "import numpy as np; np.savez('a.npz', x=np.array([1e-5, 1 / 3, 2, 3, 4.25]), y=np.ones(2))")
    result = prints(sleuth, "a.npz", "--capture", "x", "--precision", "2", "--threshold", "4", "--edge-items", "2",
                    "--no-sci-mode", "--line-width", "200")
    assert result.names == ["x"], result
    for printer in ("eager", "numpy"):
        assert counts(column(result, "x", printer)) == {"shown-as-zero": 1, "rounded": 1, "hidden": 1, "exact": 2}
    assert "hidden" not in counts(column(result, "x", "cpp"))


def test_two_files_that_differ_and_print_the_same(sleuth):
    run_python(sleuth, "import numpy as np; np.save('a.npy', [0.5, 1 / 3]); np.save('b.npy', [0.5, 1 / 3 + 1e-12])")
    result = prints(sleuth, "a.npy", "b.npy", "--printer", "numpy,exact", python=False)
    assert [found["warnings"] for found in result.json["captures"][0]["prints"]] == [
        ["Runs 1 and 2 differ, and print the same."], []], result


def test_a_long_print_is_refused_and_a_crash_costs_one_print(sleuth):
    run_python(sleuth, "import numpy as np; np.savez('a.npz', long=np.zeros(200_000), bad=np.int8([1]), good=[2])")
    sleuth.write("hook/sitecustomize.py", """
        import os, numpy
        def show(value):
            return os.abort() if isinstance(value, numpy.int8) else str(value)
        numpy.set_printoptions(formatter={"int": show})
        real = numpy.printoptions
        numpy.printoptions = lambda **options: real(formatter={"int": show}, **options)
    """)
    sleuth.environment["PYTHONPATH"] = str(sleuth.folder / "hook")
    result = prints(sleuth, "a.npz", "--printer", "numpy,exact", python=False)
    assert column(result, "bad", "numpy")["error"] == "it crashed (SIGABRT)", result
    assert column(result, "good", "numpy")["text"] == "[2]"
    assert counts(column(result, "long", "numpy")) == {"exact": 6, "hidden": 199_994}
    assert "the limit is 100000" in column(result, "long", "exact")["error"]


@pytest.mark.slow
def test_a_column_for_each_interpreter(sleuth):
    sleuth.needs_torch()
    if not OTHER_PYTHONS:
        pytest.skip("needs another torch")
    run_python(sleuth, "import numpy as np; np.save('a.npy', [1.5])")
    result = prints(sleuth, "a.npy", "--printer", "cpp", "--python", OTHER_PYTHONS[0])
    versions = [tuple(map(int, found["version"].split(".")[:2])) for found in result.json["captures"][0]["prints"]]
    assert versions == [torch_version(OTHER_PYTHONS[0]), torch_version(SYSTEM_PYTHON)], result


def test_expect_finds_no_change_in_todays_own_prints(any_sleuth):
    any_sleuth.needs_torch()
    any_sleuth.write("log.txt", run_python(any_sleuth, """if True:
        import numpy as np, torch
        torch.manual_seed(1)
        print("weights:", torch.randn(3, 9), "almost whole:", torch.tensor([1.00001, 2.]))
        print(torch.ones(2, requires_grad=True) * 2, torch.tensor([7], dtype=torch.int8), torch.zeros(0, 2))
        torch.jit.CompilationUnit("def show(x: Tensor):\\n    print(x)\\n").show(torch.rand(2, 3, 2, 12) / 1e6)
        print(np.arange(6).reshape(2, 3) / 7, repr(np.float16([1.5])))
        print(torch.arange(5000))
    """))
    result = prints(any_sleuth, "--expect", "log.txt")
    assert result.status == 0 and [old["changed"] for old in result.json["prints"]] == [False] * 8 + [None], result
    assert "cannot be rebuilt, as the ellipsis hides" in result.stdout


def test_expect_reports_changes_malformed_tensors_and_pairs(sleuth):
    sleuth.needs_torch(least=(1, 11))
    sleuth.write("old.txt", """
        tensor(crow_indices=tensor([0, 1, 2]), col_indices=tensor([1, 0]),
        values=tensor([0.2500, 8.0000]), size=(2, 2), nnz=2)
        tensor(crow_indices=tensor([0, 0, ..., 0, 0]), col_indices=tensor([1]),
        values=tensor([1.]), size=(4000, 2), nnz=1)
        eager: tensor([7.+2.j])
        scripted: tensor([7])
        [ CPUComplexFloatType{1} ]
        tensor([1,   2])
    """)
    result = prints(sleuth, "--expect", "old.txt", "-w")
    whole, elided, eager, scripted, spaced = result.json["prints"]
    assert result.status == 1 and whole["today"][0]["changes"] == ["`layout=` is new"], result
    assert not whole["malformed"] and elided["malformed"] == "crow_indices ends in 0, not in nnz, which is 1"
    assert scripted["twin"] == 2 and counts(scripted) == {"imaginary-dropped": 1} and eager["losses"] is None
    assert spaced["changed"] is False


def test_expect_never_passes_what_it_could_not_print(without_torch):
    without_torch.write("old.txt", "tensor([1, 2])\n[1 2]")
    result = prints(without_torch, "--expect", "old.txt")
    assert result.status == 2 and [old["changed"] for old in result.json["prints"]] == [None, False], result


@pytest.mark.parametrize("words, message", [
    (["--expect", "cut.txt"], "`cut.txt`, line 2: the print is cut off"),
    (["--expect", "prose.txt"], "has no tensor print"),
    (["--expect", "absent.txt"], "No such file"),
    (["--expect", "."], "Is a directory"),
    (["whole.txt", "--capture", "z"], "no capture is named `z`"),
    (["whole.txt", "--printer", "jax"], "there is no printer `jax`"),
    (["whole.txt", "--python", "/absent"], "there is no interpreter"),
    (["whole.txt", "--run", "4"], "there is no run 4"),
    ([], "name a script"),
])
def test_bad_input(sleuth, words, message):
    sleuth.write("cut.txt", "x\ntensor([1.,")
    sleuth.write("prose.txt", "nothing here")
    sleuth.write("whole.txt", "tensor([1.])")
    result = sleuth.command("prints", *words)
    assert result.status == 2 and message in result.stderr, result


def test_json_on_standard_output_stands_alone(sleuth):
    sleuth.write("whole.txt", "a: tensor([1.])")
    result = sleuth.command("prints", "whole.txt", "--printer", "exact", "--json", "-")
    assert json.loads(result.stdout)["captures"][0]["prints"][0]["text"] == "exact([1], dtype=float32, shape=(1,))"

"""Programs as people really write them: packages, workers, extensions, long loops."""
import os
import shutil
import sysconfig

import pytest

from conftest import has_module


def culprit_of(result, name):
    findings = result.capture(name)["findings"]
    assert len(findings) == 1 and findings[0].get("culprit"), result
    return os.path.basename(findings[0]["culprit"]["file"]), findings[0]["culprit"]["line"]


def preimported(result):
    return result.json["environment"]["python"]["preimported"]


def write_package(sleuth, folder):
    sleuth.write(folder + "shop/__init__.py", "")
    sleuth.write(folder + "shop/parts/rows.py", """
        import numpy as np
        def make(written):
            row = np.empty(3)
            row[:written] = 1
            return row
    """)
    sleuth.write(folder + "shop/__main__.py", """
        import argparse, sys
        from .parts import rows
        parser = argparse.ArgumentParser()
        parser.add_argument("--written", type=int, required=True)
        assert (sys.argv[0], __package__) == (__file__, "shop")
        print("row", rows.make(parser.parse_args().written))
    """)


@pytest.mark.parametrize("folder", ["", "site-packages/"], ids=["here", "installed"])
def test_a_package_run_as_a_module(sleuth, folder):
    write_package(sleuth, folder)
    sleuth.environment["PYTHONPATH"] = str(sleuth.folder / "site-packages")
    faulty = sleuth.run("shop", "-m", "--", "--written", "2")
    assert (faulty.elements("row"), culprit_of(faulty, "row")) == ({"uninitialized": [2]}, ("rows.py", 3))
    assert sleuth.run("shop", "-m", "--", "--written", "3").verdict == "stable"
    assert folder or preimported(faulty) == ["numpy"]


@pytest.mark.parametrize("words, expected", [
    (["absent"], "no module `absent`"), (["shop.absent"], "No module named shop.absent"),
    (["shop/__main__.py"], "a module's name"), (["shop"], "--written"), (["shop", "extra"], "after --")])
def test_a_module_that_cannot_run(sleuth, words, expected):
    write_package(sleuth, "")
    result = sleuth.command("run", "--python", sleuth.python, "-m", *words)
    assert result.status == 2 and expected in result.stdout + result.stderr, result


@pytest.mark.parametrize("method", ["fork", "spawn", pytest.param("forkserver", marks=pytest.mark.slow)])
def test_the_origin_in_a_worker(sleuth, method):
    sleuth.write("late.py", "import numpy as np\ndef make():\n    return np.empty(2)\n")
    result = sleuth.script(f"""
        import multiprocessing
        import numpy as np
        def work():
            import late
            return late.make(), np.random.default_rng().random(1)
        if __name__ == "__main__":
            with multiprocessing.get_context({method!r}).Pool(1) as pool:
                garbage, drawn = pool.apply(work)
            print(garbage, drawn)
    """)
    assert (result.elements("garbage"), result.elements("drawn")) == ({"uninitialized": [0, 1]}, {"rng": [0]})
    assert culprit_of(result, "garbage") == ("late.py", 3)


def test_another_python_as_a_subprocess_keeps_its_own_sitecustomize(sleuth):
    sleuth.write("site/sitecustomize.py", "GREETING = 'hello'\n")
    sleuth.environment["PYTHONPATH"] = str(sleuth.folder / "site")
    sleuth.write("child.py", """
        import sitecustomize
        import numpy as np
        print(sitecustomize.GREETING, np.empty(1).item())
    """)
    result = sleuth.script("import subprocess, sys\nsubprocess.run([sys.executable, 'child.py'], check=True)\n")
    assert result.run_findings == {("uninitialized", "text")}, result
    finding = result.json["findings"][0]
    assert finding["seen"][0] == "hello 0.0"
    assert (os.path.basename(finding["culprit"]["file"]), finding["culprit"]["line"]) == ("child.py", 3)


@pytest.mark.slow
def test_the_origin_in_a_data_loaders_worker_and_in_torchscript(any_sleuth):
    any_sleuth.write("data.py", """
        import torch
        class Rows(torch.utils.data.Dataset):
            def __len__(self):
                return 2
            def __getitem__(self, index):
                return torch.empty(2)
    """)
    result = any_sleuth.script("""
        import torch
        from data import Rows
        class Padding(torch.nn.Module):
            def forward(self, x):
                return torch.cat([x, torch.empty(1)])
        padding = torch.jit.script(Padding())
        print("padded", padding(torch.ones(2)))
        print("rows", torch.cat(list(torch.utils.data.DataLoader(Rows(), num_workers=2))))
    """)
    assert (result.elements("padded"), culprit_of(result, "padded")) == ({"uninitialized": [2]}, ("repro.py", 7))
    assert culprit_of(result, "rows") == ("data.py", 6)


@pytest.mark.slow
def test_a_cpp_extension_is_built_once_and_its_fault_is_found(sleuth):
    if not shutil.which("ninja") or not os.path.exists(sysconfig.get_path("include") + "/Python.h"):
        pytest.skip("needs ninja and Python's headers")
    sleuth.write("kernel.cpp", """
        #include <Python.h>
        static PyObject* total(PyObject*, PyObject*) {
            volatile float* scratch = new float[4];
            scratch[0] = 1;
            const float sum = scratch[0] + scratch[1];
            delete[] scratch;
            return PyFloat_FromDouble(sum);
        }
        static PyMethodDef methods[] = {{"total", total, METH_NOARGS, nullptr}, {}};
        static PyModuleDef definition = {PyModuleDef_HEAD_INIT, "kernel", nullptr, -1, methods};
        PyMODINIT_FUNC PyInit_kernel() { return PyModule_Create(&definition); }
    """)
    sleuth.environment["TORCH_EXTENSIONS_DIR"] = str(sleuth.folder / "built")
    # The time of building is a result here, so a second build would be a finding.
    result = sleuth.script("""
        import os
        import torch
        from torch.utils.cpp_extension import load
        kernel = load("kernel", ["kernel.cpp"])
        print("built", torch.tensor(os.stat(kernel.__file__).st_mtime_ns))
        print("total", torch.tensor(kernel.total()))
    """)
    assert (result.elements("built"), result.elements("total")) == ({}, {"uninitialized": [0]}), result
    assert culprit_of(result, "total") == ("repro.py", 6)
    assert not (sleuth.folder / "built").exists()


def test_a_heavy_library_is_imported_once(sleuth):
    if not has_module(sleuth.python, "sympy"):
        pytest.skip("needs SymPy")
    result = sleuth.script("from sympy.abc import x\nprint(x + x)\n")
    assert (result.verdict, preimported(result)) == ("stable", ["sympy", "sympy.abc"]), result


@pytest.mark.parametrize("source, is_shared", [
    ("VALUE = 1", True), ("import random\nrandom.seed(0)", False), ("open('log.txt', 'w').close()", False),
    ("import polars", False)], ids=["harmless", "seeds", "writes", "loads a pool"])
def test_an_unknown_library_is_imported_once_if_that_is_harmless(sleuth, source, is_shared):
    sleuth.write("site-packages/stranger.py", source)
    sleuth.write("site-packages/polars.py", "")
    sleuth.environment["PYTHONPATH"] = str(sleuth.folder / "site-packages")
    result = sleuth.script("import numpy as np\nimport stranger\nprint(np.ones(1))\n")
    assert (result.verdict, preimported(result)) == ("stable", ["numpy"] + ["stranger"] * is_shared), result
    assert not (sleuth.folder / "log.txt").exists()


def test_garbage_that_a_library_keeps_from_its_import_is_found(sleuth):
    sleuth.write("site-packages/stranger.py", "import numpy as np\nTABLE = np.empty(300)")
    sleuth.environment["PYTHONPATH"] = str(sleuth.folder / "site-packages")
    result = sleuth.script("import numpy as np\nimport stranger\nprint('head', stranger.TABLE[:2] + np.ones(2))\n")
    assert result.elements("head") == {"uninitialized": [0, 1]}, result


@pytest.mark.parametrize("source, verdict", [
    ("import threading, time\nthreading.Thread(target=time.sleep, args=[600], daemon=True).start()\n", "stable"),
    ("raise ImportError('broken')\n", "inconclusive")], ids=["starts a thread", "raises"])
def test_a_heavy_library_that_is_not_safe_before_a_fork_is_left_to_the_runs(sleuth, source, verdict):
    sleuth.write("site-packages/pandas/__init__.py", source)
    sleuth.environment["PYTHONPATH"] = str(sleuth.folder / "site-packages")
    result = sleuth.script("import pandas\nimport numpy as np\nprint(np.ones(1))\n")
    assert (result.verdict, preimported(result)) == (verdict, ["numpy"]), result
    assert verdict == "stable" or "ImportError at repro.py:1" in result.reason


@pytest.mark.parametrize("last, elements", [("np.ones(1)", {}), ("np.empty(1) * 1e-300 + 1", {"uninitialized": [0]})])
def test_a_late_turn_of_a_long_loop_is_still_compared(sleuth, last, elements):
    result = sleuth.script(f"""
        import numpy as np
        def loop():
            for value in [np.ones(1)] * 1100 + [{last}]:
                print(value)
            value = np.zeros(1)
            assert str(value) == "[0.]"
        loop()
    """, "--no-origin")
    assert (result.elements("value (the rest)"), result.status) == (elements, len(elements)), result
    assert "past the limit" in result.notes


def test_values_are_found_among_huge_leftovers(sleuth):
    result = sleuth.script("""
        import numpy as np
        class Row:
            def __init__(self, label):
                self.label, self.table = label, table
        table = {}
        table.update((key, Row([key])) for key in range(20000))
        table[12345].label.append(np.empty(1))
        losses = [*np.zeros(1500), np.empty(1)[0]]
    """, "--no-origin")
    assert result.elements("table[12345].label[1]") == {"uninitialized": [0]}
    assert result.names[-2:] == ["losses[999]", "losses (the rest)"]
    assert result.elements("losses (the rest)") == {"uninitialized": [0]}


def test_a_value_that_is_nested_too_deep_is_not_called_stable(sleuth):
    result = sleuth.script("""
        import numpy as np
        shallow, deep, plain = np.ones(1), np.empty(1), 0
        for _ in range(40):
            deep, plain = [deep], [plain]
    """)
    assert result.verdict == "inconclusive" and "`deep[0]" in result.reason and "32 deep" in result.reason, result
    assert "plain" not in result.notes

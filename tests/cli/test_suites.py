"""`run -m pytest`: each test's outcome is judged by itself."""
import os
import subprocess
from xml.etree import ElementTree

import pytest

from conftest import SYSTEM_PYTHON, has_module, make_sleuth


def run_suite(sleuth, source, *arguments, options=()):
    sleuth.write("test_it.py", source)
    return sleuth.run("pytest", "-m", *options, "--", *arguments)


def findings_by_test(result):
    """Test to its cause and the line of its culprit."""
    assert {finding["in"] for finding in result.json["findings"]} <= {"test"}, result
    found = {}
    for finding in result.json["findings"]:
        culprit = finding.get("culprit")
        place = culprit and f"{os.path.basename(culprit['file'])}:{culprit['line']}"
        found.setdefault(finding["test"].partition("::")[2], []).append((finding["cause"], place))
    return found


def endings_in(junit):
    cases = ElementTree.parse(junit).iter("testcase")
    return {case.get("name").partition("::")[2]: "".join(child.tag for child in case if child.tag != "system-out")
            for case in cases if case.get("name") != "verdict"}


@pytest.fixture(scope="module")
def mixed(tmp_path_factory):
    sleuth = make_sleuth(tmp_path_factory, SYSTEM_PYTHON)
    sleuth.write("library.py", """
        import numpy as np
        def padded(values, size):
            out = np.empty(size)
            out[:len(values)] = values
            return out
    """)
    return run_suite(sleuth, """
        import ctypes, random
        import numpy as np
        import pytest
        from library import padded
        def test_crashes():
            if np.empty(1, np.int64)[0]:
                ctypes.string_at(8)
        def test_library():
            assert padded([1], 3).sum() == 1
        @pytest.mark.parametrize("written", [1, 2])
        def test_masked(written):
            out = np.empty(2)
            np.add(1, 1, out=out, where=np.arange(2) < written)
            assert (out <= 2).all() and (out >= 0).all()
        def test_always_fails():
            assert random.random() == 2
        def test_prints_garbage():
            print(np.empty(2))
        @pytest.mark.skip
        def test_skipped():
            pass
    """, "-x", "-s")


@pytest.mark.sanitized
def test_each_faulty_test_has_its_own_line_also_after_a_crash(mixed):
    assert (mixed.verdict, mixed.status) == ("diverges", 1), mixed
    assert findings_by_test(mixed) == {
        "test_crashes": [("uninitialized", "test_it.py:6")],
        "test_library": [("uninitialized", "library.py:3")],
        "test_masked[1]": [("uninitialized", "test_it.py:13")],
    }
    assert "3 of 7 tests diverge" in mixed.reason and "SIGSEGV" in mixed.stdout


def test_failing_and_skipped_tests_are_neither_blamed_nor_cleared(mixed):
    assert "`test_it.py::test_always_fails` failed in every run" in mixed.notes
    assert "not cleared: `test_it.py::test_skipped`" in mixed.notes


def test_a_clean_suite_is_stable_and_leaves_no_files(sleuth):
    result = run_suite(sleuth, """
        import unittest
        import numpy as np
        def test_saves(tmp_path):
            np.save(tmp_path / "scratch.npy", np.empty(3))
        class Old(unittest.TestCase):
            def test_sum(self):
                self.assertEqual(np.ones(2).sum(), 2)
    """, "--durations=3", "--junitxml=report.xml")
    assert (result.verdict, result.status) == ("stable", 0), result
    assert "all 2 tests" in result.reason
    assert result.json["environment"]["python"]["preimported"] == ["pytest", "numpy"]
    assert os.listdir(sleuth.folder) == ["test_it.py"]


def test_a_test_that_fails_early_does_not_shift_the_numbers_of_later_ones(sleuth):
    result = run_suite(sleuth, """
        import random
        import numpy as np
        import pytest
        from tensorsleuth import probe
        def test_faulty():
            assert np.empty(1)[0] == 0
            random.random(), np.random.rand()
        def test_unseeded():
            probe("drawn", np.array([random.random(), np.random.rand()]))
        def test_seeds():
            np.random.seed(1)
        def test_after_seeding():
            assert np.random.rand() == np.random.RandomState(1).rand()
    """, options=["--no-origin"])
    assert findings_by_test(result) == {"test_faulty": [("uninitialized", None)]}
    assert result.elements("test_it.py::test_unseeded::drawn") == {"rng": [0, 1]}


@pytest.mark.slow
def test_a_slow_suite_with_torch_has_an_origin_for_each_fault(sleuth):
    sleuth.needs_torch()
    result = run_suite(sleuth, """
        import time
        import torch
        def test_first():
            time.sleep(0.6)
            torch.testing.assert_close(torch.empty(2) * 0, torch.zeros(2))
        def test_second():
            assert torch.empty(3).nan_to_num().abs().max() < 1
        def test_clean():
            assert torch.ones(2).sum() == 2
    """, options=["-o", "out.xml"])
    assert findings_by_test(result) == {"test_first": [("uninitialized", "test_it.py:5")],
                                        "test_second": [("uninitialized", "test_it.py:7")]}
    assert endings_in(sleuth.folder / "out.xml") == {
        "test_first": "failure", "test_second": "failure", "test_clean": ""}


def test_a_test_that_varies_by_itself_is_unexplained(sleuth):
    result = run_suite(sleuth, """
        import pytest
        @pytest.mark.parametrize("bit", range(24))
        def test_coin(bit):
            with open("/dev/urandom", "rb") as entropy:
                assert entropy.read(1)[0] < 128
    """, "--tb=no", options=["--no-origin"])
    causes = [cause for found in findings_by_test(result).values() for cause, _ in found]
    assert result.status == 1 and causes.count("unexplained") >= 20, result


def test_a_test_that_depends_on_threads(sleuth):
    result = run_suite(sleuth, "import os\ndef test_alone():\n    assert os.environ['OMP_NUM_THREADS'] == '1'\n")
    assert (findings_by_test(result), result.status) == ({"test_alone": [("threads", None)]}, 1)


def test_a_suite_that_always_hangs(sleuth):
    result = run_suite(sleuth, "import time\ndef test_hangs():\n    time.sleep(600)\ndef test_later():\n    pass\n",
                       options=["--timeout", "3"])
    assert (result.verdict, result.status) == ("inconclusive", 2), result
    assert "still running" in result.reason


@pytest.mark.slow
def test_a_hang_under_poison_leaves_the_later_tests_uncleared(sleuth):
    result = run_suite(sleuth, """
        import time
        import numpy as np
        def test_hangs():
            time.sleep(600 if np.empty(1, np.uint8)[0] == 255 else 0)
        def test_later():
            pass
    """, options=["--timeout", "8", "--no-origin", "-o", "out.xml"])
    assert findings_by_test(result) == {"test_hangs": [("uninitialized", None)]}
    assert endings_in(sleuth.folder / "out.xml") == {"test_hangs": "failure", "test_later": "skipped"}


@pytest.mark.parametrize("source, arguments, words", [
    ("def test_fails():\n    assert 1 == 2\ndef test_passes():\n    pass\n", [], "test_it.py:2: assert 1 == 2"),
    ("import pytest\ndef test_skips():\n    pytest.skip()\n", [], "test was skipped"),
    ("import absent\n", [], "No module named 'absent'"),
    ("def test_passes():\n    pass\n", ["-k", "another"], "ran no tests"),
    ("def test_passes():\n    pass\n", ["--no-such-option"], "could not start"),
])
def test_a_suite_that_cannot_be_cleared(sleuth, source, arguments, words):
    result = run_suite(sleuth, source, *arguments)
    assert (result.verdict, result.status, result.json["findings"]) == ("inconclusive", 2, []), result
    assert words in result.reason


def test_a_test_whose_body_never_ran_is_not_cleared(sleuth):
    result = run_suite(sleuth, "def test_it(): assert False", "--setup-only")
    assert result.verdict == "inconclusive", result


def test_pytest_exit_is_quoted(sleuth):
    result = run_suite(sleuth, "import pytest\ndef test_ok(): pass\ndef test_it(): pytest.exit('no GPU', 0)")
    assert result.verdict == "inconclusive" and "stopped early by Exit: no GPU" in result.reason, result


def test_junit_finds_the_test_of_a_probe_whose_name_has_colons(sleuth):
    run_suite(sleuth, "from tensorsleuth import probe\ndef test_it(): probe('aten::mm', 1.0, expected=2.0)",
              options=["-o", "out.xml"])
    assert endings_in(sleuth.folder / "out.xml") == {"test_it": "failure"}


@pytest.mark.slow
def test_each_subtest_has_an_outcome_of_its_own(any_sleuth):
    if not has_module(any_sleuth.python, "pytest") or subprocess.run(
            [any_sleuth.python, "-c", "import pytest; pytest.Subtests"], capture_output=True).returncode:
        pytest.skip("needs pytest 9")
    result = run_suite(any_sleuth, """
        import unittest
        import numpy as np
        def test_fixture(subtests):
            for make in (np.ones, np.empty, np.zeros):
                with subtests.test(make=make):
                    assert not make(1, np.int8)[0]
        class Case(unittest.TestCase):
            def test_method(self):
                for make in (np.ones, np.empty, np.zeros):
                    with self.subTest(make=make):
                        self.assertFalse(make(1, np.int8)[0])
    """, options=["--no-origin", "-o", "out.xml"])
    assert findings_by_test(result) == {name + " (subtest 2)": [("uninitialized", None)]
                                        for name in ("test_fixture", "Case::test_method")}
    endings = endings_in(any_sleuth.folder / "out.xml")
    for name in ("test_fixture", "Case::test_method"):
        assert endings[name] and endings[name + " (subtest 1)"] and not endings[name + " (subtest 3)"]

"""`pytest --tensorsleuth`."""
import json
import shutil
import subprocess
from xml.etree import ElementTree

import pytest

from conftest import BINARY, ROOT, SYSTEM_PYTHON, has_module, make_sleuth

PADDED = """
    import numpy as np
    def padded(values, size):
        out = np.empty(size)
        out[:len(values)] = values
        return out
"""
TOLERATES = """
    import numpy as np
    def test_tolerates():
        np.testing.assert_allclose(np.tanh(np.nan_to_num(np.empty(2))), 0, atol=2)
    def test_clean():
        np.testing.assert_allclose(np.ones(2), 1)
"""


class Session:
    def __init__(self, sleuth, *options, **variables):
        environment = {**sleuth.environment, "PYTHONPATH": str(ROOT / "python"), "PYTHONDONTWRITEBYTECODE": "1",
                       "TENSORSLEUTH_BINARY": str(BINARY), "GITHUB_ACTIONS": "", "GITHUB_WORKSPACE": "", **variables}
        environment.pop("PYTEST_XDIST_WORKER", None)
        junit = sleuth.folder / "junit.xml"
        done = subprocess.run([sleuth.python, "-m", "pytest", "-p", "pytest_tensorsleuth", "--strict-markers",
                               "--junitxml=junit.xml", *options], cwd=sleuth.folder, env=environment,
                              capture_output=True, text=True, timeout=900)
        assert sleuth.processes() == []
        self.folder, self.status, self.text = sleuth.folder, done.returncode, done.stdout + done.stderr
        cases = ElementTree.parse(junit).iter("testcase") if junit.exists() else []
        self.cases = {case.get("name"): case for case in cases}

    def __repr__(self):
        return f"exit {self.status}\n{self.text}"

    @property
    def endings(self):
        return {name: "".join(child.tag for child in case) or "passed" for name, case in self.cases.items()}

    def report_of(self, name):
        return self.cases[name][0].text


def check(sleuth, source, *options, **variables):
    sleuth.write("test_it.py", source)
    return Session(sleuth, "--tensorsleuth", *options, **variables)


@pytest.fixture(scope="module")
def mixed(tmp_path_factory):
    sleuth = make_sleuth(tmp_path_factory, SYSTEM_PYTHON)
    sleuth.write("library.py", PADDED)
    shutil.copy(ROOT / "core/guest/python/tensorsleuth.py", sleuth.folder)
    return check(sleuth, """
        import os, unittest
        import numpy as np
        import pytest
        from numpy.testing import assert_allclose, assert_array_equal
        from library import padded
        def squashed(values):
            return np.tanh(np.nan_to_num(values))
        @pytest.mark.parametrize("label", ["a,b::c%"])
        def test_numpy(label):
            assert_allclose(squashed(padded([1, 1, 1], 5)), np.zeros(5), atol=2)
        def test_approx():
            assert float(squashed(padded([], 1))[0]) == pytest.approx(0, abs=2)
        class Old(unittest.TestCase):
            def test_outcome(self):
                self.assertFalse(np.isnan(padded([1], 2)).any())
        @pytest.mark.tensorsleuth_accept("uninitialized", reason="known")
        def test_accepted():
            assert_allclose(squashed(padded([1], 2)), 0, atol=2)
        @pytest.mark.tensorsleuth_accept("threads")
        def test_another_is_accepted():
            assert_allclose(actual=squashed(padded([1], 2)), desired=0, atol=2)
        def test_clean():
            filled = padded([1, 2], 2)
            assert_array_equal(filled, [1, 2])
            filled.resize(4)
        def test_unseeded_and_unordered():
            for word in {"a", "bb", "ccc", "dddd"}:
                assert_allclose(np.random.rand() * len(word), 0, atol=4)
        def test_fails_under_the_tool():
            assert "TENSORSLEUTH_RUN" not in os.environ
        @pytest.mark.tensorsleuth_skip
        def test_left_out():
            assert "TENSORSLEUTH_RUN" not in os.environ
        @pytest.mark.skip
        def test_skipped():
            pass
    """, "--tensorsleuth-save", "cases", GITHUB_ACTIONS="true")


def test_each_test_ends_by_its_own_verdict(mixed):
    assert mixed.endings == {
        "test_numpy[a,b::c%]": "failure", "test_approx": "failure", "test_outcome": "failure",
        "test_accepted": "passed", "test_another_is_accepted": "failure", "test_clean": "passed",
        "test_unseeded_and_unordered": "passed", "test_fails_under_the_tool": "skipped", "test_left_out": "passed",
        "test_skipped": "skipped"}, mixed
    assert mixed.status == 1 and "4 failed, 4 passed, 1 skipped, 1 unchecked" in mixed.text


def test_a_report_has_the_cause_the_elements_and_the_line_and_no_other_test(mixed):
    report = mixed.report_of("test_numpy[a,b::c%]")
    for words in ("uninitialized", "2 of 5 elements", ". . . U U", "library.py:3", "test_it.py:10"):
        assert words in report
    assert "test_approx" not in report and "test_outcome" not in report


def test_a_saved_case_holds_its_own_test_s_findings(mixed):
    assert len(list((mixed.folder / "cases").iterdir())) == 5
    saved = mixed.report_of("test_numpy[a,b::c%]").rpartition("saved as ")[2].strip()
    subprocess.run([BINARY, "report", saved, "-o", "case.json"], cwd=mixed.folder, check=True)
    case = json.loads((mixed.folder / "case.json").read_text())
    assert [(capture["name"], finding["elements"]) for capture in case["captures"] for finding in capture["findings"]
            ] == [("test_it.py::test_numpy[a,b::c%]::asserted actual", [[3, 5]])]


def test_annotations_point_at_the_culprit_and_keep_names_as_text(mixed):
    lines = [line for line in mixed.text.splitlines() if line.startswith("::")]
    assert [line.partition(",title=")[0] for line in lines] == [
        *["::error file=library.py,line=3"] * 4, "::warning file=test_it.py,line=29"]
    assert "title=tensorsleuth%3A uninitialized in test_it.py%3A%3Atest_numpy[a%2Cb%3A%3Ac%25]::In " in lines[0]


def test_it_does_nothing_unless_asked(sleuth):
    sleuth.write("test_it.py", TOLERATES + "    import pytest\n    pytestmark = pytest.mark.tensorsleuth_accept()\n")
    session = Session(sleuth, "-q", TENSORSLEUTH_BINARY="/absent")
    assert session.status == 0 and "tensorsleuth" not in session.text, session


def test_a_clean_suite_runs_three_times_and_only_the_plain_run_writes(sleuth):
    session = check(sleuth, """
        import numpy as np
        def test_writes():
            with open("log.txt", "a") as log:
                log.write("once")
            np.testing.assert_allclose(np.random.rand(3), 0.5, atol=0.5)
    """)
    assert session.status == 0 and "Searched after two screening runs: 0." in session.text, session
    assert (sleuth.folder / "log.txt").read_text() == "once"


def test_with_xdist(sleuth):
    grouped = TOLERATES + "    import pytest\n    test_clean = pytest.mark.xdist_group('some')(test_clean)\n"
    sleuth.write("test_other.py", "def test_other(): pass")
    session = check(sleuth, grouped, "-n", "2", "--dist=loadgroup")
    assert sorted(session.endings.values()) == ["failure", "passed", "passed"], session
    assert "test_it.py:3" in session.report_of("test_tolerates")
    assert "2 without a finding, 1 with a finding" in session.text


def test_a_test_that_was_not_checked_fails_the_session_unless_that_is_allowed(sleuth):
    source = """
        import os
        import pytest
        @pytest.mark.parametrize("name", ["TENSORSLEUTH_RUN" in os.environ])
        def test_renamed(name):
            pass
    """
    session = check(sleuth, source)
    assert (session.status, session.endings) == (1, {"test_renamed[False]": "skipped"}), session
    assert "Not checked: test_it.py::test_renamed[False]: no run had a test of this name" in session.text
    allowed = check(sleuth, source, "--tensorsleuth-allow-unchecked")
    assert allowed.status == 0 and "1 unchecked" in allowed.text, allowed


def test_a_suite_that_cannot_be_collected_under_the_tool_is_unchecked(sleuth):
    session = check(sleuth, """
        import os
        if "TENSORSLEUTH_RUN" in os.environ:
            raise ImportError("no tool")
        def test_it():
            pass
    """)
    assert session.status == 1 and "1 unchecked" in session.text and "no tool" in session.text, session


@pytest.mark.parametrize("options, variables, words", [
    ([], {"TENSORSLEUTH_BINARY": "/absent"}, "TENSORSLEUTH_BINARY names `/absent`"),
    (["--tensorsleuth-fail-on=gremlins"], {}, "not gremlins"),
    (["--tensorsleuth-save=test_it.py/cases"], {}, "test_it.py is no folder"),
])
def test_bad_input_is_a_usage_error(sleuth, options, variables, words):
    session = check(sleuth, TOLERATES, *options, **variables)
    assert session.status == 4 and words in session.text and "passed" not in session.text, session


@pytest.mark.slow
def test_stray_writes_crashes_and_hangs_fail_their_own_tests_and_spare_the_session(sleuth):
    session = check(sleuth, """
        import ctypes, time
        import numpy as np
        import pytest
        @pytest.mark.parametrize("extra", [0, 0, 8, 0])
        def test_writes(extra):
            block = np.zeros(64, np.uint8)
            ctypes.memset(block.ctypes.data, 7, 64 + extra)
        def test_crashes():
            if np.empty(1, np.int64)[0]:
                ctypes.string_at(8)
        def test_hangs():
            time.sleep(600 if np.empty(1, np.uint8)[0] == 255 else 0)
        def test_later():
            pass
    """, "--tensorsleuth-timeout=1")
    assert {name for name, ending in session.endings.items() if ending != "passed"} == {
        "test_writes[8]", "test_crashes", "test_hangs"}, session
    assert "out-of-bounds" in session.report_of("test_writes[8]") and "SIGSEGV" in session.report_of("test_crashes")
    assert "still running after 1 s" in session.report_of("test_hangs")


@pytest.mark.slow
def test_garbage_that_an_earlier_test_left_is_found_and_that_test_is_not_blamed(sleuth):
    session = check(sleuth, """
        import numpy as np
        shared = [np.zeros(2)]
        def test_leaves():
            shared[0] = np.empty(2)
        def test_reads():
            np.testing.assert_equal(shared[0], shared[0])
    """)
    assert session.endings == {"test_leaves": "passed", "test_reads": "failure"}, session
    assert "test_it.py:4" in session.report_of("test_reads")


@pytest.mark.slow
def test_more_faults_than_one_search_has_origins_each_get_their_line(sleuth):
    session = check(sleuth, "import numpy as np\n" + "".join(
        f"def test_{number}(): np.testing.assert_equal(*[np.empty(2)] * 2)\n" for number in range(10)))
    for number in range(10):
        assert f"look at test_it.py:{number + 2}" in session.report_of(f"test_{number}"), session


@pytest.mark.slow
def test_other_causes_count_for_outcomes_and_probes(sleuth):
    session = check(sleuth, """
        import os
        import numpy as np
        from tensorsleuth import probe
        def test_threads():
            assert os.environ.get("OMP_NUM_THREADS") != "2"
        def test_probe():
            probe("hashed", np.array([hash("a")]))
        def test_wrong():
            probe("sum", 1.0, expected=2.0)
        def test_unseeded():
            probe("drawn", np.random.rand(2))
    """, OMP_NUM_THREADS="1")
    causes = {name: case[0].text.partition(")")[0] for name, case in session.cases.items() if len(case)}
    assert causes == {"test_threads": "tensorsleuth (threads", "test_probe": "tensorsleuth (hash-seed",
                      "test_wrong": "tensorsleuth (wrong"}, session


@pytest.mark.slow
def test_searching_all_finds_what_the_screen_s_fills_miss(sleuth):
    source = "import numpy as np\ndef test_it():\n    np.testing.assert_array_less(np.empty(1, np.int64) == 1, 2)"
    assert check(sleuth, source).status == 0
    assert check(sleuth, source, "--tensorsleuth-all").endings == {"test_it": "failure"}


@pytest.mark.slow
def test_values_handed_to_torch(any_sleuth):
    any_sleuth.needs_torch(least=(1, 9))
    if not has_module(any_sleuth.python, "pytest"):
        pytest.skip("needs pytest")
    session = check(any_sleuth, """
        import torch
        from torch.testing import assert_close
        def test_tolerates():
            out = torch.empty(3)
            out[0] = 0
            assert_close(out.nan_to_num().tanh(), torch.zeros(3), atol=2, rtol=0)
        def test_clean():
            assert_close(torch.randn(64, 64).softmax(0).sum(0), torch.ones(64))
    """)
    assert session.endings == {"test_tolerates": "failure", "test_clean": "passed"}, session
    assert ". U U" in session.report_of("test_tolerates") and "test_it.py:4" in session.report_of("test_tolerates")

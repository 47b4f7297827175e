"""Before and after a fix."""
import json

import pytest

from conftest import SYSTEM_PYTHON, make_sleuth

SUMS = """
    import numpy as np
    from tensorsleuth import probe
    sums = np.{allocate}(3)
    sums[:{filled}] = 5
    probe("{name}", sums + 1{answer})
"""
ANSWER = ", expected=[6, 6, 6]"
FORMS = {
    "bug": dict(allocate="empty", filled=2, name="out", answer=""),
    "bug-with-answer": dict(allocate="empty", filled=2, name="out", answer=ANSWER),
    "memset": dict(allocate="zeros", filled=2, name="out", answer=""),
    "memset-with-answer": dict(allocate="zeros", filled=2, name="out", answer=ANSWER),
    "fixed": dict(allocate="empty", filled=3, name="out", answer=""),
    "renamed": dict(allocate="zeros", filled=2, name="other", answer=""),
    "failing": dict(allocate="zeros", filled=2, name="out", answer=", 1 / 0"),
}


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    sleuth = make_sleuth(tmp_path_factory, SYSTEM_PYTHON)
    for name, form in FORMS.items():
        sleuth.script(SUMS.format(**form), "--save", name + ".sleuth")
    return sleuth


def fates(sleuth, before, after, *options):
    result = sleuth.command("diff", before + ".sleuth", after + ".sleuth", *options, "--json", "-")
    return result.status, [(each["name"], each["fate"]) for each in json.loads(result.stdout)["findings"]]


@pytest.mark.parametrize("before, after, options, status, fate", [
    ("bug", "bug", [], 1, "remains"),
    ("bug", "fixed", [], 0, "cured"),
    ("bug-with-answer", "fixed", [], 0, "cured"),
    ("bug-with-answer", "memset", [], 1, "silenced"),
    ("bug", "memset-with-answer", [], 1, "silenced"),
    ("bug", "memset", ["--expected", "fixed.sleuth"], 1, "silenced"),
    ("memset-with-answer", "memset", [], 1, "remains"),
    ("memset-with-answer", "fixed", [], 0, "cured"),
    ("bug", "renamed", [], 2, "not-tested"),
    ("bug", "failing", [], 2, "not-tested"),
    ("fixed", "bug", [], 1, "new")])
def test_each_fate(saved, before, after, options, status, fate):
    actual_status, found = fates(saved, before, after, *options)
    assert (actual_status, [each for each in found if each[0] == "out"]) == (status, [("out", fate)])


def test_the_report_does_not_overstate_a_cure(saved):
    unchecked = saved.command("diff", "bug.sleuth", "memset.sleuth").stdout
    assert "values that zeroed memory gave before; no expected answer" in unchecked
    silenced = saved.command("diff", "bug-with-answer.sleuth", "memset.sleuth").stdout
    assert silenced.startswith("Findings: 1 only silenced.") and "[2] is 1 and should be 6" in silenced


def test_of_two_origins_in_one_capture_one_can_be_cured(sleuth):
    source = "import numpy as np\na = np.{}(1)\nb = np.empty(1)\nout = np.concatenate([a, b])\ndel a, b"
    sleuth.script(source.format("empty"), "--save", "both.sleuth")
    sleuth.script(source.format("ones"), "--save", "one.sleuth")
    report = sleuth.command("diff", "both.sleuth", "one.sleuth").stdout
    assert "cured: uninitialized, from repro.py:2" in report and "remains: uninitialized, from repro.py:3" in report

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


TEXT = """
    import sys
    import numpy as np
    def work(filled):
        sums = np.empty(200)
        sums[:filled] = 1
        {}("sum", float(sums.sum()))
    work({})
    print("done")
"""


def test_text_is_cured_only_where_it_was_tested_again(sleuth):
    def save(name, source, *arguments):
        sleuth.write(name + ".py", source)
        sleuth.run(name + ".py", "--no-origin", "--save", name + ".sleuth", "--", *arguments)

    save("bug", TEXT.format("print", "int(sys.argv[1])"), "100")
    for name, source, argument, status, fate in [
            ("fixed", TEXT.format("print", 200), "100", 0, "cured"),
            ("spared", TEXT.format("print", "int(sys.argv[1])"), "200", 2, "not-tested"),
            ("silent", TEXT.format("slice", 100), "100", 2, "not-tested"),
            ("unrelated", "import math\nprint('sum', math.pi)", "100", 2, "not-tested")]:
        save(name, source, argument)
        assert fates(sleuth, "bug", name) == (status, [("sum (number)", fate), (None, fate)]), name


def test_a_test_is_cured_only_if_it_still_runs(sleuth):
    for name, body in [("bug", "assert bytes(np.empty(1)) == bytes(8)"), ("fixed", "pass"), ("off", "pytest.skip()")]:
        sleuth.write("test_it.py", f"import numpy as np, pytest\ndef test_other(): pass\ndef test_it(): {body}")
        sleuth.run("pytest", "-m", "--no-origin", "--save", name + ".sleuth")
    assert fates(sleuth, "bug", "fixed") == (0, [("test_it.py::test_it", "cured")])
    assert fates(sleuth, "bug", "off") == (2, [("test_it.py::test_it", "not-tested")])


def test_a_nan_is_cured_only_under_the_seeds_that_failed(sleuth):
    source = "import random\nloss = {} if random.random() < 0.5 else 1.0\nprint({})"
    forms = {"bug": ("float('nan')", "'loss', loss", "6"), "fixed": ("2.0", "'loss', loss", "6"),
             "fewer": ("2.0", "'loss', loss", "1"), "unprinted": ("float('nan')", "'luck', random.random()", "6")}
    for name, (value, printed, seeds) in forms.items():
        sleuth.script(source.format(value, printed), "--seeds", seeds, "--no-origin", "--save", name + ".sleuth")
    assert [fates(sleuth, "bug", name)[0] for name in forms] == [1, 0, 2, 2]

"""Every lesson shows what its page says, accepts a real fix, and refuses one that only silences."""
import html
import re
import shutil
import subprocess

import pytest

from conftest import ROOT, has_module

LESSONS = ROOT / "resources/lessons"
# The pictures that the pages describe.
PICTURES = {
    "1-empty": {"table": {"uninitialized": sorted(set(range(24)) - {1, 6, 10, 14, 21, 23})}},
    "2-garbage": {"days": {"uninitialized": [1, 2, 3, 4, 5]}},
    "3-times-zero": {"masked": {"uninitialized": [7]}, "hidden": {"uninitialized": [5, 6, 7, 8, 9]},
                     "output": {"uninitialized": list(range(15))}},
    "4-empty-loop": {"monday": {}, "sunday": {"uninitialized": list(range(12))}},
    "5-minus-one": {"change": {"out-of-bounds": [0]}},
    "6-stale-view": {"morning": {"use-after-free": [0, 1, 2]}, "log": {}},
    "7-memset": {"mean": {"uninitialized": [4]}},
    "8-not-a-bug": {"tickets": {"rng": list(range(8))}, "sums": {"threads": list(range(6))}},
    "9-prints": {"gain": {"uninitialized": list(range(800, 840))}, "times": {}},
    "10-first-nan": {"chances": {}, "shares": {}},
    "11-seeded": {"table": {}},
}


@pytest.fixture(autouse=True)
def own_folders(tmp_path_factory, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.getbasetemp() / "cache"))
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    monkeypatch.delenv("TENSORSLEUTH_LESSONS", raising=False)


def needs(sleuth, name):
    if not has_module(sleuth.python, "numpy") or (name == "7-memset" and not shutil.which("valgrind")):
        pytest.skip("needs NumPy, and for this lesson Valgrind")


def has_old_numpy(python):
    version = subprocess.check_output([python, "-c", "import numpy; print(numpy.__version__)"], text=True)
    return [int(part) for part in version.split(".")[:2]] < [1, 22]


def lessons(sleuth, *words):
    return sleuth.command("lessons", *words, "--python", sleuth.python)


def exercise_of(name):
    return next((LESSONS / name).glob("exercise.*"))


def check(sleuth, name, old, new):
    needs(sleuth, name)
    source = exercise_of(name).read_text()
    assert old in source
    script = sleuth.folder / ("mine" + exercise_of(name).suffix)
    script.write_text(source.replace(old, new))
    return lessons(sleuth, name, "--check", script.name)


def handout(sleuth, name, *options):
    needs(sleuth, name)
    result = lessons(sleuth, name, "--handout", "page.html", *options)
    assert result.status == 0, result
    return (sleuth.folder / "page.html").read_text()


def words_of(page):
    return " ".join(html.unescape(re.sub(r"<[^>]*>", "", page)).split())


def test_all_are_listed(sleuth):
    assert [line.split()[0] for line in sleuth.command("lessons").stdout.splitlines()] == list(PICTURES)


@pytest.mark.parametrize("name", PICTURES)
def test_the_exercise_gives_the_picture_of_its_page(any_sleuth, name):
    needs(any_sleuth, name)
    result = any_sleuth.run(exercise_of(name))
    assert {capture: result.elements(capture) for capture in PICTURES[name]} == PICTURES[name], result
    if name == "9-prints":
        assert result.run_findings == set(), "the print must be the same in every run"
    if name == "10-first-nan":
        assert re.search(r"exercise\.py:10\b.*raised = np\.exp", result.stdout, re.DOTALL), result
    if name == "11-seeded":
        assert list(result.elements("encoded")) == ["hash-seed"], result


@pytest.mark.parametrize("name", PICTURES)
def test_the_solution_passes_and_the_tempting_edit_does_not(any_sleuth, name):
    needs(any_sleuth, name)
    result = lessons(any_sleuth, name, "--rehearse")
    if "that takes version 1.22" in result.stdout and has_old_numpy(any_sleuth.python):
        pytest.skip("this NumPy is too old for the drawing of the heap")
    grades = dict(re.findall(r"ok +(\w+)\.\w+: ([^.]+)\.", result.stdout))
    refusal = "Not yet" if name in ("1-empty", "3-times-zero") else "Repeatable, but wrong"
    at_first = "Repeatable, but wrong" if name == "10-first-nan" else "Not yet"
    assert (result.status, grades) == (0, {"exercise": at_first, "solution": "Solved", "rejected": refusal}), result


@pytest.mark.parametrize("name, old, new", [
    ("3-times-zero", "batch = np.empty", "batch = np.ones"),
    ("6-stale-view", "log[:3]", "log[:3].copy()")])
def test_other_real_fixes_pass(sleuth, name, old, new):
    result = check(sleuth, name, old, new)
    assert result.status == 0 and result.stdout.startswith("Solved."), result


@pytest.mark.parametrize("name, old, new, status, says", [
    # The leftover variable has the right values in the baseline, and its garbage reaches no result.
    ("1-empty", 'print("table:", table)', "print(np.ones(1))", 1, "no longer gives `table`"),
    ("2-garbage", "del pay", "pay[:] = 25\ndel pay", 1, "Not yet. In `days`, 5 of 6"),
    ("9-prints", "np.empty", "np.ones", 1, "`gain[20, 0]` is 1 every time, and should be 2. In all, 40"),
    ("1-empty", "np.empty((4, 6))", "np.zeros((4, 6)); 1 / 0", 2, "Not checked. Every run raised ZeroDivisionError")])
def test_what_is_no_fix_is_refused(sleuth, name, old, new, status, says):
    result = check(sleuth, name, old, new)
    assert result.status == status and says in result.stdout, result


def test_the_handout_draws_the_heap_and_shows_the_leak(sleuth):
    page = handout(sleuth, "2")
    assert re.findall(r"Line \d+: (.*?)</p>", re.sub("</?code>", "", page)) == [
        "desks gets a new block", "pay gets a new block", "pay frees its block", "days gets the block that pay had"]
    assert re.search(r"\[1\] = 410.*\[5\] = 390", page, re.DOTALL)
    assert "np.full" not in page and 'class="right"' not in page
    assert not re.search(r"<script|<img|<link|href=\"(?!https://)", page)


def test_a_moved_block_is_drawn_and_the_answers_come_on_request(sleuth):
    page = handout(sleuth, "6", "--answers")
    assert "log gets a new block; log frees its old block" in words_of(page)
    assert "rain gets the block that log had" in words_of(page) and "[2] = 7" in page
    assert "log = np.concatenate" in page and page.count('class="right"') == 1


def test_valgrind_complains_and_calls_the_top_two_bits_of_the_mean_defined(sleuth):
    needs(sleuth, "7-memset")
    result = sleuth.run(exercise_of("7-memset"), "--memcheck")
    assert result.capture("mean")["memcheck"]["bits"] == [{"range": [4, 5], "mask": "0x3fffffff"}]
    assert result.json["memcheck"]["errors"]


def write_documented_lesson(sleuth, folder):
    """The example in the manual."""
    manual = (ROOT / "docs/reference/teaching.md").read_text()
    for name, text in re.findall(r"^`([\w.]+)`:\n\n```\w*\n(.*?)^```", manual, re.MULTILINE | re.DOTALL):
        sleuth.write(f"{folder}/{name}", text)
    return sleuth.folder / folder


def test_a_teachers_lesson_is_picked_up_and_a_broken_one_hides_no_other(sleuth):
    needs(sleuth, "")
    write_documented_lesson(sleuth, "our course/20-lowest")
    sleuth.write("our course/21-broken/lesson.md", "No title")
    sleuth.environment["TENSORSLEUTH_LESSONS"] = str(sleuth.folder / "our course")
    listing = sleuth.command("lessons")
    assert [line.split()[0] for line in listing.stdout.splitlines()] == [*PICTURES, "20-lowest"]
    assert listing.status == 2 and "21-broken/lesson.md:1: a lesson begins with its title" in listing.stderr
    result = lessons(sleuth, "20", "--rehearse")
    assert result.status == 0 and "solution.py: Solved" in result.stdout, result


@pytest.mark.parametrize("file, old, new, says", [
    ("lesson.md", "finds: uninitialized", "finds: rng", "It should show rng, and shows uninitialized"),
    ("lesson.md", "show:lowest", "show:lowst", "links to `lowst`, which is not captured"),
    ("solution.py", "np.full(3, np.inf)", "np.empty(3)", "problem  solution.py: Not yet"),
    ("solution.py", 'print("lowest:", lowest)', "", "prints, saves and probes no array")])
def test_a_rehearsal_finds_what_would_go_wrong_in_class(sleuth, file, old, new, says):
    needs(sleuth, "")
    path = write_documented_lesson(sleuth, "mine") / file
    path.write_text(path.read_text().replace(old, new))
    result = lessons(sleuth, "mine", "--rehearse")
    assert result.status == 1 and says in result.stdout, result


@pytest.mark.parametrize("words, says", [
    (["42"], "there is no lesson `42`"), (["--handout", "a.html"], "--handout needs one lesson"),
    (["1", "--handout", "no/a.html"], "no/a.html"), (["./none"], "none/lesson.md cannot be read")])
def test_bad_requests_are_explained(sleuth, words, says):
    result = lessons(sleuth, *words)
    assert result.status == 2 and says in result.stderr, result

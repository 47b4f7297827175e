"""A case as files for other people and tools."""
import csv
import json
import os
import re
import shutil
import subprocess
import xml.etree.ElementTree as ElementTree
from html.parser import HTMLParser

import pytest

from conftest import BINARY, SYSTEM_PYTHON, make_sleuth

SUFFIXES = ["html", "md", "json", "xml", "csv"]
# Something for each language to trip over.
NAME = "@1+1 <script>alert(1)</script> ]]> \"q\", ``` @someone [x](y) \x1b"
CORNER = f"""
    import numpy as np
    # ```` </pre><img src=x>
    grid = np.empty((2, 300))
    grid.flat[:599] = -1.5
    print({NAME + ":"!r}, grid)
"""
SPREAD = """
    import numpy as np
    from tensorsleuth import probe
    scale = np.empty(1)
    for layer in range(400):
        probe(f"weight{layer}", np.ones(3) * scale)
"""


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(path.read_text())

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))

    def handle_data(self, data):
        self.text += data

    @property
    def tips(self):
        return [attributes["data-tip"] for _, attributes in self.tags if "data-tip" in attributes]


def rows_of(path):
    with open(path, newline="") as file:
        return list(csv.DictReader(file))


def export_all(sleuth, source, *options):
    sleuth.result = sleuth.script(source, "--save", "case.sleuth", *options)
    sleuth.exported = sleuth.command("report", "case.sleuth", *(f"-oout.{suffix}" for suffix in SUFFIXES))
    assert sleuth.exported.status == 0, sleuth.exported
    return sleuth


@pytest.fixture(scope="module")
def corner(tmp_path_factory):
    return export_all(make_sleuth(tmp_path_factory, SYSTEM_PYTHON), CORNER, "--repeat", "2")


def test_a_saved_case_reports_as_the_run_did(corner):
    assert corner.command("report", "case.sleuth").stdout == corner.result.stdout
    assert json.loads((corner.folder / "out.json").read_text()) == corner.result.json


def test_the_page_is_one_file_in_which_names_and_source_stay_text(corner):
    page = Page(corner.folder / "out.html")
    assert not {tag for tag, _ in page.tags} & {"script", "img", "link", "a", "iframe"}
    assert not any({"src", "href"} & set(attributes) for _, attributes in page.tags)
    assert NAME.replace("\x1b", r"\x1b") in page.text and "# ```` </pre><img src=x>" in page.text
    assert "[1, 299] = nan" in page.tips
    assert ("span", {"data-line": "3", "class": "guilty"}) in page.tags


@pytest.mark.slow
def test_a_browser_shows_the_verdict(corner, tmp_path):
    if not shutil.which("chromium"):
        pytest.skip("there is no chromium")
    options = ["--headless", "--no-sandbox", "--disable-background-networking", f"--user-data-dir={tmp_path}"]
    shown = subprocess.run(["chromium", *options, "--dump-dom", (corner.folder / "out.html").as_uri()],
                           capture_output=True, text=True, timeout=300).stdout
    assert '<p class="verdict diverges">' in shown and "&lt;script&gt;" in shown and "<script" not in shown


def test_junit_fails_with_the_cause_and_the_line(corner):
    suites = ElementTree.parse(corner.folder / "out.xml").getroot()
    (case,) = suites.iter("testcase")
    assert (suites.get("failures"), case.find("failure").get("type")) == ("1", "uninitialized")
    assert case.find("failure").text.splitlines()[0].endswith("repro.py:3")
    assert "<script>alert(1)</script> ]]>" in case.find("failure").text
    corner.command("report", "case.sleuth", "-o", "lenient.xml", "--fail-on", "threads")
    assert ElementTree.parse(corner.folder / "lenient.xml").getroot().get("failures") == "0"


def test_csv_has_each_runs_value_and_no_formula(corner):
    (row,) = [row for row in rows_of(corner.folder / "out.csv") if row["element"]]
    assert row["capture"] == "'" + NAME.replace("\x1b", r"\x1b")
    assert (row["cause"], row["culprit"]) == ("uninitialized", "repro.py:3")
    assert (row["element"], row["index"]) == ("599", "[1, 299]")
    assert row["run 1 (baseline)"] == "0" and "nan" in row.values()


def test_markdown_keeps_text_in_its_place_and_offers_nothing_untried(corner):
    text = (corner.folder / "out.md").read_text()
    unfenced = re.sub(r"(?ms)^(```+)\w*$.*?^\1$", "", text)
    assert re.findall("^#+ .*", unfenced, re.M) == ["### Describe the bug", "### Versions"]
    assert "`````python\n" in text and "MALLOC_PERTURB_" not in text and "has been tried" in text
    prose = re.sub("`[^`\n]*`", "", unfenced)
    assert "@someone" not in prose and not re.search(r"(?<!\\)[<\[]", prose)
    assert str(corner.folder) not in text and "your own code" in corner.exported.stderr


def test_markdown_fits_an_issue_though_escapes_lengthen_it(sleuth):
    source = "import numpy as np\nprint('out', np.empty(2))\n# " + "\1" * 25_000
    assert "too long for a bug form" in sleuth.script(source, "--no-origin", "-o", "out.md").stderr
    text = (sleuth.folder / "out.md").read_text()
    assert len(text) < 65_536 and "**Observed.**" in text and "### Versions" in text


def test_private_garbage_is_warned_of_and_can_be_left_out(corner):
    warned = re.findall(r"out\.(\w+): It holds raw garbage", corner.exported.stderr)
    assert warned == ["html", "csv"] and "case.sleuth: It holds raw garbage" in corner.result.stderr
    quiet = corner.command("report", "case.sleuth", "--no-natural", "-o", "pinned.csv", "-o", "pinned.sleuth")
    assert (quiet.status, quiet.stderr) == (0, "")
    assert "natural" in (corner.folder / "out.csv").read_text()
    assert "natural" not in (corner.folder / "pinned.csv").read_text()
    assert corner.command("report", "pinned.sleuth", "-o", "again.html").stderr == ""


@pytest.mark.parametrize("words, complaint", [
    (["report", "case.sleuth", "-o", "out.pdf"], "must end in one of .html"),
    (["report", "case.sleuth", "-o", "case.sleuth"], "it is the case itself"),
    (["report", "case.sleuth", "-o", "nowhere/out.html"], "cannot write nowhere/out.html"),
    (["report", "case.sleuth", "--confirm"], "needs a .md or .html"),
    (["report", "repro.py"], "repro.py"),
    (["run", "gone.sleuth"], "gone.sleuth"),
    (["run", "repro.py", "repro.py", "--save", "two.sleuth"], "one script on one interpreter")])
def test_bad_requests_are_refused(corner, words, complaint):
    result = corner.command(*words)
    assert result.status == 2 and complaint in result.stderr and result.stdout == "", result


def test_a_full_disk_costs_one_file_and_not_the_others(corner):
    (corner.folder / "full.html").symlink_to("/dev/full")
    result = corner.command("report", "case.sleuth", "-o", "full.html", "-o", "after.json")
    assert result.status == 2 and "No space left" in result.stderr and (corner.folder / "after.json").exists()


def test_one_origin_is_one_finding_however_far_it_spreads(sleuth):
    folder = export_all(sleuth, SPREAD).folder
    lines = sleuth.result.stdout.splitlines()
    assert lines[2].startswith("culprit repro.py:3") and len(lines) < 40 and "and 397 more" in sleuth.result.stdout
    (group,) = sleuth.result.json["groups"]
    assert (len(group["captures"]), group["culprit"]["line"]) == (401, 3)
    assert Page(folder / "out.html").tags.count(("section", {"class": "finding"})) == 1
    assert len(list(ElementTree.parse(folder / "out.xml").iter("failure"))) == 1
    rows = rows_of(folder / "out.csv")
    assert len(rows) == 1201 and {(row["finding"], row["culprit"]) for row in rows} == {("1", "repro.py:3")}
    text = (folder / "out.md").read_text()
    assert "400 more captures" in text and "Other findings" not in text


def test_a_lone_bad_element_shows_in_a_small_page_of_a_large_tensor(sleuth):
    sleuth.script("""
        import numpy as np
        from tensorsleuth import probe
        volume = np.ones((40, 500, 200), "int8")
        volume[31, 417, 113] = 7
        probe("volume", volume, expected=np.ones_like(volume))
    """, "-o", "out.html")
    page = Page(sleuth.folder / "out.html")
    assert [tip.partition("\n")[0] for tip in page.tips if "wrong" in tip] == ["[31, 417, 113]: wrong"]
    assert "[31, 417, 113] = 7" in page.tips and (sleuth.folder / "out.html").stat().st_size < 500_000


def test_what_could_not_be_judged_passes_in_no_format(sleuth):
    folder = export_all(sleuth, "raise KeyError('x')").folder
    assert ElementTree.parse(folder / "out.xml").find(".//error").get("type") == "inconclusive"
    assert "not known to be clean" in sleuth.exported.stderr and "no bug report yet" in sleuth.exported.stderr
    assert "inconclusive: Every run raised KeyError" in Page(folder / "out.html").text


def test_junit_has_a_testcase_for_each_test(sleuth):
    sleuth.write("test_it.py", """
        import numpy as np
        import pytest
        def test_flaky():
            assert np.empty(3)[0] == 0
        def test_sound():
            assert np.zeros(3)[0] == 0
        def test_skipped():
            pytest.skip()
    """)
    result = sleuth.run("pytest", "-m", "--no-origin", "-o", "out.xml", "--", "test_it.py")
    endings = {case.get("name").rpartition("::")[2]: [child.tag for child in case]
               for case in ElementTree.parse(sleuth.folder / "out.xml").iter("testcase")}
    assert endings == {"verdict": ["failure"], "test_flaky": ["failure"], "test_sound": [], "test_skipped": ["skipped"]}
    assert [each["test"] for each in result.json["findings"] if each["in"] == "test"] == ["test_it.py::test_flaky"]


def test_compared_files_export_too(sleuth):
    numpy = pytest.importorskip("numpy")
    numpy.save(sleuth.folder / "a.npy", [1, 2])
    numpy.save(sleuth.folder / "b.npy", [1, 3])
    sleuth.command("compare", "a.npy", "b.npy", "--save", "case.sleuth")
    result = sleuth.command("report", "case.sleuth", *(f"-oout.{suffix}" for suffix in SUFFIXES))
    assert (result.status, result.stderr) == (0, "")
    (row,) = rows_of(sleuth.folder / "out.csv")
    assert (row["cause"], row["run 1 (a.npy)"], row["run 2 (b.npy)"]) == ("differs", "2", "3")
    assert "tensorsleuth compare a.npy b.npy" in Page(sleuth.folder / "out.html").text
    assert "no script to run" in sleuth.command("run", "case.sleuth").stderr


@pytest.mark.parametrize("redirection", ["", ">&- 2>&-"], ids=["reader gone", "closed"])
def test_files_are_written_though_nobody_reads_the_output(sleuth, redirection):
    sleuth.write("repro.py", "import numpy as np\nprint(np.empty(200))")
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run(["sh", "-c", f'exec "$@" {redirection}', "sh", BINARY, "run", "repro.py", "--python",
                           sleuth.python, "--no-origin", "--repeat", "2", "-o", "a.csv", "-o", "b.json"],
                          cwd=sleuth.folder, env=sleuth.environment, stdout=writer, stderr=writer)
    os.close(writer)
    assert (done.returncode, json.loads((sleuth.folder / "b.json").read_text())["verdict"]) == (1, "diverges")


def test_a_recipe_quotes_the_bad_element_of_an_array_that_wraps(sleuth):
    sleuth.script("import numpy as np\nb = np.empty(200)\nb[:100] = 1\nprint('b:', b)", "--no-origin", "-o", "out.md")
    quoted = re.findall(r"MALLOC_PERTURB_=\d+ python .*\n# (.*)", (sleuth.folder / "out.md").read_text())
    assert [set(map(float, line.strip("b: []").split())) <= {1} for line in quoted] == [False, False], quoted

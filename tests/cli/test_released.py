"""Files that a release wrote still open, say what they said, and run again."""
import csv
import json
import re
import shutil
import subprocess
from xml.etree import ElementTree

import pytest

from conftest import ROOT

KEPT = ROOT / "tests/formats/kept/0.1.0"
RUNS = ["expected", "inconclusive", "memcheck", "outcome", "prints", "seeds", "stable", "suite", "unseeded", "written"]
CASES = [*RUNS, "comparison"]
STATUS = {"stable": 0, "diverges": 1, "inconclusive": 2}


def released(name):
    return json.loads((KEPT / f"{name}.json").read_text())


def changes(then, now, place=""):
    """Where `now` lacks or changes something of `then`. New keys are no change."""
    if isinstance(then, dict) and isinstance(now, dict):
        return [change for key in then for change in changes(then[key], now.get(key, "(absent)"), f"{place}.{key}")]
    if isinstance(then, list) and isinstance(now, list) and len(then) == len(now):
        return [change for index, pair in enumerate(zip(then, now)) for change in changes(*pair, f"{place}[{index}]")]
    if place.endswith((".label", ".summary")):  # Words for people. Their numbers and names must stay.
        then, now = (sorted(re.findall(r"`.*?`|\b\d+\b|baseline|natural", words)) for words in (then, now))
    return [] if then == now else [f"{place} was {then!r}, and is {now!r}"]


def report(sleuth, case, *outputs):
    result = sleuth.command("report", str(case), *(word for output in outputs for word in ("-o", output)))
    assert result.status == 0, result
    return [(sleuth.folder / output).read_text(errors="replace") for output in outputs]


def junit_results(text):
    """Every element and its attributes, but for the properties, which name today's version."""
    return [(element.tag, element.attrib) for element in ElementTree.fromstring(text).iter()
            if element.tag != "property"]


def faults(result):
    """What another machine must find too."""
    def summary(finding):
        had_no_line = finding["cause"] in ("rng", "hash-seed")
        line = None if had_no_line else (finding.get("culprit") or {}).get("line")
        return finding["cause"], finding.get("in"), finding.get("elements"), line

    found = {capture["name"]: [summary(finding) for finding in capture["findings"]] for capture in result["captures"]}
    return result["verdict"], result["options"], result.get("seeds"), found, list(map(summary, result["findings"]))


@pytest.mark.sanitized
@pytest.mark.parametrize("name", CASES)
def test_every_released_key_keeps_its_value_also_when_saved_anew(sleuth, name):
    opened, _ = report(sleuth, KEPT / f"{name}.sleuth", "opened.json", "anew.sleuth")
    assert changes(released(name), json.loads(opened)) == []
    assert report(sleuth, "anew.sleuth", "anew.json") == [opened]


@pytest.mark.parametrize("name", CASES)
def test_every_export_gives_the_released_result(sleuth, name):
    then = released(name)
    junit, page, markdown, table = report(sleuth, KEPT / f"{name}.sleuth", "a.xml", "a.html", "a.md", "a.csv")
    assert junit_results(junit) == junit_results((KEPT / f"{name}.xml").read_text())
    assert sleuth.command("report", str(KEPT / f"{name}.sleuth")).stdout.startswith(then["verdict"] + ": ")
    assert then["verdict"] in page.lower() and then["reason"][-12:] in markdown
    faulty = {capture["name"] for capture in then["captures"] if capture["findings"]}
    assert [capture for capture in faulty if capture not in page] == []
    assert {row["capture"] for row in csv.DictReader(table.splitlines())} - {""} == faulty


def test_kept_prints_are_shown_as_they_were(sleuth):
    shown = sleuth.command("prints", str(KEPT / "prints.sleuth")).stdout
    assert "1.13.0a0" in shown and "-0.0000e+00" in shown and "CPUFloatType{2,3}" in shown


@pytest.mark.parametrize("name", RUNS)
def test_a_released_case_runs_again_to_the_same_faults(sleuth, name):
    if name == "prints":
        sleuth.needs_torch()
    shutil.copy(KEPT / "suite.py", sleuth.folder)
    again = sleuth.run(KEPT / f"{name}.sleuth")
    assert faults(again.json) == faults(released(name)), again
    assert again.status == STATUS[again.verdict]


def test_a_released_hunt_opens_and_its_script_shows_the_hit(sleuth):
    opened = sleuth.hunt("--merge", str(KEPT / "hunt.json"), "-o", "merged", python=None)
    assert changes(released("hunt"), opened.json) == [] and opened.status == 1
    shutil.copy(KEPT / "calls.py", sleuth.folder)
    script = (sleuth.folder / "merged/skips_last-uninitialized.py").read_text()
    assert sleuth.script(script).elements("result") == {"uninitialized": [0]}


def test_failing_on_non_finite_passes_only_a_script_that_was_searched_and_has_none(sleuth):
    source = "import numpy as np\nprint(np.log(np.array([%d.0])))\n"
    clean = sleuth.script(source % 1, "--fail-on", "non-finite")
    assert clean.status == 0 and "non-finite" in clean.json["tested"]
    assert sleuth.script(source % -1, "--fail-on", "non-finite").status == 1
    assert sleuth.script(source % -1).status == 0


def test_an_answer_needs_a_tensor_and_passes_over_the_plain_values_beside_it(sleuth):
    sleuth.needs_torch()
    save = "import torch; torch.save({'step': 3}, 'plain.pt'); torch.save({'out': torch.ones(2), 'step': 3}, 'both.pt')"
    subprocess.run([sleuth.python, "-c", save], cwd=sleuth.folder, check=True)
    source = "import numpy as np\nout = np.ones(2, np.float32)\nprint(out)\n"
    refused = sleuth.script(source, "--expected", "plain.pt")
    assert refused.status == 2 and "holds no tensor" in refused.stderr
    assert sleuth.script(source, "--expected", "both.pt").status == 0


def test_what_a_compiled_function_prints_is_named_by_its_source(any_sleuth):
    any_sleuth.needs_torch((2, 1))
    result = any_sleuth.script("""
        import torch
        def chatty(x):
            print("inner", x + 1)
            print(f"{x * 2}")
            torch.save(x - 1, "less.pt")
            return x * 3
        torch.compile(chatty, backend="eager")(torch.ones(2))
    """)
    assert result.names == ["inner", "x * 2", "x - 1"], result


def test_a_print_that_the_compiler_is_told_to_defer_breaks_no_graph(any_sleuth):
    any_sleuth.needs_torch((2, 4))
    result = any_sleuth.script("""
        import torch, torch._dynamo
        torch._dynamo.config.reorderable_logging_functions.add(print)
        def chatty(x):
            print("inner", x + 1)
            return x * 3
        torch.compile(chatty, backend="eager", fullgraph=True)(torch.ones(2))
    """)
    assert result.verdict == "stable" and len(result.names) == 1, result

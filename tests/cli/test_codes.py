"""The codes that reasons and notes carry."""
import json
import re

from conftest import ROOT

READS_INPUT = """
    import random
    import sys
    sys.stdin.read()
    print(random.random())
"""


def test_the_manual_lists_every_code_and_no_other():
    known = re.findall(r'(?m)^    \{"([a-z-]+)"', (ROOT / "core/model/catalogue.h").read_text())
    table = (ROOT / "docs/reference/json.md").read_text().partition("| About | Codes |")[2]
    assert len(set(known)) == len(known) > 0
    assert sorted(re.findall(r"`([a-z-]+)`", table)) == sorted(known)


def test_a_reason_and_its_notes_keep_their_codes_in_a_saved_case(sleuth):
    result = sleuth.script(READS_INPUT, "--save", "case.sleuth")
    assert (result.verdict, result.json["code"]) == ("inconclusive", "waits-for-input")
    assert [note["text"] for note in result.json["coded_notes"]] == result.json["notes"]
    assert "input-empty" in [note["code"] for note in result.json["coded_notes"]]
    assert sleuth.command("report", "case.sleuth", "-o", "opened.json").status == 0
    opened = json.loads((sleuth.folder / "opened.json").read_text())
    assert [opened[key] for key in ("code", "coded_notes")] == [result.json[key] for key in ("code", "coded_notes")]

"""Stopping, resuming, splitting and merging a hunt, and its errors."""
import json
import signal
import subprocess
import time
from pathlib import Path

import pytest
from conftest import BINARY, SYSTEM_PYTHON, make_sleuth

CALLS = """
    import os, time
    from functools import partial
    import torch

    dtypes = [torch.float32, torch.int64]

    def unwritten(x):
        return torch.empty_like(x)

    def also_unwritten(x):
        return unwritten(x)

    def waits(x):
        while os.path.exists("wait"):
            time.sleep(0.01)
        return x + 1

    def calls(dtype):
        for function in (unwritten, also_unwritten, torch.neg, torch.abs, waits):
            yield partial(function, torch.ones(3, dtype=dtype))
"""


def essence(result):
    """All but times, and which of a hit's operators came first."""
    origins = {hit["name"]: hit["origin"] for hit in result.json["hits"]}
    return sorted(origins.values()), [{**cell, "seconds": 0, "hits": [origins[name] for name in cell["hits"]]}
                                      for cell in result.json["cells"]]


@pytest.fixture(scope="module")
def hunted(tmp_path_factory):
    """One hunt, whole and in three shards."""
    sleuth = make_sleuth(tmp_path_factory, SYSTEM_PYTHON)
    sleuth.write("calls.py", CALLS)
    for number in (1, 2, 3):
        sleuth.hunt("--calls", "calls.py", "--shard", f"{number}/3", "-o", f"part{number}")
    return sleuth, sleuth.hunt("--calls", "calls.py", "-o", "whole")


@pytest.mark.sanitized
def test_merged_shards_are_the_whole_hunt(hunted):
    sleuth, whole = hunted
    merged = sleuth.hunt("--merge", "part3", "part1/hunt.json", "part2", "part1", "-o", "merged", python=None)
    assert len(whole.json["cells"]) == 10 and len(whole.json["hits"]) == 1
    assert essence(merged) == essence(whole) and merged.reason == whole.reason and merged.status == 1
    hit = merged.json["hits"][0]
    assert (sleuth.folder / "merged" / f"{hit['name']}.py").read_text() == hit["script"]


def test_a_missing_shard_is_named(hunted):
    sleuth, _ = hunted
    assert "shard 2 of 3 is missing" in sleuth.hunt("--merge", "part1", "part3", python=None).reason
    alone = sleuth.hunt("--merge", "part1", python=None)
    assert alone.status == 2 and "the others are missing" in alone.stderr


@pytest.mark.sanitized
@pytest.mark.parametrize("change, complaint", [
    (lambda text: text.replace('"seed":0', '"seed":1'), "the seeds 0 and 1"),
    (lambda text: text.replace('"torch": "', '"torch": "0'), "they ran on torch"),
    (lambda text: text.replace('"catalog": "', '"catalog": "0'), "other operators, dtypes or calls"),
    (lambda text: text.replace('"numbers":[2]', '"numbers":[1]'), "hold shard 1 of 3"),
    (lambda text: text.replace('"format": 1', '"format": 2'), "it has format 2"),
    (lambda text: text.replace('"name":"', '"name":"../'), "is no name for a hit"),
    (lambda text: text.replace('"state":"hit"', '"state":"quiet"'), "contradicts itself"),
    (lambda text: text.replace('"refused":0', '"refused":-1'), "`refused` is no number"),
    (lambda text: text[:len(text) // 2], "cut off"),
    (lambda text: "[]", "not that of a hunt"),
])
def test_a_file_that_does_not_belong_is_refused(hunted, change, complaint):
    sleuth, _ = hunted
    (sleuth.folder / "changed.json").write_text(change((sleuth.folder / "part2/hunt.json").read_text()))
    result = sleuth.hunt("--merge", "part1", "changed.json", "-o", "never", python=None)
    assert result.status == 2 and complaint in result.stderr and "changed.json" in result.stderr
    assert not (sleuth.folder / "never").exists()


def test_a_file_as_an_editor_saves_it_is_the_same_hunt(hunted):
    sleuth, whole = hunted
    text = json.dumps(whole.json, indent=4, sort_keys=True).replace("\n", "\r\n")
    (sleuth.folder / "edited.json").write_bytes(text.encode("utf-8-sig"))
    assert sleuth.hunt("--merge", "edited.json", python=None).json == whole.json


def test_a_hunt_of_format_1_opens_whole(sleuth):
    kept = Path(__file__).parent / "hunted/format-1.json"
    opened = sleuth.hunt("--merge", str(kept), python=None).json
    stored = json.loads(kept.read_text())
    assert {key: opened[key] for key in stored if key != "reason"} == {
        key: value for key, value in stored.items() if key != "reason"}


def test_a_spent_budget_is_inconclusive_and_the_hunt_goes_on(hunted):
    sleuth, whole = hunted
    begun = sleuth.hunt("--calls", "calls.py", "--budget", "0.001s", "-o", "budget")
    assert (begun.status, begun.json["complete"]) == (2, False) and "only 1 of 10" in begun.reason
    assert "tensorsleuth hunt --resume budget" in begun.stdout
    further = sleuth.hunt("--resume", "budget", "--budget", "0.001s", python=None)
    assert "only 2 of 10" in further.reason
    finished = sleuth.hunt("--resume", "budget", python=None)
    assert essence(finished) == essence(whole)
    assert finished.json["cells"][:2] == further.json["cells"][:2]


@pytest.mark.sanitized
@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGKILL])
def test_a_stopped_hunt_keeps_its_hits_and_leaves_no_process(hunted, sleuth, ending):
    sleuth.write("calls.py", CALLS)
    sleuth.write("wait", "")
    with subprocess.Popen([BINARY, "hunt", "--python", SYSTEM_PYTHON, "--calls", "calls.py", "--timeout", "1000"],
                          cwd=sleuth.folder, env=sleuth.environment, stdout=subprocess.PIPE) as process:
        try:
            while not list(sleuth.folder.glob("hunt-1/*.py")) or '"name"' not in (
                    sleuth.folder / "hunt-1/hunt.json").read_text():
                assert process.poll() is None
                time.sleep(0.05)
            second = subprocess.run([BINARY, "hunt", "--resume", "hunt-1"], cwd=sleuth.folder, capture_output=True)
        finally:
            process.send_signal(ending)
    assert b"another hunt is running" in second.stderr
    deadline = time.monotonic() + 30
    while sleuth.leftovers() and time.monotonic() < deadline:
        time.sleep(0.05)
    (sleuth.folder / "wait").unlink()
    assert essence(sleuth.hunt("--resume", "hunt-1", python=None)) == essence(hunted[1])


def test_a_hunt_does_not_go_on_over_changed_code(sleuth):
    sleuth.write("kernels.py", "GAIN = 1")
    sleuth.write("calls.py", CALLS + "\n    import kernels")
    assert sleuth.hunt("--calls", "calls.py", "--budget", "0.001").json["complete"] is False
    sleuth.write("kernels.py", "GAIN = 2")
    result = sleuth.hunt("--resume", "hunt-1", python=None)
    assert result.status == 2 and "a module that it imports, has changed" in result.stderr


def test_json_may_go_into_the_new_folder(hunted):
    sleuth, whole = hunted
    sleuth.command("hunt", "--merge", "whole", "-o", "copy", "--json", "copy/result.json")
    assert json.loads((sleuth.folder / "copy/result.json").read_text()) == whole.json


def test_a_hunt_is_never_overwritten(hunted):
    sleuth, whole = hunted
    result = sleuth.hunt("--calls", "calls.py", "-o", "whole")
    assert result.status == 2 and "holds a hunt already" in result.stderr
    assert json.loads((sleuth.folder / "whole/hunt.json").read_text()) == whole.json


@pytest.mark.parametrize("options, complaint", [
    (["--shard", "0/4"], "I from 1 to N"),
    (["--budget", "soon"], "`soon` is no length of time"),
    (["--resume", "whole", "--seed", "1"], "excludes"),
    (["--merge", "part1", "part2", "--json", "part1/hunt.json"], "it is one of the shards"),
    (["--resume", "nowhere"], "nowhere: No such file"),
    (["--calls", "missing.py"], "no file of calls `"),
    (["--calls", "calls.py", "--json", "calls.py"], "cannot write calls.py"),
    (["--calls", "calls.py", "--ops", "neg,nge"], "no operator matches `nge`"),
    (["--calls", "calls.py", "--dtypes", "flaot32"], "they have float32, int64"),
])
def test_bad_options_are_named(hunted, options, complaint):
    result = hunted[0].command("hunt", *options)
    assert result.status == 2 and complaint in result.stderr


@pytest.mark.parametrize("source, complaint", [
    ("import torch", "defines no function `calls(dtype)`"),
    ("import torch\ndef calls(dtype):\n    yield 1 / 0", "failed at line 3 for float32: ZeroDivisionError"),
    ("import torch\ndef calls(dtype):\n    yield torch.neg, torch.ones(1)", "yields a tuple; yield `functools.partial"),
    ("import torch, os\nos.abort()", "the process that imports the operators crashed with SIGABRT"),
])
def test_a_bad_file_of_calls_is_named_and_leaves_no_folder(sleuth, source, complaint):
    sleuth.write("calls.py", source)
    result = sleuth.hunt("--calls", "calls.py")
    assert result.status == 2 and complaint in result.stderr
    assert [path.name for path in sleuth.folder.iterdir()] == ["calls.py"]


def test_lists_what_it_would_try(hunted):
    listed = hunted[0].command("hunt", "--calls", "calls.py", "--list", "--ops", "*written,neg", "--skip", "also*",
                               "--dtypes", "torch.long")
    assert listed.stdout == "neg int64\nunwritten int64\n\nLeft out\n  also_unwritten: it was to be skipped\n"

"""What a saved case keeps of a timeline, beyond what the verdict needed."""
import json

import numpy
import pytest


@pytest.fixture
def saved(sleuth):
    def run_and_read(script):
        result = sleuth.script("import numpy as np\n" + script, "-o", "found.sleuth")
        archive = numpy.load(sleuth.folder / "found.sleuth")
        return result, json.loads(archive["sleuth-case.json"]), lambda array: archive[array["member"]]
    return run_and_read


def marked_names(timeline, read):
    return [timeline["labels"][label]["name"] for label, _, is_marked, _ in read(timeline["entries"]) if is_marked]


def test_garbage_is_followed_past_the_first_result_and_its_values_are_kept(saved):
    script = "row = np.empty(2)\nrow[0] = 7\nprint(row)\nsteady = np.ones(2)\nlater = row + steady\nprint(later)\n"
    result, case, read = saved(script)
    timeline = case["origins"][0]["timeline"]
    assert marked_names(timeline, read) == ["row", "row", "later"], result
    kept = timeline["kept"][-1]
    assert read(kept["reference"]["values"]).tolist() == [8, 1]
    assert read(kept["value"]["values"])[0] == 8 and read(kept["value"]["values"])[1] != 1


def test_unseeded_numbers_get_a_timeline(saved):
    result, case, read = saved("steady = np.ones(2)\nnoise = np.random.rand(2)\nmixed = steady + noise\nprint(mixed)\n")
    assert marked_names(case["origins"][0]["timeline"], read) == ["noise", "mixed"], result


def test_the_runs_for_a_timeline_change_no_finding(sleuth, saved):
    script = "row = np.empty(2)\nprint(row)\nprint(row + np.random.rand(2))\n"
    plain = sleuth.script("import numpy as np\n" + script).json
    detailed = saved(script)[0].json
    assert len(detailed["runs"]) > len(plain["runs"])
    assert [(group["cause"], group["culprit"]) for group in detailed["groups"]] == [
        (group["cause"], group["culprit"]) for group in plain["groups"]]

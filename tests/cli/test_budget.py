"""`--budget`, on scripts whose later runs never end, so that the test does not depend on the machine's speed."""

SLOW_ON_MORE_THREADS = """
    import os, time
    import numpy as np
    if os.environ["OMP_NUM_THREADS"] != "1":
        time.sleep(600)
    print("out", np.{}(3))
"""


def run_with_budget(sleuth, make):
    return sleuth.script(SLOW_ON_MORE_THREADS.format(make), "--budget", "6")


def test_what_was_not_tried_is_not_called_stable(sleuth):
    result = run_with_budget(sleuth, "zeros")
    assert (result.status, result.json["code"], result.json["complete"]) == (2, "budget-spent", False), result
    assert {"factor-threads", "runs-left"} <= {entry["code"] for entry in result.json["ledger"]["not_varied"]}
    assert result.json["runs_made"] > len(result.json["runs"])


def test_a_fault_that_fits_is_reported(sleuth):
    result = run_with_budget(sleuth, "empty")
    assert (result.status, result.elements("out")) == (1, {"uninitialized": [0, 1, 2]}), result
    assert "The budget of 6 s was spent" in result.notes


def test_a_budget_that_no_run_fits_in(sleuth):
    result = sleuth.script("import time\ntime.sleep(600)", "--budget", "0.5")
    assert (result.status, result.json["code"]) == (2, "budget-spent"), result


def test_a_budget_that_is_not_spent_changes_nothing(sleuth):
    result = sleuth.script("print(1)", "--budget", "600")
    assert (result.verdict, result.json["complete"], result.json["options"]) == ("stable", True, []), result

"""Where a run takes long, few are spent, and the verdict must be the same as with many."""
import os
import textwrap

import pytest
from conftest import torch_version

two_cores = pytest.mark.skipif(len(os.sched_getaffinity(0)) < 2, reason="needs two cores")

TRAINING = """
    import time
    import torch
    time.sleep(0.5)
    torch.manual_seed(0)
    model = torch.nn.Sequential(torch.nn.Linear(4, 8), torch.nn.Tanh(), torch.nn.Linear(8, 3))
    model[0].bias = torch.nn.Parameter(torch.%s(8))
    optimizer = torch.optim.SGD(model.parameters(), 0.1)
    for step in range(3):
        loss = torch.nn.functional.cross_entropy(model(torch.randn(5, 4)), torch.randint(3, (5,)))
        loss.backward()
        optimizer.step()
        print(f"loss {loss.item():.4f}")
"""


def slowly(sleuth, source, *options):
    """The source starts at line 3."""
    return sleuth.script("import time; time.sleep(0.5)\nimport numpy as np\n" + textwrap.dedent(source).lstrip(),
                         *options)


def culprits(result, name):
    return {finding["culprit"]["line"]: finding["elements"] for finding in result.capture(name)["findings"]}


def test_a_clean_model_takes_seven_runs(sleuth):
    result = sleuth.script(TRAINING % "zeros")
    assert (result.verdict, len(result.json["runs"])) == ("stable", 7), result
    assert set(result.json["tested"]) == {"uninitialized", "out-of-bounds", "use-after-free", "threads", "hash-seed",
                                          "rng", "addresses", "non-finite"}


def test_a_forgotten_initialization_is_one_origin_found_by_runs_that_are_cut_short(any_sleuth):
    result = any_sleuth.script(TRAINING % "empty")
    findings = [finding for capture in result.json["captures"] for finding in capture["findings"]]
    assert len(findings) >= 8 and {finding["culprit"]["line"] for finding in findings} == {6}, result
    labels = [run["label"] for run in result.json["runs"]]
    assert len(labels) <= 25 and sum("cut short" in label for label in labels) >= 4, labels
    if torch_version(any_sleuth.python) >= (1, 13):
        assert len(labels) <= 18, labels
        trail = [step["name"] for step in findings[0]["origin"]["trail"]["steps"]]
        assert trail[:3] == ["aten::empty", "aten::addmm", "aten::tanh"] and "nll_loss_forward" in trail[-1]


@pytest.mark.slow
def test_an_origin_that_hides_behind_another_is_found_too(sleuth):
    result = slowly(sleuth, """
        first = np.empty(4, np.float32)
        second = np.empty(4, np.int16)
        first[2:] = second[0] = second[2:] = 1
        print("sum", first + second)
    """)
    assert culprits(result, "sum") == {3: [[0, 2]], 4: [[1, 2]]}, result


@pytest.mark.slow
def test_garbage_that_swallows_a_nan_is_found(sleuth):
    result = slowly(sleuth, """
        scores = np.empty(3, np.float32)
        scores[1:] = 1
        print("large", scores > 5)
    """)
    assert culprits(result, "large") == {3: [[0, 1]]}, result


@pytest.mark.slow
def test_a_read_out_of_bounds_is_not_taken_for_an_unwritten_block(sleuth):
    result = slowly(sleuth, """
        print("view", np.lib.stride_tricks.as_strided(np.ones(4), (5,)))
    """)
    assert result.elements("view") == {"out-of-bounds": [4]}, result


def test_a_scratch_buffer_stays_a_note(sleuth):
    result = slowly(sleuth, """
        scratch = np.empty(8)
        scratch[:2] = 1
        print("used", scratch[:2])
    """)
    assert result.verdict == "stable" and "`scratch`" in result.notes, result


@pytest.mark.slow
def test_a_leftover_that_only_one_fill_carries_to_a_result_is_a_fault(sleuth):
    result = slowly(sleuth, """
        buffer = np.empty(20)
        buffer[:10] = 1
        print("negatives", (buffer < 0).sum())
    """)
    assert (result.status, culprits(result, "negatives")) == (1, {3: [[0, 1]]}), result


@pytest.mark.parametrize("value, cause, status", [
    ("np.random.rand()", "rng", 0),
    ("hash('text') % 2**30", "hash-seed", 1),
    ("__import__('os').getpid()", "unexplained", 1),
    ("int(__import__('os').environ['OMP_NUM_THREADS'])", "threads", 1),
])
def test_factors_that_are_varied_together_are_told_apart(sleuth, value, cause, status):
    result = slowly(sleuth, f"print('out', np.array([7, {value}]))")
    assert (result.elements("out"), result.status) == ({cause: [1]}, status), result


@pytest.mark.slow
def test_garbage_that_only_another_seed_reaches_is_found(sleuth):
    drawn = sleuth.script("import numpy as np\nraise SystemExit(str(np.random.randint(2**30)))")
    usual = drawn.json["runs"][0]["outcome"]["message"]
    result = slowly(sleuth, f"print('out', (np.zeros if np.random.randint(2**30) == {usual} else np.empty)(3))")
    assert (result.elements("out"), result.status) == ({"uninitialized": [0, 1, 2]}, 1), result


def test_a_printed_timing_is_a_note(sleuth):
    result = slowly(sleuth, "print('took', time.process_time(), 's', np.ones(2))")
    assert result.verdict == "stable" and "follow the clock" in result.notes, result


@two_cores
@pytest.mark.slow
def test_rounding_that_later_steps_magnify_takes_eight_runs(sleuth):
    sleuth.needs_torch((1, 13))
    result = slowly(sleuth, """
        import torch
        values = torch.sin(torch.arange(500_000, dtype=torch.float64)).float() + 3
        print("magnified", torch.sin(torch.stack([values[start:].sum() for start in range(8)]) * 1e3))
    """)
    assert (result.verdict, result.status, len(result.json["runs"])) == ("diverges", 0, 8), result

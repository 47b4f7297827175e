"""`--seeds` and `--seed`: the flaky NaN of which memory is innocent."""
import re

import pytest

FLAKY = """
    import torch
    mask = torch.tensor([False, True, False])
    harmless = torch.where(mask, torch.tensor(1.0), torch.ones(3).sub(mask.float()).log())
    weights = torch.ones(3).masked_fill(mask, float("-inf")).softmax(0)
    spread = torch.rand(()) - %s
    deviation = spread.sqrt()
    print("loss", (weights * deviation + harmless).sum()%s)
"""


def non_finite_findings(result):
    findings = [*result.json["findings"], *(each for one in result.json["captures"] for each in one["findings"])]
    return [finding for finding in findings if finding["cause"] == "non-finite"]


@pytest.mark.parametrize("shown", ["", ".item()"])
def test_the_failing_seeds_are_counted_and_the_maker_is_named(any_sleuth, shown):
    any_sleuth.needs_torch((1, 13))
    result = any_sleuth.script(FLAKY % (0.3, shown), "--seeds", "20")
    count, first = re.match(r"NaN or inf in (\d+) of 20 seeds \((\d+)", result.reason).groups()
    assert result.status == 1 and 0 < int(count) < 20 and f"--seed {first}`" in result.reason
    assert {(each["culprit"]["line"], each["culprit"]["op"]) for each in non_finite_findings(result)} == {
        (6, "aten::sqrt")}


def test_a_seed_is_replayed_and_a_healthy_one_passes(sleuth):
    source = "import numpy as np\ndrawn = np.random.rand(1) - 0.5\nroot = np.sqrt(drawn)\nprint('root', root + 1)\n"
    sweep = sleuth.script(source, "--seeds", "8")
    failing = [int(seed) for seed in re.findall(r"\d+", re.search(r"\((.*?)\)", sweep.reason)[1])]
    assert {finding["culprit"]["line"] for finding in non_finite_findings(sweep)} == {3}
    replay = sleuth.script(source, "--seed", str(failing[-1]))
    assert replay.status == 1 and replay.reason.startswith(f"NaN or inf under seed {failing[-1]}; look at repro.py:3")
    healthy = next(seed for seed in range(failing[-1] + 1) if seed not in failing)
    assert sleuth.script(source, "--seed", str(healthy)).status == 0


def test_infinities_that_are_meant_are_no_finding(sleuth):
    result = sleuth.script(FLAKY % (0, "") + '    print("floor", mask.float().log(), float("inf"))\n', "--seeds", "6")
    assert (result.status, non_finite_findings(result)) == (0, []), result
    assert "None of 6 seeds" in result.notes and "`floor` holds inf under every seed" in result.notes


def test_an_overflow_is_blamed_and_not_the_nan_that_follows(sleuth):
    sleuth.needs_torch((1, 13))
    result = sleuth.script("""
        import torch
        scores = torch.exp(torch.rand(2) * 120)
        shares = scores / scores.sum()
        assert shares.isfinite().all()
        print(shares)
    """, "--seeds", "12")
    assert {finding["culprit"]["op"] for finding in non_finite_findings(result)} == {"aten::exp"}, result


def test_a_script_that_seeds_itself_is_not_called_clean(sleuth):
    result = sleuth.script("import numpy as np\nnp.random.seed(3)\nprint(np.random.rand(2))\n", "--seeds", "5")
    assert (result.verdict, result.status) == ("inconclusive", 2) and "own seeding" in result.reason


def test_failing_on_a_cause_that_was_not_looked_for_does_not_pass(sleuth):
    source = "import numpy as np\nprint(np.random.rand(2))\n"
    assert sleuth.script(source, "--fail-on", "cpu-features").status == 2
    assert sleuth.script(source, "--fail-on", "non-finite", "--seeds", "4").status == 0


@pytest.mark.parametrize("shown", [
    'print(f"loss {loss:.3f} best {math.inf}")',
    'print(f"the loss is {loss:E}.")',
    'assert math.isfinite(loss), f"loss is {loss}"; print("done")',
    'np.save("scores.npy", [-np.inf, 0] * np.array([1, 1]) + [0, np.inf if math.isnan(loss) else 0])',
])
def test_a_nan_or_inf_is_seen_however_it_is_shown(sleuth, shown):
    source = f"import math\nimport numpy as np\nloss = float(np.log(np.random.rand() - 0.5))\n{shown}\n"
    result = sleuth.script(source, "--seeds", "8", "--no-origin")
    assert result.status == 1 and 0 < len(result.json["seeds"]["failing"]) < 8, result


@pytest.mark.parametrize("shown, status, said", [
    ("print('loss', float('nan'), drawn)", 2, "Every seed prints `loss nan"),
    ("print(drawn); assert drawn > 0.5, 'too small'", 2, "too small"),
    ("print('loss', np.exp(np.float64(drawn + 800)))", 1, "in 6 of 6 seeds"),
])
def test_seeds_that_all_fail_or_end_early_are_not_cleared(sleuth, shown, status, said):
    result = sleuth.script(f"import numpy as np\ndrawn = np.random.rand()\n{shown}\n", "--seeds", "6")
    assert result.status == status and said in result.reason and "None of" not in result.notes, result


def test_a_nan_that_is_masked_out_under_every_seed_is_not_blamed(sleuth):
    sleuth.needs_torch((1, 13))
    result = sleuth.script("""
        import torch
        drawn = torch.rand(2)
        unused = torch.log(drawn - 2)
        root = torch.sqrt(drawn - 0.3)
        print("out", torch.where(drawn > 2, unused, root))
    """, "--seeds", "8")
    assert {finding["culprit"]["line"] for finding in non_finite_findings(result)} == {4}, result


def test_a_printed_nan_under_every_seed_is_traced(sleuth):
    sleuth.needs_torch((1, 13))
    result = sleuth.script("import torch\nprint('loss', torch.rand(2).sub(2).log().sum().item())\n", "--seeds", "4")
    assert result.reason.startswith("NaN or inf in 4 of 4 seeds") and "(aten::log)" in result.reason, result

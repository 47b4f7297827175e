"""A NaN or inf that the script computes whatever the conditions."""
import pytest

TRAINING = """
    import torch
    torch.manual_seed(0)
    net = torch.nn.Sequential(torch.nn.Linear(3, 3), torch.nn.Linear(3, 2))
    optimizer = torch.optim.SGD(net.parameters(), lr=0.01)
    mask = torch.zeros(2).masked_fill(torch.tensor([False, True]), float("-inf"))
    for step in range(8):
        attention = (torch.ones(2) + mask).softmax(0)
        logits = net(torch.ones(1, 3)) / max(0, 5 - step)
        loss = torch.nn.functional.cross_entropy(logits, torch.tensor([0])) * attention[0]
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
    print("final loss", loss.item())
"""


def blamed(result):
    culprit = result.json["non_finite"]["culprit"]
    return culprit["line"], culprit["op"]


def test_it_is_said_first_and_fails_only_on_request(any_sleuth):
    any_sleuth.needs_torch((1, 13))
    result = any_sleuth.script(TRAINING, "--save", "case.sleuth", "-o", "report.html")
    assert (result.verdict, result.status, blamed(result)) == ("stable", 0, (8, "aten::div")), result
    assert result.reason.startswith("`final loss` (repro.py:13) holds NaN or inf in every run, from a division by 0 "
                                    "at repro.py:8, in iteration 5;")
    assert result.capture("final loss (number)")["noted"][0]["culprit"]["line"] == 8

    timeline = result.json["non_finite"]["timeline"]
    rows = {row["name"]: row["first"] for row in timeline["rows"]}
    assert timeline["iterations"] == 8 and rows["repro.py:8"]["iteration"] == 5
    assert (rows["net.1"]["phase"], rows["the optimizer"]["phase"]) == ("backward", "optimizer")
    assert "repro.py:8                   .....NNN" in result.stdout
    assert any_sleuth.command("report", "case.sleuth").stdout == result.stdout
    assert '<table class="map timeline">' in (any_sleuth.folder / "report.html").read_text()
    assert any_sleuth.run("repro.py", "--fail-on", "non-finite").status == 1


@pytest.mark.parametrize("lines, expected, words", [
    ("w = torch.zeros(2, requires_grad=True)\nroot = w.sqrt()\nroot.backward(torch.ones(2))\nout = w.grad",
     (3, "aten::sqrt"), "a division by 0 in the gradient of aten::sqrt"),
    ("big = torch.full((2,), 300.0).half()\nsquare = big * big\nout = square / square",
     (3, "aten::mul"), "an overflow of float16"),
    ("scores = torch.zeros(2).masked_fill(torch.ones(2) > 0, -math.inf)\nout = scores.softmax(0)",
     (3, "aten::_softmax"), "an inf that turns into NaN"),
    ("x = torch.tensor([-1.0, 4.0])\nunused = x.log()\nroot = (-x).sqrt()\nout = torch.where(x > 0, root + unused, x)",
     (4, "aten::sqrt"), "the square root of -4"),
    ("counts = np.zeros(2)\nshare = counts / counts.sum()\nout = share + 1", (3, None), "an invalid operation"),
], ids=["backward", "overflow", "masked row", "masked out", "numpy"])
def test_the_step_that_makes_it_is_named(any_sleuth, lines, expected, words):
    any_sleuth.needs_torch((1, 13))
    result = any_sleuth.script(f"import math, torch, numpy as np\n{lines}\nprint('out', out)\n")
    assert blamed(result) == expected and words in result.reason, result


def test_what_a_script_means_is_not_blamed(any_sleuth):
    result = any_sleuth.script("""
        import math
        import numpy as np
        import torch
        x = torch.tensor([-1.0, 4.0])
        print("padded", torch.cat([x, torch.full((1,), math.nan)]) * 2, "best", math.inf)
        print("mask", (x > 0).float().log())
        print("defined", np.where(x.numpy() > 0, np.log(x.numpy()), np.nan))
        with np.errstate(invalid="ignore"):
            print("silenced", np.zeros(2) / 0)
        print("guarded", torch.where(x > 0, x.sqrt(), torch.full((2,), math.nan)))
    """, "--fail-on", "non-finite")
    assert (result.status, "non_finite" in result.json) == (0, False), result
    assert "`padded` (repro.py:5) holds NaN or inf. No computation" in result.notes


def test_a_script_that_gives_up_at_a_nan_gets_its_line(sleuth):
    result = sleuth.script("import numpy as np\nloss = np.exp(np.array([900.0]))\nassert np.isfinite(loss).all()\n")
    assert (result.verdict, blamed(result)) == ("inconclusive", (2, None)), result


@pytest.mark.parametrize("lines, line", [
    ("ratio = x / x\nout = np.exp(x * 1000).sum() + np.nansum(ratio)", 4),
    ("stats = {'best': np.inf}\nstats['ratio'] = x[0] / x[1]\nout = stats['best'], x", None),
    ("best = np.inf\nout = np.where(x != 0, 1 / x, 0) + best", None),
    ("out = np.log(np.array([1.0, 0.0]))", None),
    ("out = np.clip(1 / x * x, -np.inf, 10)", 3),
    ("gaps = np.array([1, np.nan])\nout = (x - x) / (gaps[0] * x)", 4),
    ("def losses():\n    yield (x / x).sum()\nfor out in losses():\n    pass", 4),
    ("def ratio():\n    wide = x.copy()\n    wide.resize(4)\n    return wide / wide\nout = ratio()", 6),
    ("np.seterr(all='warn')\nif (out := x[1] / x[1]) > 5:\n    pass", 4),
    ("out = 1.0\nfor _ in range(2000):\n    out -= 3.0 * out", 5),
], ids=["summed away", "beside it in a dict", "guarded", "mask", "names an inf", "missing values", "yielded",
        "resized", "warned", "Python's floats"])
def test_only_a_line_whose_mending_cures_it_is_blamed(sleuth, lines, line):
    result = sleuth.script(f"import numpy as np\nx = np.array([1.0, 0.0, 2.0])\n{lines}\nprint('out', out)\n")
    assert (blamed(result)[0] if "non_finite" in result.json else None) == line, result

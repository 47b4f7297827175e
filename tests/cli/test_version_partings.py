"""Where two versions part: first with two releases of a small library, then with real ones."""
import subprocess
import textwrap

import pytest

from conftest import OTHER_PYTHONS, SYSTEM_PYTHON, has_module, torch_version

LIBRARY = """
    import numpy as np
    IS_NEW = %s
    def changed(x): return x * (3 if IS_NEW else 2)
    def rounded(x): return x * (1 + 2e-7 * IS_NEW)
    def widened(x): return x.astype("float64") if IS_NEW else x + 0
    def spoil(x):
        x += IS_NEW
        return 1
    def draw(rng, count): return rng.random(count + IS_NEW)[-count:]
    def listed(x): return list(map(float, changed(x)))
    def decomposed(x): return x * 4 * 0.5 if IS_NEW else x * 2
    def noisy(x): return x.clone().normal_().abs() if IS_NEW else x.clone().uniform_()
    class Scaler:
        def fit(self, x): self.scale = changed(x)
        def apply(self, x): return x * self.scale
"""
NUMPY = "import numpy as np, library\nx = np.linspace(1, 2, 16, dtype='float32')\n"
TORCH = "import torch, library\ntorch.manual_seed(0); x = torch.linspace(1, 2, 16)\n"


def compare(sleuth, source, *options, pythons=()):
    """The line to blame, if any, ends in "# here"."""
    for name in () if pythons else ("old", "new"):
        sleuth.write(f"{name}/site-packages/library.py", LIBRARY % (name == "new"))
        wrapper = f'#!/bin/sh\nPYTHONPATH={sleuth.folder}/{name}/site-packages exec {sleuth.python} "$@"\n'
        sleuth.write(f"{name}/python", wrapper).chmod(0o755)
    chosen = [f"--python={python}" for python in pythons or ("old/python", "new/python")]
    result = sleuth.script(source, *chosen, *options, python=None)
    row = result.json["versions"]["rows"][0]
    assert "cannot-run" not in [cell["state"] for cell in row["cells"]], result
    marked = [number for number, line in enumerate(source.splitlines(), 1) if line.endswith("# here")]
    assert [each["step"]["line"] for each in row["partings"] if "step" in each] == marked, result
    assert all(each["explanation"] in result.stdout for each in row["partings"])
    return row["partings"][0] if row["partings"] else None


def test_the_step_that_feeds_the_result_is_named_and_not_an_earlier_one(sleuth):
    parting = compare(sleuth, NUMPY + textwrap.dedent("""\
        unused = library.changed(x)
        healed = np.minimum(unused, 0)
        y = library.changed(x + healed)  # here
        masked = np.where(x > 1.9, np.float32(-1e9), y)
        out = np.exp(masked)
        print(x, out, y)
    """))
    assert (parting["kind"], parting["columns"], parting["captures"]) == ("step", [0, 1], ["out", "y"])
    assert parting["step"]["inputs"] == "equal" and parting["step"]["source"].startswith("y = library.changed")


@pytest.mark.parametrize("kind, lines", [
    ("step", "print(library.changed(x))  # here"),
    ("step", "y = library.rounded(x)\nz = library.changed(y)  # here\nprint(z + 1)"),
    ("step", "y = library.widened(x)  # here\nz = y + np.float32(1e8)\nprint(z - np.float32(1e8))"),
    ("step", "y = library.widened(x)\nz = library.changed(y.astype('float32'))  # here\nprint(z)"),
    ("step", "def scale(v, by=2.5):\n    return library.changed(v) * by  # here\nprint(scale(x + 1))"),
    ("random", "rng = np.random.default_rng(0)\ny = library.draw(rng, 4)  # here\nprint(y + 1)"),
    ("random", "np.random.seed(0)\ny = library.draw(np.random, 4)  # here\nprint(y + 1)"),
    ("rounding", "y = library.rounded(x / 3)\nfor _ in range(900):\n    y = y * 1.01 - x / 300\nprint(y)"),
    ("rounding", "y = library.rounded(x)\nrest = y - x\nprint(rest)"),
    ("rounding", "print(library.rounded(x) - x)"),
])
def test_how_versions_part(sleuth, kind, lines):
    assert compare(sleuth, NUMPY + lines)["kind"] == kind


@pytest.mark.parametrize("lines", [
    "def plus(v):\n    return v + 1\nprint(plus(library.changed(x)))",
    "count = library.spoil(x)\ny = x * 2\nprint(y)",
    "numbers = library.listed(x)\ny = np.array(numbers)\nprint(y)",
    "scaler = library.Scaler()\nscaler.fit(x)\ny = scaler.apply(x)\nprint(y)",
    "rng = np.random.default_rng(0)\nlibrary.draw(rng, 4)\ny = rng.random(4)\nprint(y)",
    "other = x + 1\ndef plus(v):\n    return v + 1\nprint(plus(x if library.IS_NEW else other))",
    "y = library.rounded(x)\nshare = (y > x).mean()\nprint(share)",
])
def test_a_line_that_only_reads_the_difference_is_not_blamed(sleuth, lines):
    assert compare(sleuth, NUMPY + lines)["kind"] == "untraced"


def test_rounding_garbage_and_timings_are_no_difference_between_versions(sleuth):
    assert compare(sleuth, NUMPY + textwrap.dedent("""\
        import time
        start = time.time()
        for _ in range(1 + 9 * library.IS_NEW): time.time()
        print(library.rounded(x), library.widened(x), library.changed(np.empty(2) + 1))
        print(np.array([time.time() - start]))
    """)) is None


def test_without_origins_the_difference_is_only_named(sleuth):
    parting = compare(sleuth, NUMPY + "print('out', library.changed(x))", "--no-origin")
    assert (parting["kind"], parting["captures"]) == ("untraced", ["out"])


TRAINING = TORCH + """\
class Bend(torch.nn.Module):
    def forward(self, v):
        v = library.decomposed(v).tanh()
        return library.changed(v) if turn == 3 else v  # here
net = torch.nn.Sequential(torch.nn.Linear(16, 16), Bend(), torch.nn.Linear(16, 1))
optimizer = torch.optim.SGD(net.parameters(), lr=0.01)
for turn in range(5):
    optimizer.zero_grad()
    loss = net(x).square().sum()
    loss.backward()
    optimizer.step()
print(loss)
"""


def test_an_operator_is_named_with_its_module_and_iteration_past_other_decompositions(any_sleuth):
    any_sleuth.needs_torch((1, 13))
    step = compare(any_sleuth, TRAINING)["step"]
    assert (step["op"], step["module"], step["phase"], step["iteration"]) == ("aten::mul", "net.1", "forward", 3)


@pytest.mark.parametrize("kind, lines", [
    ("random", "y = library.noisy(x) + 1  # here\nprint(y)"),
    ("random", "w = library.rounded(x)\ny = torch.multinomial(w, 9, bool(library.IS_NEW))  # here\nprint(y)"),
    ("untraced", "torch.rand(1 + library.IS_NEW)\nprint(library.noisy(x).exp().sum(0, True) * x)"),
])
def test_draws_are_blamed_only_from_one_state(sleuth, kind, lines):
    sleuth.needs_torch((1, 13))
    assert compare(sleuth, TORCH + lines)["kind"] == kind


def version_of(python, library):
    code = f"import {library}; print({library}.__version__)"
    return subprocess.check_output([python, "-c", code], text=True) if has_module(python, library) else ""


def other_python(is_suitable):
    chosen = next(filter(is_suitable, OTHER_PYTHONS), None)
    if chosen is None:
        pytest.skip("needs an interpreter with other versions")
    return SYSTEM_PYTHON, chosen


@pytest.mark.slow
def test_numpy_2_promotes_otherwise(sleuth):
    if not version_of(SYSTEM_PYTHON, "numpy").startswith("1."):
        pytest.skip("needs NumPy 1")
    parting = compare(sleuth, textwrap.dedent("""\
        import numpy as np
        pixels = np.arange(200, dtype=np.uint8)
        brighter = pixels.max() + 20  # here
        doubled = brighter * 2
        print(pixels / doubled)
    """), pythons=other_python(lambda python: version_of(python, "numpy").startswith("2.")))
    assert "from int64 to uint8" in parting["explanation"]


@pytest.fixture
def torch_1_and_2(sleuth):
    sleuth.needs_torch((1, 13), (2, 0))
    return other_python(lambda python: has_module(python, "torch") and torch_version(python) >= (2, 4))


@pytest.mark.slow
def test_rounding_that_grows_through_training_blames_no_line(sleuth, torch_1_and_2):
    parting = compare(sleuth, textwrap.dedent("""\
        import torch
        from torch import nn
        torch.manual_seed(0)
        x, y = torch.rand(16, 3, 8, 8), torch.randint(4, (16,))
        net = nn.Sequential(nn.Conv2d(3, 8, 3), nn.BatchNorm2d(8), nn.ReLU(), nn.Flatten(), nn.Linear(288, 4))
        optimizer = torch.optim.AdamW(net.parameters(), lr=0.01)
        for _ in range(30):
            optimizer.zero_grad()
            nn.functional.cross_entropy(net(x), y).backward()
            optimizer.step()
        print(net[0].bias)
    """), pythons=torch_1_and_2)
    assert parting["kind"] == "rounding"


@pytest.mark.slow
def test_an_update_that_only_torch_1_makes_blames_no_reader_of_the_weight(sleuth, torch_1_and_2):
    parting = compare(sleuth, textwrap.dedent("""\
        import torch
        used, unused = torch.ones(8, requires_grad=True), torch.ones(8, requires_grad=True)
        optimizer = torch.optim.SGD([used, unused], lr=0.1, weight_decay=0.5)
        for turn in range(3):
            optimizer.zero_grad()
            (used.sum() + (unused.sum() if turn == 0 else 0)).backward()
            optimizer.step()
        doubled = unused * 2
        print(doubled)
    """), pythons=torch_1_and_2)
    assert parting["kind"] == "untraced"

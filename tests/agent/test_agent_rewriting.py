"""The user's code, rewritten so that its values pass through the recorder and the watches."""
import ast
import functools
import pickle
import time
import types

import numpy as np
import pytest

from _tensorsleuth.capture.instrument import HOOK_NAME, Instrumenter
from _tensorsleuth.watches import block_calls
from _tensorsleuth.watches.sites import site_of


def recorded_by(source, extensions=(), **variables):
    sites = []
    instrumenter = Instrumenter(types.SimpleNamespace(record=lambda site, value, _: sites.append(site)), extensions)
    code = instrumenter.compile_tree("a.py", source, lambda: ast.parse(source))
    exec(code, {HOOK_NAME: instrumenter, "a": [1], "b": [2], **variables})
    return [(site.name, site.role, site.first_line) for site in sites]


@pytest.mark.parametrize("source, expected", [
    ("print(a +\n b)", [("a + b", "printed", 1)]),
    ("print('loss =', a, b, 1, end='')", [("loss", "printed", 1), ("b", "printed", 1)]),
    ("\nf'{a} {a + b!r:>9}'", [("a", "printed", 2), ("a + b", "printed", 2)]),
    ("'%s %s' % (a, b)", [("a", "printed", 1), ("b", "printed", 1)]),
    ("savez = lambda *_, **__: 0\nsavez('f', weights=a)", [("weights", "saved", 2)]),
    ("jit = lambda f: f\n@jit\ndef f(): print(a)\nf()", []),
    ("len(a)", []),
])
def test_what_is_shown_is_named_as_the_source_spells_it(source, expected):
    assert recorded_by(source) == expected


def test_a_deep_expression_is_rewritten():
    assert len(recorded_by("print(" + " + ".join(["a"] * 600) + ")")) == 1


def test_a_worker_without_the_agent_gets_a_hook_that_does_nothing():
    assert pickle.loads(pickle.dumps(Instrumenter(None, ())))("value", 3) == "value"


def test_the_calls_that_return_the_selected_block_are_reported_once_by_their_own_names(monkeypatch):
    block, reported = [], []
    monkeypatch.setattr(block_calls, "lies_in_selected_block", lambda value: value is block)
    monkeypatch.setattr(block_calls.events, "block_call", lambda *call: reported.append(call))

    def empty(size, where=None):
        return block

    def wrap(value):
        return value, 0

    source = "mk(0)\nfor _ in a + b: outer(\n    mk(len(a), where=1))\nouter(mk(0))"
    recorded_by(source, [block_calls.BlockCallWatch(site_of("a.py", 3))], mk=functools.partial(empty), outer=wrap)
    assert reported == [("empty", True), ("wrap", False)]


def test_a_callee_is_named_without_running_its_code():
    class Proxy:
        def __getattr__(self, name):
            raise AssertionError(name)

    assert [block_calls.name_of(each) for each in (Proxy, Proxy(), [].append)] == ["Proxy", "Proxy", "append"]


def numbers_taken_in(source):
    taken = []

    def record(site, value, is_from_tensors):
        taken.extend([site.name] if is_from_tensors else [])

    instrumenter = Instrumenter(types.SimpleNamespace(record=record), ())
    code = instrumenter.compile_tree("a.py", source, lambda: ast.parse(source))
    exec(code, {HOOK_NAME: instrumenter, "x": np.ones(2), "time": time})
    return taken


@pytest.mark.parametrize("source, expected", [
    ("print(x[0].item(), x.tolist(), float(x[0]), int(x[1]))",
     ["x[0].item()", "x.tolist()", "float(x[0])", "int(x[1])"]),
    ("print(len(x), x.shape[0], float('1' * 2), int(time.time()), 'done')", []),
    ("total = 0\nfor step in range(2): total += x[step].item()\nprint(step, f'{total / 2:.1f}')", ["total / 2"]),
    ("seen = []\nseen.append(float(x[0]))\nprint(sum(seen) / len(seen), len(seen))", ["sum(seen) / len(seen)"]),
    ("def get(): return x[0].item()\ndef show(a, b): print(a, b)\nshow(1.5, get())", ["b"]),
    ("def get():\n    n = x[0].item()\ndef show():\n    n = 1\n    print(n)\nget(), show()", []),
    ("class Meter:\n    def add(self, value): self.sum = value\n    @property\n"
     "    def mean(self): return self.sum / 2\nm = Meter()\nm.add(x[0].item())\nprint(m.mean)", ["m.mean"]),
    ("log = {}\nlog['loss'] = x[0].item()\nprint(log)\nfor key, value in log.items(): print(value)", ["log", "value"]),
], ids=["taken", "not taken", "summed", "listed", "passed", "another function's", "attribute", "dict"])
def test_numbers_are_followed_from_the_arrays_that_they_are_taken_from(source, expected):
    assert numbers_taken_in(source) == expected


def test_a_function_that_numba_is_given_keeps_its_conversions():
    source = "def slow(a): return float(a[0])\nnjit = lambda f: f\nfast = njit(slow)\nprint(slow(x))\n"
    assert numbers_taken_in(source + f"assert {HOOK_NAME!r} not in slow.__code__.co_names") == []

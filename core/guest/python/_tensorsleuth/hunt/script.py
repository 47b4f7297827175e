"""Writes a call as a script that stands alone."""
from __future__ import annotations

import json
import string
import textwrap
from typing import NamedTuple

import torch

from . import isolation, literals, seeds
from .calls import Call, Mode, Operator
from .operands import Layout, Operand, is_dense, operands_in
from .results import differentiable_in, leaves_of, sources_of_gradients
from .trial import make_inputs

_LINE_LENGTH = 116
_REMARKS = {
    Layout.GAPS: "Every second element of its storage. No operator may touch the others.",
    Layout.PADDED: "Its rows have a gap after them, which no operator may touch.",
    Layout.TRANSPOSED: "Transposed.",
    Layout.CHANNELS_LAST: "Channels-last.",
}
_OTHER_GRADIENTS = """\
nodes = [{nodes}]
for node in nodes:
    nodes += [after for after, _ in node.next_functions if after and after not in nodes]
print("gradients:", [node.variable.grad for node in nodes if hasattr(node, "variable")])"""


class _Habits(NamedTuple):
    """What a script must know of the call. The defaults serve for one that crashes or raises."""
    # The sources of the values in its result.
    paths: tuple[str, ...] = ("result",)
    # Those with a gradient, and whether each is dense.
    differentiable: tuple[tuple[str, bool], ...] = (("result", True),)
    returns_nothing: bool = False
    has_parameters: bool = False
    draws: bool = False


def _habits_of(call: Call, timeout: float) -> _Habits:
    def watch() -> _Habits:
        isolation.limit(timeout)
        seeds.restart_all(0)
        state = torch.get_rng_state()
        arguments, keywords, _, tensors = make_inputs(call)
        try:
            result = call.function(*arguments, **keywords)
        except Exception:
            return _Habits()
        differentiable = differentiable_in(result)
        sources = sources_of_gradients(list(differentiable.values())) if call.is_own else []
        return _Habits(paths=tuple(path for path, leaf in leaves_of(result) if not callable(leaf)),
                       differentiable=tuple((path, is_dense(each)) for path, each in differentiable.items()),
                       returns_nothing=result is None, has_parameters=bool({*map(id, sources)} - {*map(id, tensors)}),
                       draws=not state.equal(torch.get_rng_state()))

    habits = isolation.isolated(watch)
    return habits if isinstance(habits, _Habits) else _Habits()


def _printing(source: str) -> str:
    return f"print({json.dumps(source + ':')}, {source})"


def _wrapped(line: str) -> list[str]:
    """Breaks only a list of numbers: elsewhere a blank may lie inside a string."""
    if len(line) <= _LINE_LENGTH or "torch.tensor([" not in line or "pickle" in line:
        return [line]
    head, opening, rest = line.partition("torch.tensor([")
    rest = textwrap.fill(rest, _LINE_LENGTH, initial_indent="    ", subsequent_indent="    ", break_long_words=False,
                         break_on_hyphens=False)
    return [head + opening, *rest.splitlines()]


def _definitions(call: Call, names: dict[Operand, str]) -> list[str]:
    lines = []
    for operand, name in names.items():
        if operand.layout in _REMARKS:
            lines.append(f"# {_REMARKS[operand.layout]}")
        tracked = ".requires_grad_()" if operand.is_differentiable and call.mode is Mode.BACKWARD else ""
        lines += _wrapped(f"{name} = {literals.source_of_operand(operand)}{tracked}")
    return lines


def _backward(call: Call, names: dict[Operand, str], habits: _Habits) -> list[str]:
    results = [path for path, _ in habits.differentiable]
    if not results:
        return []
    gradients = ", ".join(call.gradient_for(dense).source.format(path) for path, dense in habits.differentiable)
    lines = [f"{results[0]}.backward({gradients})" if len(results) == 1 else
             f"torch.autograd.backward([{', '.join(results)}], [{gradients}])"]
    if habits.has_parameters:
        return [*lines, _OTHER_GRADIENTS.format(nodes=", ".join(f"{path}.grad_fn" for path in results))]
    return lines + [_printing(f"{name}.grad") for operand, name in names.items() if operand.is_differentiable]


def write_script(operator: Operator, call: Call, timeout: float, may_call: bool) -> str:
    """Raises literals.Unwritable."""
    habits = _habits_of(call, timeout) if may_call else _Habits()
    letters = string.ascii_lowercase
    names = {operand: letters[place] if place < len(letters) else f"x{place}"
             for place, operand in enumerate(call.operands())}
    outs = operands_in(call.outs)
    names.update((out, "out" if len(outs) == 1 else f"out{number}") for number, out in enumerate(outs, 1))
    keywords = {**call.keywords, "out": call.outs} if outs else call.keywords
    listed = literals.argument_list(call.arguments, keywords, names.__getitem__)
    receiver = listed.pop(0) if call.spelling.startswith(".") else ""
    statement = f"{receiver}{call.spelling}({', '.join(listed)})"

    lines = ["import torch", *operator.imports, "", *_definitions(call, names)]
    lines += ["torch.manual_seed(0)"] if habits.draws else []
    if outs or habits.returns_nothing:
        lines.append(statement)
    else:
        # A print shows what lists and dicts hold, but not an object's attributes.
        printed = habits.paths if any("." in path for path in habits.paths) else ("result",)
        lines += [f"result = {statement}", *map(_printing, printed)]
    written = outs or (names if call.is_own or habits.returns_nothing else ())
    lines += [_printing(names[each]) for each in written]
    lines += _backward(call, names, habits) if call.mode is Mode.BACKWARD else []
    return "\n".join(lines) + "\n"

"""Writes a call as a script that stands alone."""
from __future__ import annotations

import string
import textwrap
from typing import NamedTuple

import torch

from . import isolation, literals, seeds
from .calls import GRADIENTS, Call, Mode, Operator
from .operands import Layout, Operand, operands_in
from .trial import make_inputs

_LINE_LENGTH = 116
_REMARKS = {
    Layout.GAPS: "Every second element of its storage. No operator may touch the others.",
    Layout.PADDED: "Its rows have a gap after them, which no operator may touch.",
    Layout.TRANSPOSED: "Transposed.",
    Layout.CHANNELS_LAST: "Channels-last.",
}


class _Habits(NamedTuple):
    returns_nothing: bool = False
    returns_several: bool = False
    draws: bool = False


def _habits_of(call: Call, timeout: float) -> _Habits:
    def watch() -> _Habits:
        isolation.limit(timeout)
        seeds.restart_all(0)
        state = torch.get_rng_state()
        arguments, keywords, _, _ = make_inputs(call.changed(mode=Mode.FORWARD))
        try:
            result = call.function(*arguments, **keywords)
        except Exception:  # Its fault may be that it raises.
            return _Habits()
        return _Habits(result is None, isinstance(result, (tuple, list)), not state.equal(torch.get_rng_state()))

    habits = isolation.isolated(watch)
    return habits if isinstance(habits, _Habits) else _Habits()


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
    gradient = GRADIENTS[call.result_layout or Layout.CONTIGUOUS].source
    leaves = [name for operand, name in names.items() if operand.is_differentiable]
    lines = [f"result.backward({gradient.format('result')})"]
    if habits.returns_several:
        lines = ['results = [each for each in result if getattr(each, "requires_grad", False)]',
                 f"torch.autograd.backward(results, [{gradient.format('each')} for each in results])"]
    return lines + [f'print("{name}.grad:", {name}.grad)' for name in leaves]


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
        lines += [statement, *(f'print("{names[each]}:", {names[each]})' for each in outs or names)]
    else:
        lines.append(f"result = {statement}")
        lines += _backward(call, names, habits) if call.mode is Mode.BACKWARD else ['print("result:", result)']
    return "\n".join(lines) + "\n"

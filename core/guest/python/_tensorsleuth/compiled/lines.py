"""Ties the nodes of a graph, and the code that Inductor makes of them, to the user's lines."""
from __future__ import annotations

import functools
import os
import re
from types import FunctionType
from typing import Any, Callable, Container

from ..process.user_code import is_user_file
from ..wire import events
from ..wire.events import NOWHERE, Place

HOOK_NAME = "__tensorsleuth_at__"
# core/engine/origins/blame.cpp knows a frame by this name.
_KERNEL = "<kernel made by Inductor>"
_ALLOCATION = "<buffer made by Inductor>"

_FRAME = re.compile(r'File "(.+)", line (\d+)')
_CALL = re.compile(r"( +(?:(buf\d+) = )?)([A-Za-z_][\w.]*)(\(.*)")
_BUFFER = re.compile(r"\bbuf(\d+)\b")
_COMPUTES_NOTHING = ("assert_", "reinterpret_tensor")


def line_of(node: Any) -> Place:
    """The innermost of the user's lines that led to it."""
    places = [(file, int(line)) for file, line in _FRAME.findall(getattr(node, "stack_trace", None) or "")]
    return next((place for place in reversed(places) if is_user_file(place[0])), NOWHERE)


def _call(function: Any, /, *arguments: Any, **keywords: Any) -> Any: return function(*arguments, **keywords)


@functools.lru_cache(maxsize=None)
def caller_at(file: str, line: int, name: str, sums_with_atomics: bool) -> Callable[..., Any]:
    """Calls its first argument from a frame at that line. So sites, stacks and crashes need to know no compiler."""
    if sums_with_atomics:
        events.note(f"The kernel that Inductor made of {os.path.basename(file)}:{line} lets its threads add in any "
                    "order, so its last digits may differ between runs. That is rounding. Here it ran on one thread.")
    return FunctionType(_call.__code__.replace(co_filename=file, co_firstlineno=line, co_name=name), globals())


def mark_calls(source: str, line_of_buffer: Callable[[str], Place], atomic_kernels: Container[str] = ()) -> str:
    """Makes each call in the `call` function of Inductor's module come from the line of the last buffer in it."""
    lines, is_inside = source.split("\n"), False
    for index, text in enumerate(lines):
        if text.lstrip().startswith("def "):
            is_inside = text.lstrip().startswith(("def call(", "def partition_"))
        call = _CALL.fullmatch(text) if is_inside else None
        numbers = [int(number) for number in _BUFFER.findall(text)]
        if not call or not numbers or call[3].startswith(_COMPUTES_NOTHING) or call[4].startswith("()"):
            continue
        file, line = line_of_buffer(f"buf{max(numbers)}")
        if line:
            name = _ALLOCATION if call[3].startswith("empty_") else _KERNEL if "fused" in call[3] else call[3]
            caller = f"{HOOK_NAME}{(file, line, name, call[3] in atomic_kernels)}"
            lines[index] = f"{call[1]}{caller}({call[3]}, {call[4][1:]}"
    return "\n".join(lines)

"""Finds Python's own numbers in a value, and stores them as arrays."""
from __future__ import annotations

import ctypes
import hashlib
import itertools
from typing import Any, Iterator, NamedTuple

from ..wire.events import Description
from .values import Reader, is_array
from .walk import DEEPEST_PATH, Found, field_names, key_text

NUMBER_TYPES = (bool, int, float, complex)
# What lies past these is still compared, in the text or the file that it goes to.
_MOST_VISITS = 10_000
_MOST_FOUND = 1000


class Numbers(NamedTuple):
    shape: list[int]
    items: list[Any]


def as_block(nested: Any) -> Numbers | None:
    """A number, or nested lists of numbers."""
    shape: list[int] = []
    level = [nested]
    while level and len(shape) < DEEPEST_PATH and all(
            type(item) in (list, tuple) and len(item) == len(level[0]) for item in level):
        shape.append(len(level[0]))
        level = list(itertools.chain.from_iterable(level))
    samples = dict(zip(map(type, level), level)).values()
    are_numbers = all(issubclass(type(item), NUMBER_TYPES) and not is_array(item) for item in samples)
    return Numbers(shape, level) if are_numbers else None


def find(path: str, value: object) -> Iterator[Found]:
    visits = iter(range(_MOST_VISITS))

    def within(path: str, value: Any, depth: int) -> Iterator[Found]:
        if block := as_block(value):
            yield from [Found(path, block, kind="number")] if block.items else []
        elif depth < DEEPEST_PATH and issubclass(type(value), dict):
            for (position, (key, item)), _ in zip(enumerate(dict.items(value)), visits):
                yield from within(f"{path}[{key_text(key, position)}]", item, depth + 1)
        elif depth < DEEPEST_PATH and issubclass(type(value), (list, tuple)) and type(value).__name__ != "Size":
            names = field_names(value)
            for (position, item), _ in zip(enumerate(value), visits):
                yield from within(path + (f".{names[position]}" if position < len(names) else f"[{position}]"), item,
                                  depth + 1)

    return itertools.islice(within(path, value, 0), _MOST_FOUND)


def describe(numbers: Numbers, reader: Reader, keeps_bools: bool = True) -> Description:
    shape, items = numbers
    kinds = set(map(type, items))
    are_whole = all(issubclass(kind, int) for kind in kinds)
    least, most = (min(items, default=0), max(items, default=0)) if are_whole else (0, 0)
    element: Any
    if kinds == {bool} and keeps_bools:
        dtype, element = "bool", ctypes.c_bool
    elif are_whole and -2**63 <= least and most < 2**63:
        dtype, element = "int64", ctypes.c_int64
    elif are_whole and 0 <= least and most < 2**64:
        dtype, element = "uint64", ctypes.c_uint64
    elif any(issubclass(kind, complex) for kind in kinds):
        dtype, element, items = "complex128", ctypes.c_double * 2, [(item.real, item.imag) for item in items]
    else:
        dtype, element = "float64", ctypes.c_double
    holder = (element * len(items))(*items)
    return reader.describe_buffer(dtype, ctypes.addressof(holder), ctypes.sizeof(element), shape)


def describe_exactly(numbers: Numbers, reader: Reader) -> Description:
    """Integers that a float would round become one digest."""
    if not any(type(item) is int and not -2**63 <= item < 2**63 for item in numbers.items):
        return describe(numbers, reader)
    text = " ".join(hex(item) if isinstance(item, int) else repr(item) for item in numbers.items)
    return reader.describe_digest(hashlib.blake2b(text.encode(), digest_size=16).digest())

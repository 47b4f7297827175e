"""Finds the tensors and arrays in containers, frames, modules and the user's objects, and names each by its path."""
from __future__ import annotations

import collections
import gc
import itertools
import sys
import types
from typing import Any, Iterator, Literal, NamedTuple

from ..process.user_code import is_user_file
from ..wire import events
from .frames import Column, columns_of, is_frame
from .values import is_array, is_instance, is_placeholder, is_tensor

PLAIN_TYPES = frozenset((str, int, float, bool, complex, bytes, type(None)))
DEEPEST_PATH = 32
_CONTAINERS = (dict, list, tuple, collections.deque)
# Items are looked into this many at a time, and so are passed over together if they hold no values.
_BATCH = 512
_LEAST_BATCH = 16

Kind = Literal["array", "column", "number"]


class Found(NamedTuple):
    path: str
    value: Any
    # A module's parameter, buffer or gradient.
    is_module_state: bool = False
    kind: Kind = "array"
    column: Column | None = None


def _is_users_object(value: object) -> bool:
    if isinstance(value, types.SimpleNamespace):
        return True
    file = getattr(sys.modules.get(type(value).__module__), "__file__", None)
    return is_user_file(file) if isinstance(file, str) else type(value).__module__ == "__main__"


def _attributes(value: object) -> Iterator[tuple[str, Any]]:
    try:
        yield from list(object.__getattribute__(value, "__dict__").items())
    except AttributeError:
        pass
    for kind in type(value).__mro__:
        for name, member in vars(kind).items():
            if isinstance(member, types.MemberDescriptorType) and name != "__dict__" and hasattr(value, name):
                yield name, member.__get__(value)


def field_names(value: tuple[Any, ...]) -> list[str]:
    """Of a named tuple, or of one of torch's return types."""
    kind = type(value)
    if hasattr(kind, "n_fields"):
        return [name for name, member in vars(kind).items() if isinstance(member, types.MemberDescriptorType)]
    return list(getattr(kind, "_fields", ()))


def key_text(key: object, position: int) -> str:
    """Any other key's repr may hold an address, which would give each run other names."""
    plain = type(key) in PLAIN_TYPES or (type(key) is tuple and all(type(part) in PLAIN_TYPES for part in key))
    return repr(key) if plain else f"item {position}"


class Walk:
    def __init__(self, into_objects: bool, role: events.Role = "probed") -> None:
        """With `into_objects`, also enters what shows no values when printed: modules, gradients, attributes."""
        self._into_objects = into_objects
        self._role = role
        self._barren: set[int] = set()
        self._entered: dict[int, object] = {}

    def find(self, path: str, value: Any, is_state: bool = False, depth: int = 0) -> Iterator[Found]:
        if is_placeholder(value):
            return
        if is_tensor(value) and not getattr(value, "is_nested", False):
            yield Found(path, value, is_state)
            if self._into_objects and (value.is_leaf or getattr(value, "retains_grad", False)):
                if value.grad is not None:
                    yield Found(path + ".grad", value.grad, is_state)
        elif is_array(value) and not value.dtype.names and value.dtype.kind != "O":
            yield Found(path, value, is_state)
        elif is_frame(value):
            for column, array in columns_of(value):
                yield Found(path + column.step, array, kind="column", column=column)
        elif depth >= DEEPEST_PATH:
            if self._may_hold_values([value]):
                events.omission(path, self._role, f"it is nested over {DEEPEST_PATH} deep")
        elif id(value) not in self._entered:
            self._entered[id(value)] = value
            for step, child, child_is_state in self._children(value):
                if type(child) not in PLAIN_TYPES:
                    yield from self.find(path + step, child, child_is_state, depth + 1)

    def _may_hold_values(self, items: list[Any]) -> bool:
        """Takes no step in Python for each object, since a dataset's millions of labels would cost seconds."""
        seen: set[int] = set()
        while items:
            kinds = list(map(type, items))
            samples = dict(zip(kinds, items)).values()
            if any(is_tensor(each) or is_array(each) or is_frame(each) or is_instance(each, "torch.nn", "Module")
                   for each in samples):
                return True
            open_kinds = {type(each) for each in samples if issubclass(type(each), _CONTAINERS) or (
                self._into_objects and not issubclass(type(each), type) and _is_users_object(each))}
            holders = list(itertools.compress(items, map(open_kinds.__contains__, kinds)))
            by_id = dict(zip(map(id, holders), holders))
            new = list(itertools.filterfalse(self._entered.__contains__, set(by_id) - seen - self._barren))
            seen.update(new)
            items = gc.get_referents(*map(by_id.__getitem__, new))
        self._barren |= seen  # The next batch may share them.
        return False

    def _indices_with_values(self, items: list[Any]) -> Iterator[int]:
        for start in range(0, len(items), _BATCH):
            batch = items[start:start + _BATCH]
            if len(batch) < _LEAST_BATCH or self._may_hold_values(batch):
                yield from (index for index, item in enumerate(batch, start) if type(item) not in PLAIN_TYPES)

    def _children(self, value: Any) -> Iterator[tuple[str, Any, bool]]:
        kind = type(value)
        if is_tensor(value):
            yield from ((f"[{index}]", part, False) for index, part in enumerate(value.unbind()))
        elif is_array(value) and value.dtype.names:
            # By field, so that the padding between fields is left out.
            yield from ((f"[{name!r}]", value[name], False) for name in value.dtype.names)
        elif is_array(value):
            items = list(value.flat)
            yield from ((f".flat[{index}]", items[index], False) for index in self._indices_with_values(items))
        elif issubclass(kind, dict):
            keys, items = list(dict.keys(value)), list(dict.values(value))
            for index in self._indices_with_values(items):
                yield f"[{key_text(keys[index], index)}]", items[index], False
        elif issubclass(kind, _CONTAINERS):
            names, items = field_names(value) if issubclass(kind, tuple) else [], list(value)
            for index in self._indices_with_values(items):
                yield f".{names[index]}" if index < len(names) else f"[{index}]", items[index], False
        elif not self._into_objects:
            return
        elif is_instance(value, "torch.nn", "Module"):
            for members in (value._parameters, value._buffers):
                yield from ((f".{name}", member, True) for name, member in members.items())
            yield from ((f".{name}", child, False) for name, child in value._modules.items())
            yield from ((f".{name}", item, False) for name, item in _attributes(value) if not name.startswith("_"))
        elif not issubclass(kind, type) and _is_users_object(value):
            yield from ((f".{name}", item, False) for name, item in _attributes(value))

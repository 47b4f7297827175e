"""Turns the values that a script shows or leaves into named captures."""
from __future__ import annotations

import collections
import functools
import hashlib
import operator
import os
import threading
import weakref
from typing import Any, Callable, Iterable, NamedTuple

from ..pins import empty_tensors
from ..process import native, user_code
from ..wire import channel, events
from ..wire.events import Description, Role
from . import library_imports, plain_numbers, raw_bytes
from .naming import Names, stem_of
from .plain_numbers import NUMBER_TYPES, Numbers
from .values import Reader, Unreadable, is_instance, memory_of, storage_of
from .walk import PLAIN_TYPES, Found, Kind, Walk

_THE_REST = {"array": "the rest", "column": "the other columns", "number": "the other numbers"}


class Site(NamedTuple):
    """A place in the user's code that prints or saves a value."""
    name: str
    role: Role
    file: str
    first_line: int
    last_line: int
    # It makes a string that may never be shown, such as a file's name.
    only_formats: bool = False


class _Sighting(NamedTuple):
    target: Callable[[], object]
    site: Site
    description: Description | None


def _key_of_block(value: Any) -> int:
    return native.key_of_selected_block(memory_of(value)) or empty_tensors.key_of_selected(value)


class Recorder:
    def __init__(self, blob_folder: str) -> None:
        self._storing = Reader(blob_folder)
        self._hashing = Reader(None)
        self._limits = native.limits()
        # Whether a capture says which of the allocator's selected blocks it lies in.
        self.names_blocks = False
        self._begin()
        os.register_at_fork(after_in_child=self._begin)

    def _begin(self) -> None:
        """Each process counts for itself. The inspector puts the workers' captures together."""
        # Each is called with the name and the value of every capture.
        self.listeners: list[Callable[[str, object], None]] = []
        self._in_worker = not channel.in_run_process()
        self._lock = threading.RLock()
        self._is_reading = False
        self._names = Names()
        self._counts: collections.Counter[Kind] = collections.Counter()
        self._sightings: dict[tuple[int, str], _Sighting] = {}
        self._overflow: dict[tuple[str, Kind], tuple[Site, Any]] = {}

    def record(self, site: Site, value: object, is_from_tensors: bool = False) -> bytes | None:
        """Returns the value's bits if they went straight into the digest of those past the limits."""
        if site.only_formats and self._in_worker:  # How many items a loader's workers fetch ahead is up to chance.
            return None
        if type(value) in PLAIN_TYPES:
            self.record_numbers(site, value)
            return None
        bits = self._fold_quickly(site, value)
        if bits is None:
            has_arrays = self._record_all(site, Walk(into_objects=site.role != "printed").find(site.name, value))
            if is_from_tensors or (has_arrays and site.role == "saved"):
                self.record_numbers(site, value)
        elif not is_instance(value, "numpy", "generic"):
            self._remember(value, "", site, None)
        return bits

    def record_numbers(self, site: Site, value: object) -> None:
        rest = self._overflow.get((site.name, "number"))
        if rest and type(value) is float:
            rest[1].update(value.hex().encode())
        else:
            self._record_all(site, plain_numbers.find(site.name, value))

    def record_as_number(self, site: Site, scalar: object) -> None:
        """For a tensor of one element that a format such as "%f" turns into a number."""
        self._record_all(site, [Found(site.name, scalar, kind="number")])

    def record_unannounced(self, role: Role, value: object) -> None:
        """For what a library prints or saves on the script's behalf, where no source text names it."""
        frame = None if library_imports.is_importing() else user_code.innermost_frame()
        if frame is None:
            return
        file, line = frame.f_code.co_filename, frame.f_lineno

        def is_new(found: Found) -> bool:
            last = self._last_sighting(found.column.frame if found.column else found.value, "")
            return last is None or last.site.file != file or not last.site.first_line <= line <= last.site.last_line

        if not is_new(Found("", value)):
            return
        variables = (*frame.f_locals.items(), *frame.f_globals.items())
        name = next((name for name, held in variables if held is value), f"{role} at line {line}")
        site = Site(name, role, file, line, -1)
        if self._fold_quickly(site, value) is None:
            found = filter(is_new, Walk(into_objects=role != "printed").find(name, value))
            if self._record_all(site, found) and role == "saved":
                self.record_numbers(site, value)

    def record_probe(self, name: str, value: object) -> None:
        name = self._qualified(name)
        file, line = user_code.current_line()
        site = Site(name, "probed", file, line, -1)
        is_number = type(value) in NUMBER_TYPES
        found = [Found(name, Numbers([], [value]))] if is_number else Walk(into_objects=True).find(name, value)
        if not self._record_all(site, found):
            events.omission(name, "probed", f"a {type(value).__name__} with no tensor in it")

    def record_probe_naming(self, name: str, value: object, paths: Iterable[str]) -> dict[str, str | None]:
        """Returns the name of the capture that this probe made of each path, if it made one."""
        with self._lock:
            full = {path: self._qualified(path) for path in paths}
            before = {path: self._names.uses[each] for path, each in full.items()}
            self.record_probe(name, value)
            return {path: self._names.last(each) if self._names.uses[each] > before[path] else None
                    for path, each in full.items()}

    def record_leftovers(self, scopes: Iterable[dict[str, Any]]) -> None:
        walk = Walk(into_objects=True, role="leftover")
        for scope in scopes:
            variables = [item for item in scope.items() if not item[0].startswith("__")]
            for name, value in variables:
                if type(value) not in PLAIN_TYPES:
                    self._record_all(Site(name, "leftover", "", 0, -1), walk.find(name, value))
        for (name, kind), (site, digest) in self._overflow.items():
            rest = f"{name} ({_THE_REST[kind]})"
            self._emit(rest, site, Found(rest, None, kind=kind), self._storing.describe_digest(digest.digest()))

    def _qualified(self, probe_name: str) -> str:
        return probe_name

    def _record_all(self, site: Site, all_found: Iterable[Found]) -> bool:
        """Returns whether there was anything."""
        seen: collections.Counter[Kind] = collections.Counter()
        with self._lock, native.heap_paused():
            if self._is_reading:  # We are putting one of the user's objects into words.
                return False
            self._is_reading = True
            try:
                for found in all_found:
                    if site.role == "leftover" and found.is_module_state:
                        self._record_one(site._replace(role="module"), found)
                    elif site.role != "leftover" or found.column or self._fold_quickly(site, found.value) is None:
                        seen[found.kind] += 1
                        has_no_room = site.role == "leftover" and seen[found.kind] > self._limits.captures_of_a_name
                        self._record_one(site, found, has_no_room)
            except Exception as error:  # From the user's own container; it must not become the script's error.
                events.omission(site.name, site.role, f"{type(error).__name__}: {error}")
                return True
            finally:
                self._is_reading = False
        return bool(seen)

    def _fold_quickly(self, site: Site, value: object) -> bytes | None:
        rest = self._overflow.get((site.name, "array"))
        bits = raw_bytes.read(value) if rest and rest[0].role == site.role else None
        if rest and bits:
            rest[1].update(bits)
        return bits or None

    def _record_one(self, site: Site, found: Found, overflows: bool = False) -> None:
        stem = stem_of(found)
        # Each kind has its own room, so that a loop of numbers leaves the tensors theirs.
        overflows |= self._counts[found.kind] >= self._limits.captures
        # A worker may be killed at any time, so it keeps no digest. The inspector folds what passes the limit.
        overflows = overflows and not self._in_worker or self._names.uses[stem] >= self._limits.captures_of_a_name
        reader = self._hashing if overflows else self._storing
        try:
            description = (plain_numbers.describe_exactly(found.value, reader) if type(found.value) is Numbers
                           else reader.describe(found.value))
        except Unreadable as error:
            events.omission(self._names.next(stem), site.role, str(error))
            return
        if description is None:
            return
        repeats = found.kind != "number" and self._is_repeat(site, found, description)
        if overflows and not self._in_worker:
            _, digest = self._overflow.setdefault((site.name, found.kind), (site, hashlib.blake2b(digest_size=16)))
            digest.update(repr(description).encode())
        else:
            self._emit(self._names.next(stem), site, found, description, repeats)

    def _is_repeat(self, site: Site, found: Found, description: Description) -> bool:
        """Also remembers this sighting."""
        owner, part = (found.column.frame, found.column.step) if found.column else (found.value, "")
        last = self._last_sighting(owner, part)
        self._remember(owner, part, site, description)
        if found.column:
            self._remember(owner, "", site, None)
        # A module's state is a result even if a plain variable held it first.
        return site.role in ("leftover", "module") and last is not None and last.description == description and (
            site.role == "leftover" or last.site.role != "leftover")

    def _emit(self, name: str, site: Site, found: Found, description: Description, repeats: bool = False) -> None:
        self._counts[found.kind] += 1
        labels: events.Labels | None = None
        if found.column:
            rows = None if found.column.row_labels is None else self._storing.describe(found.column.row_labels)
            labels = {"column": found.column.label, "rows": rows["values"] if rows else None}
        events.capture(name, site.role, description, (site.file, site.first_line), repeats, storage_of(found.value),
                       title=self._names.title(site.name, found), rank=self._names.rank(),
                       is_number=found.kind == "number", labels=labels,
                       block=_key_of_block(found.value) if self.names_blocks else 0)
        for listener in self.listeners:
            listener(name, found.value)

    def _last_sighting(self, value: object, part: str) -> _Sighting | None:
        sighting = self._sightings.get((id(value), part))
        return sighting if sighting is not None and sighting.target() is value else None

    def _remember(self, value: object, part: str, site: Site, description: Description | None) -> None:
        # Weakly: a tensor that we kept alive could not be used after it was freed.
        target: Callable[[], object]
        try:
            target = weakref.ref(value)
        except TypeError:  # A NumPy scalar, which holds its own bytes.
            target = functools.partial(operator.getitem, (value,), 0)
        self._sightings[id(value), part] = _Sighting(target, site, description)

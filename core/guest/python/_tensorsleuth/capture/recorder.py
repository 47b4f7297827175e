"""Turns the values that a script shows or leaves into named captures."""
from __future__ import annotations

import collections
import ctypes
import functools
import hashlib
import operator
import threading
import weakref
from typing import Any, Callable, Iterable, NamedTuple

from ..process import native, user_code
from ..wire import channel, events
from ..wire.events import Description, Role
from . import raw_bytes
from .values import Reader, Unreadable, is_instance, storage_of
from .walk import PLAIN_TYPES, Found, Walk


class Site(NamedTuple):
    """A place in the user's code that prints or saves a value."""
    name: str
    role: Role
    file: str
    first_line: int
    last_line: int


class _Sighting(NamedTuple):
    target: Callable[[], object]
    site: Site
    description: Description | None


class Recorder:
    def __init__(self, blob_folder: str) -> None:
        # Each is called with the name and the value of every capture.
        self.listeners: list[Callable[[str, object], None]] = []
        self._storing = Reader(blob_folder)
        self._hashing = Reader(None)
        self._lock = threading.RLock()
        self._uses: collections.Counter[str] = collections.Counter()
        self._count = 0
        self._limits = native.limits()
        self._sightings: dict[int, _Sighting] = {}
        self._overflow: dict[str, tuple[Site, Any]] = {}

    def record(self, site: Site, value: object) -> bytes | None:
        """Returns the value's bits if they went straight into the digest of those past the limits."""
        bits = self._fold_quickly(site, value)
        if bits is None:
            self._record_all(site, Walk(into_objects=site.role != "printed").find(site.name, value))
        elif not is_instance(value, "numpy", "generic"):
            self._remember(value, site, None)
        return bits

    def record_unannounced(self, role: Role, value: object) -> None:
        """For what a library prints or saves on the script's behalf, where no source text names it."""
        frame = user_code.innermost_frame()
        if frame is None or not channel.in_run_process():
            return
        file, line = frame.f_code.co_filename, frame.f_lineno

        def is_new(found: Found) -> bool:
            last = self._last_sighting(found.value)
            return last is None or last.site.file != file or not last.site.first_line <= line <= last.site.last_line

        if not is_new(Found("", value, False)):
            return
        variables = (*frame.f_locals.items(), *frame.f_globals.items())
        name = next((name for name, held in variables if held is value), f"{role} at line {line}")
        site = Site(name, role, file, line, -1)
        if self._fold_quickly(site, value) is None:
            self._record_all(site, filter(is_new, Walk(into_objects=role != "printed").find(name, value)))

    def record_probe(self, name: str, value: object) -> None:
        name = self._qualified(name)
        file, line = user_code.current_line()
        site = Site(name, "probed", file, line, -1)
        if isinstance(value, (bool, int, float, complex)) and type(value) in PLAIN_TYPES:
            with self._lock:
                self._emit(self._next_name(name), site, self._number(value), repeats=False)
            return
        found = list(Walk(into_objects=True).find(name, value))
        if not found:
            events.omission(name, "probed", f"a {type(value).__name__} with no tensor in it")
        self._record_all(site, found)

    def record_probe_naming(self, name: str, value: object, paths: Iterable[str]) -> dict[str, str | None]:
        """Returns the name of the capture that this probe made of each path, if it made one."""
        with self._lock:
            full = {path: self._qualified(path) for path in paths}
            before = {path: self._uses[each] for path, each in full.items()}
            self.record_probe(name, value)
            return {path: self._last_name(each) if self._uses[each] > before[path] else None
                    for path, each in full.items()}

    def record_leftovers(self, scopes: Iterable[dict[str, Any]]) -> None:
        walk = Walk(into_objects=True, role="leftover")
        for scope in scopes:
            variables = [item for item in scope.items() if not item[0].startswith("__")]
            for name, value in variables:
                if type(value) not in PLAIN_TYPES:
                    self._record_all(Site(name, "leftover", "", 0, -1), walk.find(name, value))
        for name, (site, digest) in self._overflow.items():
            self._emit(name, site, self._scalar("digest", ctypes.create_string_buffer(digest.digest(), 16)), False)

    def _qualified(self, probe_name: str) -> str:
        return probe_name

    def _record_all(self, site: Site, all_found: Iterable[Found]) -> None:
        if not channel.in_run_process():
            return
        with self._lock, native.heap_paused():
            try:
                room = self._limits.captures_of_a_name
                for found in all_found:
                    if site.role != "leftover":
                        self._record_one(site, found)
                    elif found.is_module_state:
                        self._record_one(site._replace(role="module"), found)
                    elif self._fold_quickly(site, found.value) is None:
                        room -= 1
                        self._record_one(site, found, overflows=room < 0)
            except Exception as error:  # From the user's own container; it must not become the script's error.
                events.omission(site.name, site.role, f"{type(error).__name__}: {error}")

    def _fold_quickly(self, site: Site, value: object) -> bytes | None:
        rest = self._overflow.get(f"{site.name} (the rest)")
        bits = raw_bytes.read(value) if rest and rest[0].role == site.role else None
        if rest and bits:
            rest[1].update(bits)
        return bits or None

    def _record_one(self, site: Site, found: Found, overflows: bool = False) -> None:
        overflows |= self._count >= self._limits.captures or self._uses[found.path] >= self._limits.captures_of_a_name
        try:
            description = (self._hashing if overflows else self._storing).describe(found.value)
        except Unreadable as error:
            events.omission(self._next_name(found.path), site.role, str(error))
            return
        if description is None:
            return
        last = self._last_sighting(found.value)
        # A module's state is a result even if a plain variable held it first.
        repeats = site.role in ("leftover", "module") and last is not None and last.description == description and (
            site.role == "leftover" or last.site.role != "leftover")
        self._remember(found.value, site, description)
        if overflows:
            _, digest = self._overflow.setdefault(f"{site.name} (the rest)", (site, hashlib.blake2b(digest_size=16)))
            digest.update(repr(description).encode())
        else:
            self._emit(self._next_name(found.path), site, description, repeats, found.value)

    def _emit(self, name: str, site: Site, description: Description, repeats: bool, value: object = None) -> None:
        self._count += 1
        events.capture(name, site.role, description, (site.file, site.first_line), repeats, storage_of(value))
        for listener in self.listeners:
            listener(name, value)

    def _next_name(self, path: str) -> str:
        self._uses[path] += 1
        return self._last_name(path)

    def _last_name(self, path: str) -> str:
        return path if self._uses[path] == 1 else f"{path}#{self._uses[path]}"

    def _last_sighting(self, value: object) -> _Sighting | None:
        sighting = self._sightings.get(id(value))
        return sighting if sighting is not None and sighting.target() is value else None

    def _remember(self, value: object, site: Site, description: Description | None) -> None:
        # Weakly: a tensor that we kept alive could not be used after it was freed.
        target: Callable[[], object]
        try:
            target = weakref.ref(value)
        except TypeError:  # A NumPy scalar, which holds its own bytes.
            target = functools.partial(operator.getitem, (value,), 0)
        self._sightings[id(value)] = _Sighting(target, site, description)

    def _number(self, value: bool | int | float | complex) -> Description:
        if isinstance(value, bool):
            return self._scalar("bool", ctypes.c_bool(value))
        if isinstance(value, int) and -2**63 <= value < 2**63:
            return self._scalar("int64", ctypes.c_int64(value))
        if isinstance(value, int):
            digest = hashlib.blake2b(hex(value).encode(), digest_size=16).digest()
            return self._scalar("digest", ctypes.create_string_buffer(digest, 16))
        if isinstance(value, float):
            return self._scalar("float64", ctypes.c_double(value))
        return self._scalar("complex128", (ctypes.c_double * 2)(value.real, value.imag))

    def _scalar(self, dtype: str, holder: Any) -> Description:
        return self._storing.describe_scalar(dtype, ctypes.addressof(holder), ctypes.sizeof(holder))

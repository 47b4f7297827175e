"""Adds steps to the file, and remembers which step last wrote each value."""
from __future__ import annotations

import array
import bisect
import collections
import os
import threading
from types import FrameType
from typing import Any, Iterable, NamedTuple

from ..capture.naming import Names
from ..capture.values import is_array, is_plain_tensor, is_tensor, memory_of, storage_of_plain
from ..process import native, user_code
from ..wire import channel
from ..wire.conditions import StepWatch
from .kept_values import KeptValues
from .other_inputs import OtherInputs
from .step_file import APPEARS, MAKES, PARTIAL, REPEATS, UNREAD, StepFile
from .summary import Summary
from .whereabouts import Place, Whereabouts

_MOST_SOURCES = 256
# For each label. Past that its containers and large arrays are no longer read, since a loop that appends to a list
# would take quadratic time.
_MOST_ITEMS = 300_000


class Label(NamedTuple):
    kind: str
    name: str
    place: Place


class Statement(NamedTuple):
    """One that is running."""
    first_step: int
    # The steps that wrote the variables which it reads: torch's tensors, and all others.
    tensors: list[int]
    others: list[int]
    # It reads a NaN or inf, or names one.
    is_given_non_finite: bool
    # It computes with Python's operators, and calls nothing.
    is_arithmetic: bool
    # Only where a step is wanted.
    other_inputs: OtherInputs | None


def key_of(value: object) -> int:
    """Views of one tensor or array have the same."""
    return (storage_of_plain(value) if is_plain_tensor(value) else memory_of(value)) or id(value)


class Log:
    def __init__(self, run_folder: str, blob_folder: str, watch: StepWatch) -> None:
        self.whereabouts = Whereabouts()
        self.sees_operators = False
        self.scans = watch["finds_non_finite"]
        self.mended_lines = {tuple(line) for line in watch["mended_lines"]}
        self._run_folder, self._blob_folder, self._watch = run_folder, blob_folder, watch
        self._thread = threading.local()
        self._begin()
        os.register_at_fork(after_in_child=self._begin)

    def _begin(self) -> None:
        self.file = StepFile(self._run_folder, is_worker=not channel.in_run_process())
        # By the frame's id.
        self.statements: dict[int, Statement] = {}
        self.last_operator = -1
        # On a mended line, since the last expression there.
        self.numpy_has_erred = False
        self.flags = array.array("H")
        self._digests = array.array("Q")
        self._lock = threading.Lock()
        self._labels: dict[Label, int] = {}
        self._costs: collections.Counter[Label] = collections.Counter()
        self._kept = KeptValues(self.file, self._blob_folder, self._watch)
        self.wanted_lines = self._kept.wanted_lines
        self._writers: dict[int, int] = {}
        # Steps whose value goes straight into the running statement, such as a `return`.
        self._passed_on: list[int] = []
        self._numbers: list[object] = []

    def is_open(self) -> bool:
        """False also while this thread is logging, whatever code that runs."""
        return not self.file.is_full and not getattr(self._thread, "is_logging", False)

    def __enter__(self) -> None:
        self._thread.is_logging = True
        self._lock.acquire()
        native.pause_heap()

    def __exit__(self, *_: object) -> None:
        native.resume_heap()
        self._lock.release()
        self._thread.is_logging = False

    def writer_of(self, value: object) -> int | None:
        return self._writers.get(key_of(value))

    def writers_of(self, values: Iterable[object]) -> list[int]:
        return [writer for writer in map(self._writers.get, map(key_of, values)) if writer is not None]

    def statement_in(self, frame: FrameType | None) -> Statement | None:
        """A comprehension or a lambda works for the statement that called it."""
        while frame is not None and id(frame) not in self.statements:
            frame = frame.f_back
        return self.statements[id(frame)] if frame else None

    def sources_in(self, frame: FrameType | None) -> list[int]:
        """All that the running statement may have taken a value from."""
        statement = self.statement_in(frame)
        if statement is None:
            return []
        first = bisect.bisect_left(self._passed_on, statement.first_step)
        last_operator = [self.last_operator] if self.last_operator >= statement.first_step else []
        return [*statement.tensors, *statement.others, *last_operator, *self._passed_on[first:first + _MOST_SOURCES]]

    def summarize(self, label: Label, value: object) -> Summary:
        summary = Summary(value, _MOST_ITEMS - self._costs[label], self.scans)
        self._costs[label] += summary.cost
        return summary

    def other_inputs_among(self, values: Iterable[object]) -> OtherInputs:
        def is_as_written(value: object, digest: int) -> bool:
            writer = self.writer_of(value)
            return writer is not None and (
                self._digests[writer] == digest or _is_view(value) or bool(self.flags[writer] & PARTIAL))

        return OtherInputs(values, is_as_written, self.sees_operators)

    def note_operator_inputs(self, inputs: OtherInputs | None) -> None:
        """For the steps of this thread's next operator."""
        self._thread.operator_inputs = inputs

    def _remark_other_inputs(self, label: Label) -> None:
        statement = None if label.place.phase == "backward" else self.statement_in(user_code.innermost_frame())
        own, around = statement.other_inputs if statement else None, None
        if label.kind == "operator":
            own, around = getattr(self._thread, "operator_inputs", None), own
        if own:
            self.file.remark(step=self.file.count - 1, **own.fields(around))

    def add(self, label: Label, digest: int, flags: int, sources: list[int], forward: int = 0,
            value: object = None) -> int:
        number = self._labels.get(label)
        if number is None:
            number = self._labels[label] = len(self._labels)
            self.file.remark(label={"kind": label.kind, "name": label.name, "rank": Names().rank(),
                                    **label.place._asdict()})
        self.file.add_step(number, self.whereabouts.iteration, digest, flags,
                           list(dict.fromkeys(sources))[:_MOST_SOURCES], forward)
        self.flags.append(flags)
        self._digests.append(digest)
        if self.wanted_lines and self._kept.wants_next(label.name, label.place):
            self._remark_other_inputs(label)
        self._kept.offer(number, label.name, label.place, value)
        return self.file.count - 1

    def add_written(self, label: Label, value: Any, digest: int, flags: int, sources: list[int],
                    forward: int = 0) -> int:
        """From now on, whatever reads the value has this step as a source."""
        key = key_of(value)
        before = self._writers.get(key)
        # Equal small integers and strings may be one object, wherever they came from.
        is_own = label.kind == "statement" and type(value) not in (int, str) and not flags & UNREAD
        if before is not None and is_own and self._digests[before] == digest:
            flags, sources = flags & ~(MAKES | APPEARS) | REPEATS, [before]
        elif before is not None and _is_view(value):
            flags, sources = flags | PARTIAL, [before, *sources]
        step = self._writers[key] = self.add(label, digest, flags, sources, forward, value)
        if type(value) is float or type(value) is int:
            self._numbers.append(value)  # Else another would soon have its id.
        return step

    def pass_on(self, step: int) -> None:
        self._passed_on.append(step)


def _is_view(value: Any) -> bool:
    if is_tensor(value):
        return value._base is not None
    return is_array(value) and value.base is not None

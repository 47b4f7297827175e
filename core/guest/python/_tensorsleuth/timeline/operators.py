"""Makes a step of each tensor or number that one of torch's operators gives."""
from __future__ import annotations

import collections
import contextlib
import io
import os
import sys
from typing import Any, NoReturn

from ..capture.values import Reader, Unreadable, plain_torch
from ..watches.dispatch import Call, magnitudes_of, tensors_in
from ..wire import channel, events
from . import non_finite
from .log import Label, Log
from .step_file import CONTINUES, MAKES, SPOILS_INFINITY, UNREAD
from .summary import Summary, digest_of_tensor, scan_tensor

# A collective's output is written later, by another thread.
_NOT_LOGGED = ("c10d::", "profiler::")
# For each label.
_MOST_EXPLAINED = 50


class OperatorSteps:
    def __init__(self, log: Log, blob_folder: str, stop_at: int | None) -> None:
        self._log = log
        self._storing = Reader(blob_folder)
        self._stop_at = stop_at
        self._explained: collections.Counter[Label] = collections.Counter()

    def __call__(self, call: Call) -> Any:
        log = self._log
        if not log.is_open() or call.name.startswith(_NOT_LOGGED):
            return call()
        if log.file.count == self._stop_at and channel.in_run_process():
            self._stop(call)
        given = None
        if log.scans and call.written():
            with log:
                given = non_finite.given_to(call)
        if log.wanted_lines:
            with log:
                is_wanted = log.whereabouts.here()[0].line in log.wanted_lines
                read = [*call.inputs(), *filter(None, [call.keywords.get("generator")])]
                log.note_operator_inputs(log.other_inputs_among(read) if is_wanted else None)
        result = call()
        with log:
            self._add(call, result, given)
        return result

    def _add(self, call: Call, result: Any, given: int | None) -> None:
        log, whereabouts, inputs = self._log, self._log.whereabouts, call.inputs()
        whereabouts.link_last_output()
        outputs = call.outputs(result)
        is_differentiable = (sys.modules["torch"].is_grad_enabled() and any(each.requires_grad for each in inputs)
                             and any(each.is_floating_point() or each.is_complex() for each in outputs))
        if is_differentiable:
            whereabouts.begin_differentiable()
        place, forward, frame = whereabouts.here()
        label, statement = Label("operator", call.name, place), log.statement_in(frame)
        shared = statement.others if statement else []
        sources = log.writers_of(inputs) + shared
        if type(result) in (float, int, bool):
            number = Summary(result, 0, log.scans)
            return log.pass_on(log.add(label, number.digest, number.flags, sources, forward, result))

        first = log.file.count
        # Such an operator works on each index of its lists by itself.
        is_foreach = call.name.startswith("aten::_foreach") and outputs and len(inputs) % len(outputs) == 0
        all_sources = [log.writers_of(inputs[index::len(outputs)]) + shared if is_foreach else sources
                       for index in range(len(outputs))]
        for index, output in enumerate(outputs):
            flags = self._scan(call, label, output, given) if log.scans else 0
            try:
                digest = digest_of_tensor(output)
            except Unreadable:
                digest, flags = 0, flags | UNREAD
            log.last_operator = log.add_written(label, output, digest, flags | (CONTINUES if index else 0),
                                                all_sources[index], forward)
        if is_differentiable:
            whereabouts.record_for_backward(outputs[0], call.name, place, first)

    def _scan(self, call: Call, label: Label, output: Any, given: int | None) -> int:
        flags = scan_tensor(output)
        if not flags:
            return 0
        flags |= non_finite.part_played(call, output, flags, non_finite.given_to(call) if given is None else given)
        if not flags & (MAKES | SPOILS_INFINITY):
            return flags
        if (label.place.file, label.place.line) in self._log.mended_lines:
            with contextlib.suppress(RuntimeError):
                output.nan_to_num_(1, 1, -1)
                return 0
        self._explained[label] += 1
        if self._explained[label] <= _MOST_EXPLAINED:
            self._log.file.remark(step=self._log.file.count, how=non_finite.explain(call, output, flags))
        return flags

    def _stop(self, call: Call) -> NoReturn:
        """Captures the call, its outputs, and the scale of their rounding errors."""
        saved = io.BytesIO()
        with self._log, plain_torch():
            with contextlib.suppress(Exception):  # Not every argument can be pickled.
                sys.modules["torch"].save((str(call.operator), call.arguments, call.keywords), saved)
                events.capture("operator call", "probed", self._storing.describe_digest(saved.getvalue()))
            try:
                scales = call.changed(magnitudes_of)()
            except RuntimeError:
                scales = ()
        for kind, tensors in (("output", call.outputs(call())), ("scale", tensors_in(scales))):
            for index, tensor in enumerate(tensors):
                if description := self._storing.describe(tensor):
                    events.capture(f"operator {kind} {index}", "probed", description)
        os._exit(0)

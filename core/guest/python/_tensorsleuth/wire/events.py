"""All that a run can tell the inspector. core/model/run.h says what each field means."""
from __future__ import annotations

import math
from typing import Literal, Sequence, Tuple, TypedDict

from .channel import send, sent

# A file and a line.
Place = Tuple[str, int]
NOWHERE = ("", 0)
# A function, a file, a line, and whether it is the user's.
Frame = Tuple[str, str, int, bool]

Role = Literal["printed", "saved", "probed", "module", "leftover"]
Sighting = Literal["rounding", "random", "unwritten"]
TestOutcome = Literal["passed", "failed", "error", "skipped"]


class Array(TypedDict):
    dtype: str
    width: int
    shape: list[int]
    # These name files among the blobs: of the elements, and under Valgrind of their undefined bits.
    digest: str
    undefined: str


class Description(TypedDict):
    shape: list[int]
    layout: str
    device: str
    values: Array
    parts: dict[str, Array]


class Labels(TypedDict):
    column: str
    rows: Array | None


def started(process: int) -> None:
    send("started", process=process)


def process(process_id: int) -> None:
    send("process", process=process_id, from_workers_too=True)


def written_by_import(path: str, checksum: int) -> None:
    send("written by import", path=path, checksum=checksum, from_workers_too=True)


def ended(kind: Literal["finished", "raised", "exited"], what: str = "", message: str = "",
          at: Place = NOWHERE) -> None:
    send("ended", kind=kind, what=what, message=message, at=at)


def leftovers_captured() -> None:
    send("leftovers captured")


def standard_input_read() -> None:
    send("standard input read")


def warning(text: str) -> None:
    send("warning", text=text)


def note(text: str) -> None:
    send("note", text=text)


def library(name: str, version: str) -> None:
    send("library", name=name, version=version)


def fact(name: str, text: str) -> None:
    send("fact", name=name, text=text)


def canary(allocator: str, shows_fill: bool) -> None:
    send("canary", allocator=allocator, shows_fill=shows_fill)


def device(name: str, reach: Literal["unshown", "empty tensors", "everything"]) -> None:
    send("device", name=name, reach=reach, from_workers_too=True)


def unpoisoned_pool(library: str) -> None:
    send("unpoisoned pool", library=library)


def unvaried_pool(library: str) -> None:
    send("unvaried pool", library=library, from_workers_too=True)


def cpu_level(is_obeyed: bool) -> None:
    send("cpu level", is_obeyed=is_obeyed)


def capture(name: str, role: Role, value: Description, at: Place = NOWHERE, repeats: bool = False,
            storage: int = 0, *, title: str = "", rank: int | None = None, is_number: bool = False,
            labels: Labels | None = None, block: int = 0) -> None:
    send("capture", name=name, role=role, value=value, at=at, repeats=repeats, storage=storage, title=title, rank=rank,
         is_number=is_number, labels=labels, block=block, from_workers_too=True)


def answer(capture_name: str, value: Description, rtol: float | None, atol: float | None) -> None:
    given = {name: float(number) for name, number in (("rtol", rtol), ("atol", atol)) if number is not None}
    send("answer", name=capture_name, value=value, tolerance=given, from_workers_too=True)


def omission(name: str, role: Role, reason: str) -> None:
    send("omission", name=name, role=role, reason=reason, from_workers_too=True)


def use(cause: str, site: int, what: str, stack: Sequence[Frame]) -> None:
    send("use", cause=cause, site=site, what=what, stack=stack, from_workers_too=True)


def deviation(operator: str, at: Place, backward: bool, *, dtype: str, width: int, distance: float, largest: float,
              scale: float, unrepeatable: bool, device: str) -> None:
    send("deviation", name=operator, at=at, backward=backward, dtype=dtype, width=width, largest=largest, scale=scale,
         distance=distance if math.isfinite(distance) else None, unrepeatable=unrepeatable, device=device)


def compiled_sighting(what: Sighting) -> None:
    send("compiled sighting", what=what, from_workers_too=True)


def compiled_unchecked(why: str) -> None:
    send("compiled unchecked", why=why, from_workers_too=True)


def compilation_switched_off() -> None:
    send("compilation switched off", from_workers_too=True)


def miscompilation(number: int, stage: str, what: str, at: Place = NOWHERE, operator: str = "", *,
                   is_users: bool = False, is_latent: bool = False, script: str = "") -> None:
    """Replaces what was said under that number."""
    send("miscompilation", number=number, stage=stage, what=what, at=at, name=operator, is_users=is_users,
         is_latent=is_latent, script=script, from_workers_too=True)


def tag_seen(tag: int) -> None:
    send("tag seen", tag=tag)


def source_file(number: int, file: str) -> None:
    """A worker may be the only process to run one of the user's files."""
    send("source file", number=number, file=file, from_workers_too=True)


def output_call(name: str, at: Place, masked: bool, contiguous: bool) -> None:
    send("output call", name=name, at=at, masked=masked, contiguous=contiguous, from_workers_too=True)


def block_call(name: str, masked: bool) -> None:
    send("block call", name=name, masked=masked, from_workers_too=True)


def test_begun(name: str) -> None:
    send("test begun", name=name)


def test_ended(name: str, outcome: TestOutcome, message: str = "", at: Place = NOWHERE, *,
               ended_process: bool = False) -> None:
    send("test ended", name=name, outcome=outcome, message=message, at=at, ended_process=ended_process)


def progress_of_tests() -> tuple[set[str], str]:
    """The tests that this run has come to; and the last of them, if neither it nor the suite has ended."""
    names, running = set(), ""
    for event in sent("test begun", "test ended", "ended"):
        running = event["name"] if event["event"] == "test begun" else ""
        if event["event"] != "ended":
            names.add(event["name"])
    return names, running

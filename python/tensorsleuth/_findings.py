"""The parts of a result, read from the JSON that docs/reference/json.md describes."""
from __future__ import annotations

import math
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Iterable

if TYPE_CHECKING:
    import numpy
    from numpy.typing import NDArray


def _mask(shape: tuple[int, ...], ranges: Iterable[tuple[int, int]]) -> NDArray[numpy.bool_]:
    try:
        import numpy
    except ImportError as error:
        raise ImportError("A mask is a NumPy array, and this Python cannot import NumPy: `pip install numpy`. "
                          "A finding's `elements` has the same without it.", name="numpy") from error
    flat = numpy.zeros(math.prod(shape), dtype=bool)
    for start, stop in ranges:
        flat[start:stop] = True
    return flat.reshape(shape)


@dataclass(frozen=True)
class Culprit:
    """The line that a run confirmed."""
    file: str
    line: int
    source: str | None
    hint: str | None


@dataclass(frozen=True)
class Finding:
    """What one cause, from one origin, does to a capture or to the run as a whole."""
    cause: str
    # "capture", or else "text", "file", "outcome", "heap" or "test".
    where: str
    # The capture's, or the test's.
    name: str | None
    count: int
    culprit: Culprit | None
    rounding: bool
    # Half-open ranges of row-major indices.
    elements: tuple[tuple[int, int], ...] = field(repr=False)
    shape: tuple[int, ...] | None = field(repr=False)

    @property
    def mask(self) -> NDArray[numpy.bool_] | None:
        """In the capture's shape, true for each element that the cause changes. None outside captures."""
        return None if self.shape is None else _mask(self.shape, self.elements)


@dataclass(frozen=True)
class Capture:
    """A value that the script printed, saved, probed or left."""
    name: str
    dtype: str
    shape: tuple[int, ...]
    file: str | None
    line: int | None
    findings: tuple[Finding, ...]

    @property
    def mask(self) -> NDArray[numpy.bool_]:
        """True for each element that has a finding."""
        return _mask(self.shape, (span for finding in self.findings for span in finding.elements))


def read_finding(finding: dict[str, Any], capture: dict[str, Any] | None = None) -> Finding:
    blamed = finding.get("culprit")
    return Finding(cause=finding["cause"], where=finding.get("in", "capture"),
                   name=capture["name"] if capture else finding.get("test"), count=finding.get("count", 0),
                   culprit=blamed and Culprit(blamed["file"], blamed["line"], blamed["source"], blamed["hint"]),
                   rounding=finding["rounding"],
                   elements=tuple((start, stop) for start, stop in finding.get("elements", ())),
                   shape=tuple(capture["shape"]) if capture else None)


def read_capture(capture: dict[str, Any]) -> Capture:
    return Capture(capture["name"], capture["dtype"], tuple(capture["shape"]), capture["file"], capture["line"],
                   tuple(read_finding(finding, capture) for finding in capture["findings"]))


def worst_first(report: dict[str, Any], captures: Iterable[Capture]) -> tuple[Finding, ...]:
    """In the order of the report's groups."""
    groups = report["groups"]
    rank_of: dict[tuple[str, object], tuple[int, int]] = {}
    for number, group in enumerate(groups):
        for place, member in enumerate([*group["captures"], *group["findings"]]):
            rank_of.setdefault((group["cause"], member), (number, place))
    members: list[tuple[object, Finding]] = [(each.name, finding) for each in captures for finding in each.findings]
    members += enumerate(map(read_finding, report["findings"]))
    members.sort(key=lambda member: rank_of.get((member[1].cause, member[0]), (len(groups), 0)))
    return tuple(finding for _, finding in members)

"""A case, as Python and Jupyter see it."""
from __future__ import annotations

import html
import os
import tempfile
import weakref
from pathlib import Path
from typing import Any, Literal

from . import _program
from ._findings import Capture, Finding, read_capture, worst_first


class Result:
    """What `run` and `load` return. `print` gives the terminal's report, and Jupyter shows the heatmaps."""

    def __init__(self, report: dict[str, Any], case_file: Path) -> None:
        # Open, so that the result outlives the file's name.
        self._case = os.open(case_file, os.O_RDONLY)
        weakref.finalize(self, os.close, self._case)
        self.json = report
        self.verdict: Literal["stable", "diverges", "inconclusive"] = report["verdict"]
        self.reason: str = report["reason"]
        self.notes: tuple[str, ...] = tuple(report["notes"])
        self.captures: dict[str, Capture] = {capture["name"]: read_capture(capture) for capture in report["captures"]}
        self.findings: tuple[Finding, ...] = worst_first(report, self.captures.values())

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the case (.sleuth), or a report: .html, .md, .json, .xml or .csv."""
        self._report("-o", os.path.abspath(path))

    def _report(self, *options: str) -> str:
        done = _program.call(["report", f"/proc/self/fd/{self._case}", *options], [self._case])
        if done.returncode != 0:
            raise _program.failure_of(done)
        return done.stdout

    def __repr__(self) -> str:
        return f"<tensorsleuth.Result {self.verdict}: {self.reason}>"

    def __str__(self) -> str:
        return self._report().rstrip("\n")

    def _repr_html_(self) -> str:
        """In a frame, since the page's styles are not the notebook's."""
        with tempfile.TemporaryDirectory(prefix="tensorsleuth-") as folder:
            page = Path(folder, "report.html")
            self.save(page)
            source = html.escape(page.read_text(encoding="utf-8", errors="replace"))
        height = 44 if self.findings else 18
        return (f'<div style="height: {height}rem; resize: vertical; overflow: hidden">'
                f'<iframe title="tensorsleuth" sandbox="" style="width: 100%; height: 100%; border: 0" '
                f'srcdoc="{source}"></iframe></div>')

"""What the session says at its end: the counts, the tests that were not checked, annotations and the exit status."""
from __future__ import annotations

import collections
import os
from typing import Any, Iterator

import pytest

from . import github
from .checking import Verdicts
from .outcomes import STANDING

_MOST_LISTED_DOUBTS = 10
_WORDS = {"cleared": "without a finding", "finding": "with a finding", "accepted": "with an accepted finding",
          "unchecked": "not checked", "left out": "left out by a marker"}


def _one_line(text: str) -> str:
    return "".join(letter if letter.isprintable() else repr(letter)[1:-1] for letter in text)


class Summary:
    def __init__(self, config: Any, verdicts: Verdicts) -> None:
        self._config = config
        self._verdicts = verdicts
        self._reports: dict[str, Any] = {}

    def _reports_of(self, kind: str) -> list[Any]:
        return [report for report in self._reports.values() if getattr(report, STANDING)["kind"] == kind]

    def pytest_runtest_logreport(self, report: Any) -> None:
        if hasattr(report, STANDING):
            self._reports[report.nodeid] = report

    @pytest.hookimpl(tryfirst=True)
    def pytest_report_teststatus(self, report: Any) -> tuple[str, str, tuple[str, dict[str, bool]]] | None:
        if getattr(report, STANDING, {}).get("kind") == "unchecked":
            return "unchecked", "?", ("UNCHECKED", {"yellow": True})
        return None

    def pytest_sessionfinish(self, session: Any) -> None:
        is_allowed = self._config.option.tensorsleuth_allow_unchecked
        if session.exitstatus == pytest.ExitCode.OK and self._reports_of("unchecked") and not is_allowed:
            session.exitstatus = pytest.ExitCode.TESTS_FAILED

    def _lines(self) -> Iterator[str]:
        counts = [f"{len(self._reports_of(kind))} {words}" for kind, words in _WORDS.items() if self._reports_of(kind)]
        yield f"Tests: {', '.join(counts)}."
        if not self._config.option.tensorsleuth_all:
            yield f"Searched after two screening runs: {self._verdicts.whole['suspects']}."
        if self._verdicts.whole["not_varied"]:
            yield f"Not varied: {'; '.join(self._verdicts.whole['not_varied'])}."
        names_by_doubt = collections.defaultdict(list)
        for report in self._reports_of("unchecked"):
            names_by_doubt[getattr(report, STANDING)["doubt"]].append(report.nodeid)
        for doubt, names in list(names_by_doubt.items())[:_MOST_LISTED_DOUBTS]:
            yield f"Not checked: {names[0]}{f' and {len(names) - 1} more' if names[1:] else ''}: {doubt}"
        if len(names_by_doubt) > _MOST_LISTED_DOUBTS:
            yield "There are more reasons; --junitxml gives each test's."
        if names_by_doubt and not self._config.option.tensorsleuth_allow_unchecked:
            yield "These fail the session. Mark them `tensorsleuth_skip`, or add --tensorsleuth-allow-unchecked."

    def _annotations(self) -> Iterator[str]:
        for report in self._reports.values():
            standing, (file, line, _) = getattr(report, STANDING), report.location
            own_place = os.path.join(self._config.rootpath, file), (line or 0) + 1
            for finding in standing.get("findings", []):
                place = (finding["file"], finding["line"]) if finding["line"] else own_place
                yield github.annotation("error" if report.failed else "warning", *place,
                                        f"tensorsleuth: {finding['cause']} in {report.nodeid}", finding["summary"])
            if standing["kind"] == "unchecked":
                yield github.annotation("warning", *own_place, f"tensorsleuth: {report.nodeid} was not checked",
                                        standing["doubt"])

    def pytest_terminal_summary(self, terminalreporter: Any) -> None:
        if not self._reports:
            return
        terminalreporter.section("tensorsleuth")
        for line in self._lines():
            terminalreporter.write_line(_one_line(line))
        for line in self._annotations() if github.is_listening() else ():
            terminalreporter.write_line(line)

"""Gives each test the outcome that its verdict calls for, in the process that runs it."""
from __future__ import annotations

import collections
from typing import Any, Generator

import pytest

from .checking import Finding, Verdict, Verdicts

# A report's attribute. pytest-xdist carries it from its workers, so it holds only plain data.
STANDING = "tensorsleuth_standing"


def _text_of(verdict: Verdict) -> str:
    saved = f"\nThe case is saved as {verdict.case}\n" if verdict.case else ""
    return verdict.report + saved


class Judge:
    def __init__(self, config: Any, verdicts: Verdicts) -> None:
        self._verdicts = verdicts
        self._has_groups = bool(config.getoption("loadgroup", False))
        self._name_counts: collections.Counter[str] = collections.Counter()
        # Until then, a report of the call is a subtest's.
        self._body_has_ended = False

    def verdict_on(self, item: Any) -> Verdict:
        if self._name_counts[item.nodeid] > 1:
            return Verdict("several tests have this name; --rootdir may tell them apart")
        # Some releases of pytest-xdist add a test's group to its name.
        is_renamed = self._has_groups and item.nodeid not in self._verdicts.by_name
        return self._verdicts.on(item.nodeid.rpartition("@")[0] if is_renamed else item.nodeid)

    def unaccepted_findings(self, item: Any) -> list[Finding]:
        markers = list(item.iter_markers("tensorsleuth_accept"))
        return [finding for finding in self.verdict_on(item).findings
                if not any(not marker.args or finding.cause in marker.args for marker in markers)]

    def fail_for_findings(self, item: Any) -> None:
        findings = self.unaccepted_findings(item)
        if findings:
            causes = ", ".join(dict.fromkeys(finding.cause for finding in findings))
            pytest.fail(f"tensorsleuth ({causes}) {_text_of(self.verdict_on(item))}", pytrace=False)

    def _standing_of(self, item: Any) -> dict[str, Any]:
        if item.get_closest_marker("tensorsleuth_skip"):
            return {"kind": "left out"}
        verdict, findings = self.verdict_on(item), self.unaccepted_findings(item)
        if findings:
            return {"kind": "finding", "findings": [finding._asdict() for finding in findings]}
        if verdict.findings:
            return {"kind": "accepted"}
        return {"kind": "unchecked", "doubt": verdict.doubt} if verdict.doubt else {"kind": "cleared"}

    def pytest_collection_finish(self, session: Any) -> None:
        self._name_counts.update(item.nodeid for item in session.items)

    def pytest_runtest_logstart(self) -> None:
        self._body_has_ended = False

    @pytest.hookimpl(trylast=True)
    def pytest_runtest_call(self, item: Any) -> None:
        """Called only if the test's body did not raise."""
        self._body_has_ended = True
        self.fail_for_findings(item)

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_runtest_makereport(self, item: Any, call: Any) -> Generator[None, Any, None]:
        made = yield
        report, standing = made.get_result(), self._standing_of(item)
        has_passed = call.when == "call" and report.passed and self._body_has_ended
        if has_passed or (standing["kind"] == "finding" and not report.passed):
            setattr(report, STANDING, standing)
        if standing["kind"] == "finding" and report.failed and not self._is_ours(call):
            report.sections.append(("tensorsleuth", _text_of(self.verdict_on(item))))
        if standing["kind"] == "unchecked" and has_passed:
            file, line, _ = item.location
            report.outcome = "skipped"
            report.longrepr = (file, (line or 0) + 1, f"Passed, but not checked by tensorsleuth: {standing['doubt']}")

    @staticmethod
    def _is_ours(call: Any) -> bool:
        entries = call.excinfo.traceback if call.excinfo else []
        return any(entry.frame.code.raw is Judge.fail_for_findings.__code__ for entry in entries)


class HarmGuard:
    """Fails a test without calling it, if that could damage this process or never end."""

    def __init__(self, judge: Judge) -> None:
        self._judge = judge

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_call(self, item: Any) -> None:
        if self._judge.verdict_on(item).harms_its_process:
            self._judge.fail_for_findings(item)

"""Runs pytest and reports how each test ended."""
from __future__ import annotations

import importlib
import os
import sys
from typing import Any, NamedTuple, Sequence

from ..capture import assertions
from ..capture.suite_recorder import SuiteRecorder
from ..pins import entropy
from ..process import native, user_code
from ..wire import events
from . import suite_options
from .suite_restarts import ended_earlier
from .suite_selection import Selection

_LONGEST_MESSAGE = 300
_QUARANTINED_IN_A_SCREENED_TEST = 1000
_NOT_CALLED = "its body was not run"
# Of pytest 9, and of the plugin pytest-subtests before that.
_SUBTEST_REPORTS = ("SubtestReport", "SubTestReport")
# Of pytest's exit statuses.
_ALL_PASSED, _SOME_FAILED, _INTERRUPTED, _BAD_USAGE, _NO_TESTS = 0, 1, 2, 4, 5


class _Account(NamedTuple):
    message: str = ""
    at: events.Place = events.NOWHERE


def _account_of(error: BaseException) -> _Account:
    try:
        message = str(error).strip().partition("\n")[0]
    except Exception:
        message = ""
    if not message.startswith("assert "):
        message = f"{type(error).__name__}: {message}" if message else type(error).__name__
    return _Account(message[:_LONGEST_MESSAGE], user_code.place_of(error))


class _Plugin:
    def __init__(self, recorder: SuiteRecorder) -> None:
        self._recorder = recorder
        self.uncollected: list[str] = []
        self.interruption = ""
        self.has_run = bool(ended_earlier)
        self._outcome: events.TestOutcome = "skipped"
        self._account = _Account()
        self._raised: _Account | None = None
        self._subtests: list[tuple[events.TestOutcome, _Account]] = []
        self._tracer = sys.gettrace()

    def _keep_following_lines(self) -> None:
        """A coverage plugin takes the tracer for itself, and origins would get a stale line."""
        if self._tracer is not None:
            sys.settrace(self._tracer)

    def pytest_cmdline_main(self, config: Any) -> None:
        """Every test runs, whatever `-x` says, and in this process, whatever pytest-xdist is asked."""
        vars(config.option).update(maxfail=0, numprocesses=0, dist="no", distload=False, tx=[])
        vars(config.option).update(usepdb=False, trace=False)  # Nobody could answer a debugger.
        self._keep_following_lines()

    def pytest_collectstart(self, collector: Any) -> None:
        """A test is the user's code even where it is installed."""
        if type(collector).__name__ == "Module":
            user_code.declare_script(os.fspath(getattr(collector, "path", None) or collector.fspath))

    def pytest_collectreport(self, report: Any) -> None:
        if report.failed:
            lines = [line[1:].strip() for line in report.longreprtext.splitlines() if line.startswith("E ")]
            message = (lines or ["it could not be collected"])[-1][:_LONGEST_MESSAGE]
            self.uncollected.append(f"pytest could not collect `{report.nodeid}`: {message}")
            events.test_ended(report.nodeid, "error", message)
        elif report.skipped:
            events.test_ended(report.nodeid, "skipped")

    def pytest_collection_finish(self, session: Any) -> None:
        session.items[:] = [item for item in session.items if item.nodeid not in ended_earlier]

    def pytest_runtest_logstart(self, nodeid: str) -> None:
        self._recorder.test = nodeid
        self._outcome, self._account, self._raised = "skipped", _Account(_NOT_CALLED), None
        self._subtests.clear()
        events.test_begun(nodeid)
        entropy.restart(nodeid)
        self._keep_following_lines()

    def pytest_runtest_makereport(self, call: Any) -> None:
        if call.excinfo is not None and not self._raised:
            self._raised = _account_of(call.excinfo.value)

    def _note_subtest(self, report: Any) -> None:
        """Each has an outcome of its own, so that one which always fails cannot hide another."""
        raised, self._raised = self._raised, None
        account = _Account()
        if report.failed:
            message, at = raised or _Account(report.longreprtext)
            description = report.head_line.partition(" ")[2]
            account = _Account(f"subtest {description}: {message}"[:_LONGEST_MESSAGE], at)
            if self._outcome not in ("failed", "error"):
                self._outcome, self._account = "failed", account
        self._subtests.append((report.outcome, account))

    def pytest_runtest_logreport(self, report: Any) -> None:
        """The first failure stands, even if a plugin then tries the test again."""
        if type(report).__name__ in _SUBTEST_REPORTS:
            self._note_subtest(report)
            return
        if report.passed and report.when == "call" and self._account.message == _NOT_CALLED:
            self._outcome, self._account = "passed", _Account()
        if report.passed or self._outcome in ("failed", "error"):
            return
        if report.skipped:
            message = "it failed, as expected" if hasattr(report, "wasxfail") else ""
            self._outcome, self._account, self._raised = "skipped", _Account(message), None
        else:
            self._outcome = "failed" if report.when == "call" else "error"
            self._account = self._raised or _Account(report.longreprtext[:_LONGEST_MESSAGE])

    def pytest_keyboard_interrupt(self, excinfo: Any) -> None:
        """Also for `pytest.exit`, which may ask for status 0 though the later tests never ran."""
        account = _account_of(excinfo.value)
        self.interruption = f"pytest was stopped early by {account.message}"
        if self._recorder.test:
            events.test_ended(self._recorder.test, "error", *account)

    def pytest_runtest_logfinish(self, nodeid: str) -> None:
        self.has_run = True
        self._recorder.end_test()
        # By number: a subtest's own label may hold an address or a random value.
        for number, (outcome, account) in enumerate(self._subtests, 1):
            events.test_ended(f"{nodeid} (subtest {number})", outcome, *account)
        events.test_ended(nodeid, self._outcome, *self._account)


class _Screening:
    """Few tests free more blocks than this, and those would spend most of their time on the quarantine."""

    def pytest_runtest_logstart(self) -> None:
        if native.has_heap:
            native.process.tensorsleuth_heap_ration_quarantine(_QUARANTINED_IN_A_SCREENED_TEST)


class Abandoned(SystemExit):
    """pytest ended without having run the suite."""

    def __init__(self, status: int, message: str) -> None:
        super().__init__(status)
        self.message = message


def run(arguments: Sequence[str], recorder: SuiteRecorder, rewrites_tests: bool) -> None:
    """Failing tests are no failure of the run: each is reported by itself."""
    options = suite_options.parse(arguments)
    if not options.searches_cwd and sys.path[0] == os.getcwd():
        del sys.path[0]
    sys.argv[1:] = options.for_pytest
    pytest = importlib.import_module("pytest")
    plugin = _Plugin(recorder)
    plugins: list[object] = [plugin]
    if options.asserted:
        assertions.watch(pytest, recorder.digest_asserted if options.asserted == "digest" else recorder.record_asserted)
        plugins.append(Selection(pytest, options))
    if options.asserted == "digest":
        plugins.append(_Screening())
    # pytest's own loader, which explains assertions, would keep the test modules from ours.
    status = int(pytest.main([*(["--assert=plain"] if rewrites_tests else []), *options.for_pytest], plugins=plugins))
    if plugin.interruption and not plugin.uncollected:
        raise Abandoned(_INTERRUPTED, plugin.interruption)
    if status in (_ALL_PASSED, _SOME_FAILED, _NO_TESTS):
        if plugin.has_run:
            return
        status = _NO_TESTS
    known = {_BAD_USAGE: "pytest could not start", _NO_TESTS: "pytest ran no tests"}
    raise Abandoned(status, plugin.uncollected[0] if plugin.uncollected else known.get(status, "pytest gave up"))

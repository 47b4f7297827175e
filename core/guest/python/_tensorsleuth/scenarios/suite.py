"""Runs pytest and reports how each test ended. A test that takes its process down does not take the later ones."""
from __future__ import annotations

import importlib
import os
import signal
import sys
from typing import Any, Iterable, NamedTuple, NoReturn

from ..capture.recorder import Recorder, Site
from ..pins import entropy
from ..process import native, user_code
from ..wire import channel, events

# Each costs another collection.
_MOST_RESTARTS = 20
_LONGEST_MESSAGE = 300
_NOT_CALLED = "its body was not run"
# Of pytest 9, and of the plugin pytest-subtests before that.
_SUBTEST_REPORTS = ("SubtestReport", "SubTestReport")
# Of pytest's exit statuses.
_ALL_PASSED, _SOME_FAILED, _INTERRUPTED, _BAD_USAGE, _NO_TESTS = 0, 1, 2, 4, 5

_ended_earlier: set[str] = set()
_running = ""


class ProbeRecorder(Recorder):
    """A test may print or save garbage on purpose, and pytest prints the values of one that fails."""

    def record(self, site: Site, value: object, is_from_tensors: bool = False) -> None:
        pass

    def record_numbers(self, site: Site, value: object) -> None:
        pass

    def record_as_number(self, site: Site, scalar: object) -> None:
        pass

    def record_unannounced(self, role: str, value: object) -> None:
        pass

    def _qualified(self, probe_name: str) -> str:
        return f"{_running}::{probe_name}" if _running else probe_name


def _end_as(status: int) -> NoReturn:
    if os.WIFSIGNALED(status):
        if os.WTERMSIG(status) != signal.SIGKILL:
            signal.signal(os.WTERMSIG(status), signal.SIG_DFL)
        os.kill(os.getpid(), os.WTERMSIG(status))
    os._exit(os.WEXITSTATUS(status))


def survive_crashes() -> None:
    """Returns in a child; and again in another, for the tests that are left, whenever one dies in a test."""
    events.started(os.getpid())
    for restarts_left in range(_MOST_RESTARTS, -1, -1):
        child = os.fork()
        if child == 0:
            return
        status = os.waitpid(child, 0)[1]
        native.remove_openmp_entry(child)
        # Neither the kernel's killing for memory nor our own failure is the test's doing.
        is_tests = status != signal.SIGKILL and status >> 8 != channel.AGENT_FAILED
        reached, test = events.progress_of_tests()
        if not (test and is_tests and restarts_left):
            _end_as(status)
        _ended_earlier.update(reached)
        how = (f"crashed with {signal.Signals(os.WTERMSIG(status)).name}" if os.WIFSIGNALED(status)
               else f"exited with status {os.WEXITSTATUS(status)}")
        events.test_ended(test, "error", f"its process {how}")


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
    def __init__(self) -> None:
        self.uncollected: list[str] = []
        self.interruption = ""
        self.has_run = bool(_ended_earlier)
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
        self._keep_following_lines()

    def pytest_collectreport(self, report: Any) -> None:
        if report.failed:
            lines = [line[1:].strip() for line in report.longreprtext.splitlines() if line.startswith("E ")]
            message = (lines or ["it could not be collected"])[-1][:_LONGEST_MESSAGE]
            self.uncollected.append(f"pytest could not collect `{report.nodeid}`: {message}")
            events.test_ended(report.nodeid, "error", message)
        elif report.skipped:
            events.test_ended(report.nodeid, "skipped")

    def pytest_collection_finish(self, session: Any) -> None:
        session.items[:] = [item for item in session.items if item.nodeid not in _ended_earlier]

    def pytest_runtest_logstart(self, nodeid: str) -> None:
        global _running
        _running = nodeid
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
        if _running:
            events.test_ended(_running, "error", *account)

    def pytest_runtest_logfinish(self, nodeid: str) -> None:
        global _running
        _running, self.has_run = "", True
        # By number: a subtest's own label may hold an address or a random value.
        for number, (outcome, account) in enumerate(self._subtests, 1):
            events.test_ended(f"{nodeid} (subtest {number})", outcome, *account)
        events.test_ended(nodeid, self._outcome, *self._account)


class Abandoned(SystemExit):
    """pytest ended without having run the suite."""

    def __init__(self, status: int, message: str) -> None:
        super().__init__(status)
        self.message = message


def run(arguments: Iterable[str], rewrites_tests: bool) -> None:
    """Failing tests are no failure of the run: each is reported by itself."""
    pytest = importlib.import_module("pytest")
    plugin = _Plugin()
    # pytest's own loader, which explains assertions, would keep the test modules from ours.
    status = int(pytest.main([*(["--assert=plain"] if rewrites_tests else []), *arguments], plugins=[plugin]))
    if plugin.interruption and not plugin.uncollected:
        raise Abandoned(_INTERRUPTED, plugin.interruption)
    if status in (_ALL_PASSED, _SOME_FAILED, _NO_TESTS):
        if plugin.has_run:
            return
        status = _NO_TESTS
    known = {_BAD_USAGE: "pytest could not start", _NO_TESTS: "pytest ran no tests"}
    raise Abandoned(status, plugin.uncollected[0] if plugin.uncollected else known.get(status, "pytest gave up"))

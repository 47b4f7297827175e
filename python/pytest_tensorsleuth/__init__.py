"""`pytest --tensorsleuth`. Without that flag it only declares its options and markers.

It never imports `tensorsleuth` by name, since a copy of the probe's file may hide that package.
"""
from __future__ import annotations

import os
from typing import Any

_MARKERS = (
    "tensorsleuth_accept(*causes, reason=''): do not fail this test for findings of these causes, or of any",
    "tensorsleuth_skip(reason=''): run this test only as plain pytest does",
)


def pytest_addoption(parser: Any) -> None:
    add = parser.getgroup("tensorsleuth", "garbage in tensors, and flaky tests").addoption
    add("--tensorsleuth", action="store_true",
        help="fail the tests that depend on garbage in memory, or on another cause that tensorsleuth finds")
    add("--tensorsleuth-all", action="store_true",
        help="search every test, and not only the suspects; takes ten times as long or more")
    add("--tensorsleuth-save", metavar="FOLDER", help="save the case of each test that has a finding")
    add("--tensorsleuth-fail-on", metavar="A,B", default="faults",
        help="what fails a test: causes, rounding, memory, faults (the default), any or none")
    add("--tensorsleuth-timeout", metavar="S", type=float, default=120,
        help="seconds that one test may take under tensorsleuth (120)")
    add("--tensorsleuth-allow-unchecked", action="store_true",
        help="leave the exit status alone if some tests could not be checked")


def pytest_configure(config: Any) -> None:
    for marker in _MARKERS:
        config.addinivalue_line("markers", marker)
    is_inside_a_run = "TENSORSLEUTH_RUN" in os.environ
    calls_no_tests = any(config.getoption(name, False) for name in ("collectonly", "setuponly", "setupplan"))
    if not config.getoption("tensorsleuth") or is_inside_a_run or calls_no_tests:
        return
    from . import checking, outcomes, summary

    if hasattr(config, "workerinput"):  # One of pytest-xdist's workers.
        verdicts = checking.Verdicts(config.workerinput[checking.FILE_KEY])
    else:
        checker = checking.Checker(config)
        verdicts = checker.verdicts
        config.pluginmanager.register(checker)
        config.pluginmanager.register(summary.Summary(config, verdicts))
    judge = outcomes.Judge(config, verdicts)
    config.pluginmanager.register(judge)
    config.pluginmanager.register(outcomes.HarmGuard(judge))

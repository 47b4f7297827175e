"""Has the program check the suite before pytest runs it, and reads what it says of each test."""
from __future__ import annotations

import functools
import json
import os
import runpy
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any, NamedTuple

import pytest

FILE_KEY = "tensorsleuth_verdicts"


class Finding(NamedTuple):
    cause: str
    summary: str
    file: str | None
    line: int | None


class Verdict(NamedTuple):
    """On one test. It is cleared if it has neither findings nor a doubt."""
    doubt: str | None = None
    findings: tuple[Finding, ...] = ()
    report: str = ""
    harms_its_process: bool = False
    case: str | None = None


class Verdicts:
    """Read at the first use: pytest-xdist starts its workers before the file is written."""

    def __init__(self, path: str) -> None:
        self.path = path

    @functools.cached_property
    def whole(self) -> dict[str, Any]:
        try:
            with open(self.path, "rb") as file:
                return dict(json.load(file))
        except (OSError, ValueError) as error:
            return {"tests": [], "suspects": 0, "not_varied": [], "obstacle": f"the verdicts cannot be read: {error}"}

    @functools.cached_property
    def by_name(self) -> dict[str, Any]:
        return {test["name"]: test for test in self.whole["tests"]}

    def on(self, name: str) -> Verdict:
        test = self.by_name.get(name)
        if test is None:
            return Verdict(self.whole["obstacle"] or "no run had a test of this name; does the name change?")
        if "findings" not in test:
            return Verdict(test["doubt"])
        return Verdict(None, tuple(Finding(**finding) for finding in test["findings"]), test["report"],
                       test["harms_its_process"], test["case"])


def _find_binary() -> str:
    finder = runpy.run_path(str(Path(__file__).parent.with_name("tensorsleuth") / "_binary.py"))
    try:
        return str(finder["find_binary"]())
    except finder["ProgramNotFound"] as error:
        raise pytest.UsageError(f"--tensorsleuth: {error}") from None


def _check_can_hold_cases(folder: Path) -> None:
    nearest = next(path for path in (folder, *folder.parents) if os.path.lexists(path))
    if not (nearest.is_dir() and os.access(nearest, os.W_OK | os.X_OK)):
        raise pytest.UsageError(f"--tensorsleuth-save: {nearest} is no folder that can be written to")


def _command_for(config: Any) -> list[str]:
    options, folder = config.option, config.invocation_params.dir
    words = [_find_binary(), "check-tests", "--python", sys.executable, "--fail-on", options.tensorsleuth_fail_on,
             "--timeout", str(options.tensorsleuth_timeout)]
    if options.tensorsleuth_save:
        _check_can_hold_cases(folder / options.tensorsleuth_save)
        words += ["--save", os.path.join(os.curdir, options.tensorsleuth_save)]
    switches = {"--all": options.tensorsleuth_all, "--quiet": options.verbose < 0,
                "--no-cwd": sys.path.count(str(folder)) + sys.path.count("") == 0}
    words += [switch for switch, is_on in switches.items() if is_on]
    # Coverage is measured in the plain run, and would only slow the others.
    return [*words, "--", *(["--no-cov"] if hasattr(options, "no_cov") else []),
            *map(os.fspath, config.invocation_params.args)]


class Checker:
    def __init__(self, config: Any) -> None:
        self._config = config
        self._command = _command_for(config)
        # As it is before the tests are imported. pytest-cov's variables would have our runs add to the coverage.
        self._environment = {name: value for name, value in os.environ.items() if not name.startswith("COV_CORE_")}
        self._folder = tempfile.TemporaryDirectory(prefix="pytest-tensorsleuth-")
        config.add_cleanup(self._folder.cleanup)
        self.verdicts = Verdicts(os.path.join(self._folder.name, "verdicts.json"))

    @pytest.hookimpl(optionalhook=True)
    def pytest_configure_node(self, node: Any) -> None:
        node.workerinput[FILE_KEY] = self.verdicts.path

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtestloop(self, session: Any) -> None:
        """Before the tests, so that each is reported once, in its turn."""
        has_tests = self._config.pluginmanager.has_plugin("dsession") or session.items
        if not has_tests or (session.testsfailed and not self._config.option.continue_on_collection_errors):
            return
        sys.stdout.flush()
        with open(self.verdicts.path, "wb") as file:
            status = subprocess.run(self._command, stdin=subprocess.DEVNULL, stdout=file, env=self._environment,
                                    cwd=self._config.invocation_params.dir).returncode
        if status != 0:
            raise pytest.UsageError(f"--tensorsleuth: the tests were not checked, since tensorsleuth ended with status "
                                    f"{status}")

"""Drives the built command line on real scripts, as a user would."""
import functools
import json
import os
import subprocess
import textwrap
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
BINARY = Path(os.environ.get("TENSORSLEUTH_BINARY", ROOT / "build/bin/tensorsleuth"))
SYSTEM_PYTHON = "/usr/bin/python3"
# `./dev test --all` names interpreters with other torch versions here.
OTHER_PYTHONS = [path for path in os.environ.get("TENSORSLEUTH_TEST_PYTHONS", "").split(":") if path]


@functools.lru_cache(maxsize=None)
def has_module(python, name):
    code = f"import importlib.util, sys; sys.exit(not importlib.util.find_spec({name!r}))"
    return os.path.exists(python) and subprocess.run([python, "-c", code]).returncode == 0


@functools.lru_cache(maxsize=None)
def torch_version(python):
    text = subprocess.check_output([python, "-c", "import torch; print(torch.__version__)"], text=True)
    return tuple(int(part) for part in text.split(".")[:2])


class Result:
    def __init__(self, done, report):
        self.status, self.stdout, self.stderr, self.json = done.returncode, done.stdout, done.stderr, report

    def __repr__(self):
        return f"exit {self.status}\n{self.stdout}{self.stderr}"

    @property
    def verdict(self):
        return self.json["verdict"]

    @property
    def reason(self):
        return self.json["reason"]

    @property
    def notes(self):
        return "\n".join(self.json["notes"])

    @property
    def names(self):
        return [capture["name"] for capture in self.json["captures"]]

    @property
    def run_findings(self):
        return {(finding["cause"], finding["in"]) for finding in self.json["findings"]}

    def culprits(self, cause):
        """The lines that are blamed for it."""
        return sorted(group["culprit"]["line"] for group in self.json["groups"]
                      if group["cause"] == cause and "culprit" in group)

    def capture(self, name):
        assert name in self.names, self
        return self.json["captures"][self.names.index(name)]

    def elements(self, name):
        """Cause to the sorted indices that it changes."""
        found = {}
        for finding in self.capture(name)["findings"]:
            indices = {index for start, stop in finding["elements"] for index in range(start, stop)}
            found[finding["cause"]] = sorted(indices.union(found.get(finding["cause"], ())))
        return found


class Sleuth:
    """Works in a folder of its own, and checks after each command that nothing was left behind."""

    def __init__(self, folder, temporary, python):
        self.folder, self.temporary, self.python = folder, temporary, python
        self.environment = {**os.environ, "TMPDIR": str(temporary)}

    def write(self, name, source):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(textwrap.dedent(source).lstrip("\n"))
        return path

    def command(self, *words, report=None):
        done = subprocess.run([BINARY, *words], cwd=self.folder, env=self.environment, stdin=subprocess.DEVNULL,
                              capture_output=True, text=True, errors="replace", timeout=900)
        assert self.leftovers() == []
        return Result(done, json.loads(report.read_text()) if report and report.exists() else None)

    def _reported(self, words, options, python):
        """`python=None` leaves the choice to the tool."""
        report = self.temporary.with_suffix(".json")
        report.unlink(missing_ok=True)
        choice = [] if python is None else ["--python", python or self.python]
        return self.command(*words, *choice, "--json", str(report), *options, report=report)

    def run(self, scenario, *options, python=""):
        return self._reported(["run", str(scenario)], options, python)

    def hunt(self, *options, python=""):
        if python is not None and not has_module(self.python, "torch"):
            pytest.skip(f"{self.python} has no torch")
        return self._reported(["hunt"], options, python)

    def script(self, source, *options, **keywords):
        """Runs `source` as repro.py."""
        for library in ("torch", "numpy"):
            if f"import {library}" in source and not has_module(self.python, library):
                pytest.skip(f"{self.python} has no {library}")
        self.write("repro.py", source)
        return self.run("repro.py", *options, **keywords)

    def processes(self):
        """The ids of those that inherited our TMPDIR."""
        found = []
        for entry in Path("/proc").glob("[0-9]*"):
            try:
                if f"TMPDIR={self.temporary}\0".encode() in (entry / "environ").read_bytes():
                    found.append(int(entry.name))
            except OSError:
                pass
        return found

    def leftovers(self):
        # Importing torch 2's compiler makes its cache folder, as it does in a plain run.
        return self.processes() + [path for path in self.temporary.iterdir() if "torchinductor" not in path.name]

    def needs_torch(self, least=(1, 8), below=(99, 0)):
        if not has_module(self.python, "torch") or not least <= torch_version(self.python) < below:
            pytest.skip(f"needs a torch from {least} and before {below}")


def make_sleuth(factory, python):
    if not os.path.exists(python):
        pytest.skip(f"there is no {python}")
    return Sleuth(factory.mktemp("work"), factory.mktemp("temporary"), python)


@pytest.fixture
def sleuth(tmp_path_factory):
    """On the system's interpreter."""
    return make_sleuth(tmp_path_factory, SYSTEM_PYTHON)


@pytest.fixture(params=[
    pytest.param(SYSTEM_PYTHON, id="system"),
    *(pytest.param(path, id=Path(path).parents[1].name, marks=pytest.mark.slow)
      for path in OTHER_PYTHONS or ["/other-torch-versions/bin/python"]),
])
def any_sleuth(request, tmp_path_factory):
    """On the system's interpreter and, in the slow suite, on each other one."""
    return make_sleuth(tmp_path_factory, request.param)

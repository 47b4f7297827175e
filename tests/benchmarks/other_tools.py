"""The usual tools beside ours, on built-in scenarios: other_tools.py BINARY [--python EXE] [--no-valgrind].

A tool finds a bug if it complains of the scenario, in a way that it does not of the correct twin.
"""
from __future__ import annotations

import argparse
import json
import os
import shutil
import statistics
import subprocess
import tempfile
import time
from pathlib import Path
from typing import Any, Callable, Sequence
from xml.etree import ElementTree

SCENARIOS = Path(__file__).parents[2] / "resources/scenarios"
NAMES = ("garbage-spreads", "median-expanded", "gelu-out-view", "cooling-softmax", "divide-where", "seed-from-clock",
         "rows-left-over", "columns-from-set")
WITH_ANOMALY_DETECTION = ("import runpy, sys, torch; torch.autograd.set_detect_anomaly(True); del sys.argv[0]; "
                          "runpy.run_path(sys.argv[0], run_name='__main__')")

Script = Sequence[Any]


def run(command: Sequence[Any], **variables: str) -> subprocess.CompletedProcess[str]:
    with tempfile.TemporaryDirectory() as folder:
        return subprocess.run(command, cwd=folder, env={**os.environ, **variables}, capture_output=True, text=True)


class Tools:
    """Each gives its complaints about a script."""

    def __init__(self, binary: Path, python: str) -> None:
        self.binary, self.python = binary.resolve(), python

    def plain(self, script: Script) -> set[str]:
        return set() if run([self.python, *script]).returncode == 0 else {"fails"}

    def ours(self, script: Script) -> set[str]:
        command = [self.binary, "run", script[0], "--python", self.python, "--json", "-", "--", *script[1:]]
        result = json.loads(run(command).stdout)
        noted = {each["cause"] for capture in result["captures"] for each in capture["noted"]} & {"non-finite"}
        return {group["cause"] for group in result["groups"] if not group["rounding"]} | noted

    def perturbed(self, script: Script) -> set[str]:
        outputs = {run([self.python, *script], MALLOC_PERTURB_=byte).stdout for byte in ("255", "165")}
        return {"differs"} if len(outputs) > 1 else set()

    def anomaly(self, script: Script) -> set[str]:
        detection = ["-c", WITH_ANOMALY_DETECTION] if "import torch" in script[0].read_text() else []
        errors = run([self.python, *detection, *script]).stderr
        return {"anomaly"} if "returned nan values" in errors else set()

    def memcheck(self, script: Script) -> set[str]:
        with tempfile.NamedTemporaryFile() as report:
            run(["valgrind", "--xml=yes", f"--xml-file={report.name}", "--child-silent-after-fork=yes",
                 "--show-leak-kinds=none", self.python, *script])
            return {f"{error.findtext('kind')} in {error.findtext('stack/frame/fn')}"
                    for error in ElementTree.parse(report.name).iter("error")}


def timed(tool: Callable[[Script], set[str]], script: Script) -> tuple[float, set[str]]:
    start = time.perf_counter()
    complaints = tool(script)
    return time.perf_counter() - start, complaints


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=Path)
    parser.add_argument("--python", default="/usr/bin/python3")
    parser.add_argument("--no-valgrind", action="store_true", help="leave out memcheck, which takes minutes")
    options = parser.parse_known_args()[0]

    tools = Tools(options.binary, options.python)
    index = {entry["name"]: [SCENARIOS / entry["file"], *entry.get("arguments", [])]
             for entry in json.loads((SCENARIOS / "index.json").read_text())}
    compared = {"tensorsleuth": tools.ours, "MALLOC_PERTURB_": tools.perturbed, "detect_anomaly": tools.anomaly}
    if not options.no_valgrind and shutil.which("valgrind"):
        compared["memcheck"] = tools.memcheck
    plain = {name: min(timed(tools.plain, index[name])[0] for _ in range(3)) for name in NAMES}
    for title, tool in compared.items():
        ratios, found = [], []
        for name in NAMES:
            seconds, complaints = timed(tool, index[name])
            ratios.append(seconds / plain[name])
            if complaints and complaints - tool(index[name + "-fixed"]):
                found.append(name)
        print(f"{title}: a median of {statistics.median(ratios):.1f} plain runs; finds {len(found)} of {len(NAMES)}: "
              f"{', '.join(found)}", flush=True)


if __name__ == "__main__":
    main()

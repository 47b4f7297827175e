"""Searches on compiled models, against one cold plain run: compiled_time.py BINARY --python EXE [--models NAMES]."""
from __future__ import annotations

import argparse
import json
import os
import subprocess
import tempfile
import time
from pathlib import Path
from typing import Any, Sequence

MODELS = Path(__file__).parents[1] / "libraries/compiled"


def run_cold(command: Sequence[Any]) -> tuple[float, str]:
    """Inductor keeps its caches, and its compiled headers too, in the temporary folder."""
    with tempfile.TemporaryDirectory() as folder:
        start = time.perf_counter()
        done = subprocess.run(command, cwd=folder, env={**os.environ, "TMPDIR": folder}, capture_output=True, text=True)
        return time.perf_counter() - start, done.stdout


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=Path)
    parser.add_argument("--python", default="/usr/bin/python3")
    parser.add_argument("--models", nargs="+", default=sorted(path.stem for path in MODELS.glob("*.py")))
    options = parser.parse_known_args()[0]
    if subprocess.run([options.python, "-c", "from torch import compile"], capture_output=True).returncode != 0:
        print(f"Skipped: {options.python} has no torch.compile. Name another with --python.")
        return

    print(f"{'model':20}{'cold plain run':>16}{'search':>8}{'runs':>6}  faults")
    for name in options.models:
        script = MODELS / f"{name}.py"
        plain = run_cold([options.python, script])[0]
        seconds, text = run_cold([options.binary.resolve(), "run", script, "--python", options.python, "--json", "-"])
        result = json.loads(text)
        faults = [group["cause"] for group in result["groups"] if not group["rounding"]]
        doubt = result["reason"] if result["verdict"] == "inconclusive" else ""
        print(f"{name:20}{plain:14.0f} s{seconds / plain:8.1f}{result['runs_made']:6}  {', '.join(faults) or 'none'} "
              f"{doubt}", flush=True)


if __name__ == "__main__":
    main()

"""Times long loops and huge leftovers against one plain run: long_programs.py BINARY [--python EXE]."""
import argparse
import json
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

SCRIPTS = {
    "100,000 prints": """
import torch
weights = torch.ones(3)
for step in range(100_000):
    print("step", step, weights.sum())
""",
    "huge leftovers": """
import numpy as np
class Row:
    def __init__(self, label):
        self.labels = [label]
pairs = [(index, str(index)) for index in range(500_000)]
rows = [Row(index) for index in range(200_000)]
losses = list(np.arange(100_000.0))
print(np.ones(2))
""",
    "200,000 assignments": """
import numpy as np
state = np.empty(4)
state[:3] = 1
for step in range(100_000):
    mixed = state * 0.5
    state = mixed + 1
print("state", state)
""",
}
GUILTY_LINES = {"200,000 assignments": 3}


def timed(command):
    start = time.perf_counter()
    output = subprocess.run(command, stdout=subprocess.PIPE).stdout
    return time.perf_counter() - start, output


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary")
    parser.add_argument("--python", default="/usr/bin/python3")
    options = parser.parse_args()

    print(f"As multiples of one plain run on {options.python}, with its output going to a pipe.")
    print(f"{'script':20}{'plain':>8}{'median run':>12}{'whole verdict':>15}{'runs':>6}")
    with tempfile.TemporaryDirectory() as folder:
        script = Path(folder, "long.py")
        for name, source in SCRIPTS.items():
            script.write_text(source)
            plain = timed([options.python, script])[0]
            whole, output = timed([options.binary, "run", "-q", script, "--python", options.python, "--json", "-"])
            report = json.loads(output)
            assert report["verdict"] == ("diverges" if name in GUILTY_LINES else "stable"), report["reason"]
            assert name not in GUILTY_LINES or report["groups"][0]["culprit"]["line"] == GUILTY_LINES[name]
            run = statistics.median(run["seconds"] for run in report["runs"])
            print(f"{name:20}{plain:7.2f}s{run / plain:12.2f}{whole / plain:15.2f}{len(report['runs']):6}")


if __name__ == "__main__":
    main()

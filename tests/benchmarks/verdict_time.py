"""Times verdicts against one plain run of the same script: verdict_time.py BINARY [--python EXE] [--rounds N]."""
import argparse
import shutil
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

OPTIMIZER = """import torch
weight = torch.nn.Parameter(torch.%s(4, 4))
optimizer = torch.optim.Adam([weight])
(weight @ torch.ones(4, 2)).sum().backward()
optimizer.step()
print('weight:', weight)
"""
SCRIPTS = {
    "faulty": "import torch\nout = torch.empty(4, 4)\nout[:3] = 1\nprint('out:', out @ torch.ones(4, 2))\n",
    "clean": "import torch\nout = torch.zeros(4, 4)\nout[:3] = 1\nprint('out:', out @ torch.ones(4, 2))\n",
    "faulty, optimizer": OPTIMIZER % "empty",
    "clean, optimizer": OPTIMIZER % "zeros",
}


def seconds_for(command):
    start = time.perf_counter()
    subprocess.run(command, capture_output=True, check=True)
    return time.perf_counter() - start


def seconds_to_verdicts(command, expected):
    """Until the memory verdict is written, until it is with its origin, and until the program has ended."""
    start = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        early = [(time.perf_counter() - start, line) for line in process.stderr if line.startswith("so far")]
        report = process.communicate()[0]
    whole = time.perf_counter() - start
    assert report.startswith(expected) and ("look at" in early[-1][1]) == (expected == "diverges"), report
    return early[0][0], early[-1][0], whole


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary")
    parser.add_argument("--python", default="/usr/bin/python3")
    parser.add_argument("--rounds", type=int, default=7)
    parser.add_argument("--no-valgrind", action="store_true", help="leave out the baseline that takes minutes")
    options = parser.parse_known_args()[0]

    print(f"Medians of {options.rounds} interleaved rounds on {options.python}, as multiples of one plain run.")
    print(f"{'script':18}{'plain':>8}{'memory verdict':>16}{'with origin':>13}{'everything':>12}")
    with tempfile.TemporaryDirectory() as folder:
        wholes = {}
        for name, source in SCRIPTS.items():
            script = Path(folder, name + ".py")
            script.write_text(source)
            command = [options.binary, "run", script, "--python", options.python]
            expected = "diverges" if name.startswith("faulty") else "stable"
            seconds_for([options.python, script])  # Warms the page cache.
            rounds = [(seconds_for([options.python, script]), *seconds_to_verdicts(command, expected))
                      for _ in range(options.rounds)]
            plain, early, traced, wholes[name] = map(statistics.median, zip(*rounds))
            print(f"{name:18}{plain:7.2f}s{early / plain:16.2f}{traced / plain:13.2f}{wholes[name] / plain:12.2f}")

        if not options.no_valgrind and shutil.which("valgrind"):
            slow = seconds_for(["valgrind", "--track-origins=yes", options.python, Path(folder, "faulty.py")])
            print(f"valgrind --track-origins=yes on the faulty script: {slow:.0f} s, "
                  f"{slow / wholes['faulty']:.0f} times the whole verdict with its origin")


if __name__ == "__main__":
    main()

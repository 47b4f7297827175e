"""What a real model costs, in runs and under the allocator: model_runs.py BINARY [--python EXE] [--rounds N]."""
import argparse
import json
import os
import statistics
import struct
import subprocess
import tempfile
import time
from pathlib import Path

MODELS = Path(__file__).with_name("models")
QUARANTINE_MEGABYTES = 8 + 16 + 48  # See core/guest/heap/heap.cpp.

# As in core/guest/heap/plan.h: three fills, moats, and a selection of every site, key and red zone byte.
ORDERS = struct.pack("3H??4Qq", 0xFF, 0xFF, 0xFF, False, True, 0, 2**64 - 1, 0, 2**64 - 1, -2**63)

# Starts the allocator after the imports, as the fork server does. The first steps make the optimizer's state.
STEPS = """
import ctypes, importlib, sys, time, torch
workload = importlib.import_module(sys.argv[1])
if sys.argv[2:]:
    assert ctypes.CDLL(None).tensorsleuth_heap_start(sys.argv[2].encode()) == 0
    assert torch.empty(1).isnan()
model, loader = workload.build()
optimizer = torch.optim.Adam(model.parameters())
batch = next(iter(loader))
seconds = []
for _ in range(7):
    start = time.perf_counter()
    workload.step(model, optimizer, *batch)
    seconds.append(time.perf_counter() - start)
print(sorted(seconds[2:])[2], int(open("/proc/self/status").read().partition("VmHWM:")[2].split()[0]) / 1024)
"""


def step_cost(options, name, folder=None):
    """Seconds and peak megabytes. With a folder, every kind of heap memory is poisoned."""
    environment = {**os.environ, "OMP_NUM_THREADS": "1", "MKL_NUM_THREADS": "1"}
    if folder:
        Path(folder, "heap").write_bytes(ORDERS.ljust(1 << 20, b"\0"))
        library = Path(options.binary).resolve().parents[1] / "lib/tensorsleuth/libtensorsleuth_heap.so"
        environment.update(LD_PRELOAD=str(library), MKL_DISABLE_FAST_MM="1")
    command = [options.python, "-B", "-c", STEPS, name, *filter(None, [folder])]
    return [float(word) for word in subprocess.check_output(command, cwd=MODELS, env=environment, text=True).split()]


def report_allocator(options, name, folder):
    rounds = [(*step_cost(options, name), *step_cost(options, name, folder)) for _ in range(options.rounds)]
    plain, plain_peak, poisoned, peak = map(statistics.median, zip(*rounds))
    print(f"{name}: a step takes {plain:.2f} s, and {poisoned / plain:.2f} times that under the allocator; peak "
          f"memory {plain_peak:.0f} MB, and {(peak - QUARANTINE_MEGABYTES) / plain_peak:.2f} times plus the quarantine")


def investigate(options, script):
    """The exit status, the result, and the wall time as a multiple of a plain run's."""
    start = time.perf_counter()
    subprocess.run([options.python, script], capture_output=True, check=True)
    middle = time.perf_counter()
    done = subprocess.run([options.binary, "run", script, "--python", options.python, "--json", "-"],
                          capture_output=True, text=True)
    return done.returncode, json.loads(done.stdout), (time.perf_counter() - middle) / (middle - start)


def report_runs(options, name, folder):
    status, result, ratio = investigate(options, MODELS / f"{name}.py")
    print(f"{name}, clean: exit status {status} after {len(result['runs'])} runs, {ratio:.1f} times a plain run")

    lines = [line for line in (MODELS / f"{name}.py").read_text().splitlines() if "# FORGOTTEN" not in line]
    guilty = next(number for number, line in enumerate(lines, 1) if "# GUILTY" in line)
    script = Path(folder, f"faulty_{name}.py")
    script.write_text("\n".join(lines))
    status, result, ratio = investigate(options, script)
    blamed = {finding.get("culprit", {}).get("line") for capture in result["captures"]
              for finding in capture["findings"] if finding["cause"] == "uninitialized"}
    assert (status, blamed) == (1, {guilty}), result["reason"]
    # The line is shown once the runs that watch its trail have ended.
    until_line = result["runs"][:max(run["number"] for run in result["runs"] if "steps watched" in run["label"])]
    print(f"{name}, faulty: the right line after {len(until_line)} runs, "
          f"{sum('cut short' in run['label'] for run in until_line)} of them cut short; "
          f"everything after {len(result['runs'])} runs, {ratio:.1f} times a plain run")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary")
    parser.add_argument("--python", default="/usr/bin/python3")
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_known_args()[0]
    with tempfile.TemporaryDirectory() as folder:
        for name in ("convnet", "transformer"):
            report_allocator(options, name, folder)
            report_runs(options, name, folder)


if __name__ == "__main__":
    main()

"""Times a hunt over the float32 samples against a loop that forks: hunt_time.py BINARY [--python EXE] [--rounds N]."""
import argparse
import json
import os
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

BASELINE = Path(__file__).parent / "baselines/forking_sweep.py"
ONE_THREAD = {name: "1" for name in ("OMP_NUM_THREADS", "MKL_NUM_THREADS", "OPENBLAS_NUM_THREADS")}


def timed(command):
    with tempfile.TemporaryDirectory() as folder:
        start = time.perf_counter()
        done = subprocess.run(command, capture_output=True, text=True, cwd=folder, env={**os.environ, **ONE_THREAD})
        seconds = time.perf_counter() - start
    assert done.returncode in (0, 1) and done.stdout, done.stderr
    return seconds, json.loads(done.stdout)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=os.path.abspath)
    parser.add_argument("--python", default="/usr/bin/python3")
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()

    hunting = [options.binary, "hunt", "--python", options.python, "--dtypes", "float32", "--no-edges", "--json", "-"]
    commands = ([options.python, BASELINE], [*hunting, "--jobs", "1"], hunting)
    looped, *hunts = zip(*([timed(command) for command in commands] for _ in range(options.rounds)))
    loop_seconds, loop = statistics.median(seconds for seconds, _ in looped), looped[0][1]
    print(f"Medians of {options.rounds} interleaved rounds on {options.python}.")
    print(f"The loop: {loop_seconds:.1f} s for {loop['calls']} calls; these differ: {', '.join(loop['differing'])}")
    for name, rounds in zip(("one job", f"{len(os.sched_getaffinity(0))} jobs"), hunts):
        seconds, hunt = statistics.median(seconds for seconds, _ in rounds), rounds[0][1]
        assert hunt["complete"] and hunt["tested"] >= 0.99 * loop["calls"], "the hunt did less work"
        print(f"The hunt with {name}: {seconds:.1f} s for {hunt['tested']} calls and {len(hunt['hits'])} scripts, "
              f"{loop_seconds / seconds:.2f} times as fast (goal: at least 1.5)")


if __name__ == "__main__":
    main()

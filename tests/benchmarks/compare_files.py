"""Times `compare` on two large .npy files against NumPy's load and !=: compare_files.py BINARY [--megabytes N]."""
from __future__ import annotations

import argparse
import math
import re
import statistics
import subprocess
import tempfile
import time
from pathlib import Path
from typing import Any, Iterator, Sequence

import numpy


def pairs(side: int) -> Iterator[tuple[str, Any, Any]]:
    random = numpy.random.default_rng(0)
    first = random.random((side, side), dtype="float32")
    few = first.copy()
    few.reshape(-1)[random.integers(0, first.size, 10)] += 1
    yield "equal", first, first
    yield "10 differ", first, few
    yield "half differ, scattered", first, first + random.integers(0, 2, first.shape, dtype="uint8")
    yield "10 differ, Fortran order", first.T, few.T
    yield "10 differ, big-endian", first.view(">f4"), few.view(">f4")


def numpy_seconds(paths: Sequence[Path]) -> float:
    """In this process, so without Python's start."""
    start = time.perf_counter()
    _ = numpy.load(paths[0]) != numpy.load(paths[1])
    return time.perf_counter() - start


def our_seconds(command: Sequence[Any], differing: int) -> float:
    start = time.perf_counter()
    done = subprocess.run(command, capture_output=True, text=True)
    seconds = time.perf_counter() - start
    assert (f", {differing} of " if differing else "same bits") in done.stdout, done
    return seconds


def private_megabytes(command: Sequence[Any]) -> float:
    """The peak of anonymous resident memory, sampled every millisecond in a run that is not timed."""
    peak = 0
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
        while process.poll() is None:
            if found := re.search(r"RssAnon:\s*(\d+)", Path(f"/proc/{process.pid}/status").read_text()):
                peak = max(peak, int(found[1]))
            time.sleep(0.001)
    return peak * 1024 / 1e6


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary")
    parser.add_argument("--megabytes", type=int, default=1000)
    parser.add_argument("--rounds", type=int, default=5)
    options = parser.parse_known_args()[0]

    print(f"Two float32 files of {options.megabytes} MB in the page cache; medians of {options.rounds} interleaved "
          "rounds.")
    print(f"{'files':26}{'NumPy':>8}{'compare':>9}{'ratio':>7}{'private memory':>16}")
    for name, first, second in pairs(math.isqrt(options.megabytes * 10 ** 6 // 4)):
        with tempfile.TemporaryDirectory() as folder:
            paths = [Path(folder, "first.npy"), Path(folder, "second.npy")]
            numpy.save(paths[0], first)
            numpy.save(paths[1], second)
            differing = numpy.count_nonzero(first.view("uint32") != second.view("uint32"))
            command = [options.binary, "compare", *paths]
            memory = private_megabytes(command)
            rounds = [(numpy_seconds(paths), our_seconds(command, differing)) for _ in range(options.rounds)]
            theirs, ours = (float(statistics.median(times)) for times in zip(*rounds))
            print(f"{name:26}{theirs:7.2f}s{ours:8.2f}s{ours / theirs:7.2f}{memory:13.0f} MB", flush=True)


if __name__ == "__main__":
    main()

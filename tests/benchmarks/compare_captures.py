"""Times the comparison of two captures against NumPy's != and memcpy: compare_captures.py BINARY."""
import subprocess
import sys
import tempfile
import timeit
from pathlib import Path

import numpy

BYTES = 400_000_000


def pairs(dtype):
    random = numpy.random.default_rng(0)
    first = random.integers(0, 100, BYTES // numpy.dtype(dtype).itemsize, dtype="uint8").astype(dtype)
    last = first.copy()
    last[-1] += 1
    yield "equal", first, first.copy()
    yield "the last differs", first, last
    yield "half differ, scattered", first, first + random.integers(0, 2, first.size, dtype="uint8")


def main():
    program = Path(sys.argv[1]).resolve().parents[1] / "test-bin/bench_compare"
    print(f"Comparing {BYTES // 10**6} MB, best of 7. Time as a multiple of each baseline's.")
    print(f"{'':32}{'ours':>9}{'NumPy !=':>10}{'memcpy':>8}")
    with tempfile.TemporaryDirectory() as folder:
        paths = [Path(folder, name) for name in "ab"]
        for dtype in ("float32", "float64"):
            for name, first, second in pairs(dtype):
                first.tofile(paths[0])
                second.tofile(paths[1])
                words = subprocess.check_output([program, *paths, dtype, str(first.itemsize)], text=True).split()
                assert int(words[0]) == numpy.count_nonzero(first != second)
                ours, copying = float(words[1]), float(words[2])
                theirs = min(timeit.repeat(lambda: first != second, number=1, repeat=7))
                print(f"{dtype + ', ' + name:32}{ours * 1000:7.0f}ms{ours / theirs:10.2f}{ours / copying:8.2f}")


if __name__ == "__main__":
    main()

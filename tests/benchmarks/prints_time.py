"""Times the whole dtype sweep against one `import torch`: prints_time.py BINARY [--python EXE] [--rounds N]."""
import argparse
import json
import statistics
import subprocess
import time


def timed(command):
    start = time.perf_counter()
    output = subprocess.run(command, capture_output=True, check=True).stdout
    return time.perf_counter() - start, output


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary")
    parser.add_argument("--python", default="/usr/bin/python3")
    parser.add_argument("--rounds", type=int, default=7)
    options = parser.parse_args()

    importing = [options.python, "-c", "import torch"]
    sweeping = [options.binary, "prints", "dtype-sweep", "--python", options.python, "--json", "-"]
    captures = json.loads(timed(sweeping)[1])["captures"]  # Also warms the page cache.
    printed = sum(found["text"] is not None for capture in captures for found in capture["prints"])
    assert printed > 4 * len(captures), "the printers are missing"
    rounds = [(timed(importing)[0], timed(sweeping)[0]) for _ in range(options.rounds)]
    imported, swept = map(statistics.median, zip(*rounds))
    print(f"Medians of {options.rounds} interleaved rounds on {options.python}.")
    print(f"import torch: {imported:.2f} s; the sweep of {len(captures)} tensors and {printed} prints: {swept:.2f} s, "
          f"{swept / imported:.2f} times as long (goal: at most 3)")


if __name__ == "__main__":
    main()

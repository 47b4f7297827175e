"""The inspector's memory and time on one huge capture: large_capture.py BINARY [--python EXE]."""
import argparse
import re
import subprocess
import tempfile
import time
from pathlib import Path

from compare_files import private_megabytes

# Every other element stays unwritten, which is the costliest pattern to keep.
SCRIPT = "import numpy as np\nout = np.empty(%d, np.float32)\nout[::2] = 1\nprint('out:', out)\n"
RUNS = 16


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary")
    parser.add_argument("--python", default="/usr/bin/python3")
    options = parser.parse_known_args()[0]
    print(f"{'elements':>12}{'runs':>6}{'time':>9}{'a run':>9}{'private memory':>16}")
    seconds = []
    with tempfile.TemporaryDirectory() as folder:
        for elements in (10**7, 10**8):
            script = Path(folder, "large.py")
            script.write_text(SCRIPT % elements)
            command = [options.binary, "run", script, "--python", options.python, "--repeat", "4", "-q"]
            start = time.perf_counter()
            report = subprocess.run(command, capture_output=True, text=True).stdout
            seconds.append(time.perf_counter() - start)
            runs = int(re.search(r"(\d+) runs in", report)[1])
            assert f"{elements // 2} of {elements} elements" in report and runs >= RUNS, report
            print(f"{elements:12}{runs:6}{seconds[-1]:8.1f}s{seconds[-1] / runs:8.2f}s"
                  f"{private_megabytes(command):13.0f} MB")
    print(f"Ten times the elements take {seconds[1] / seconds[0]:.1f} times as long.")


if __name__ == "__main__":
    main()

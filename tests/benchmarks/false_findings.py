"""Judges clean scripts again and again on a busy machine: false_findings.py BINARY [--clean SCRIPT...] [--times N]."""
import argparse
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

OWN_SCRIPT = """
import time
import torch
torch.manual_seed(0)
start = time.time()
out = torch.empty(4, 4).copy_(torch.randn(4, 4))
print("out:", out.softmax(0), f"after {time.time() - start:.3f} s")
"""


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary")
    parser.add_argument("--python", default="/usr/bin/python3")
    parser.add_argument("--clean", nargs="+", help="scripts that are known to be stable")
    parser.add_argument("--times", type=int, default=20)
    options = parser.parse_known_args()[0]
    spin = [sys.executable, "-c", "import os\nparent = os.getppid()\nwhile os.getppid() == parent: pass"]
    load = [subprocess.Popen(spin) for _ in os.sched_getaffinity(0)]
    try:
        with tempfile.TemporaryDirectory() as folder:
            own = Path(folder, "clean.py")
            own.write_text(OWN_SCRIPT)
            command = [options.binary, "run", *(options.clean or [own]) * options.times, "--python", options.python]
            result = json.loads(subprocess.run([*command, "-q", "--json", "-"], capture_output=True).stdout)
    finally:
        for process in load:
            process.kill()
            process.wait()
    cases = result.get("cases", [result])
    wrong = [case for case in cases if case["verdict"] != "stable"]
    print(f"With a busy loop on every core, {len(wrong)} of {len(cases)} verdicts on clean scripts were not `stable`.")
    for case in wrong:
        print(f"  {case['scenario']['name']}: {case['reason']}")


if __name__ == "__main__":
    main()

"""What the timeline costs: timeline_time.py BINARY [--python EXE] [--rounds N]. DebugMode needs torch 2.10 or later."""
import argparse
import json
import os
import resource
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

MODELS = Path(__file__).with_name("models")

# Starts the timeline as a run does, without the allocator. The first steps make the optimizer's state.
STEPS = """
import contextlib, sys, time, torch
mode, agent, folder = sys.argv[1:]
around = contextlib.nullcontext
if mode == "timeline":
    sys.path.insert(0, agent)
    from _tensorsleuth.capture.instrument import Instrumenter
    from _tensorsleuth.capture.recorder import Recorder
    from _tensorsleuth.timeline.start import start
    from _tensorsleuth.wire import channel
    channel.open_in(folder)
    recorder = Recorder(folder)
    watch = {"keeps_values": False, "stop_at": None, "finds_non_finite": False, "mended_lines": [], "wanted": [],
             "ends_after_wanted": False}
    Instrumenter(recorder, start(folder, folder, watch, recorder)).install()
elif mode == "hashes":
    from torch.utils._debug_mode import DebugMode
    @contextlib.contextmanager
    def around():
        with DebugMode(), DebugMode.log_tensor_hashes():
            yield
import transformer
model, loader = transformer.build()
optimizer = torch.optim.Adam(model.parameters())
batch = next(iter(loader))
seconds = []
for _ in range(9):
    began = time.perf_counter()
    with around():
        transformer.step(model, optimizer, *batch)
    seconds.append(time.perf_counter() - began)
print(sorted(seconds[2:])[3])
"""

MANY_STEPS = """
import numpy as np
total = np.zeros(2)
for number in range(500_000):
    total = total + 1
print("out", total / (total - total))
"""


def step_seconds(options, mode):
    """None if this torch cannot do it."""
    root = Path(options.binary).resolve().parents[1]
    environment = {**os.environ, "OMP_NUM_THREADS": "1", "MKL_NUM_THREADS": "1",
                   "LD_PRELOAD": str(root / "lib/tensorsleuth/libtensorsleuth_capture.so")}
    with tempfile.TemporaryDirectory() as folder:
        done = subprocess.run([options.python, "-B", "-c", STEPS, mode, root / "share/tensorsleuth/python", folder],
                              cwd=MODELS, env=environment, text=True, capture_output=True)
    if done.returncode != 0 and mode == "hashes":
        return None
    assert done.returncode == 0, done.stderr
    return float(done.stdout)


def report_many_steps(options):
    with tempfile.TemporaryDirectory() as folder:
        script = Path(folder, "many.py")
        script.write_text(MANY_STEPS)
        began = time.perf_counter()
        output = subprocess.check_output([options.binary, "run", script, "--python", options.python, "--json", "-"])
    steps = json.loads(output)["non_finite"]["timeline"]["steps"]
    print(f"A NaN after {steps} steps is found in {time.perf_counter() - began:.0f} s, and no process takes more than "
          f"{resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss // 1024} MB")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary")
    parser.add_argument("--python", default="/usr/bin/python3")
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_known_args()[0]
    report_many_steps(options)
    rounds = [[step_seconds(options, mode) for mode in ("plain", "timeline", "hashes")] for _ in range(options.rounds)]
    plain, timeline, hashes = (None if None in each else statistics.median(each) for each in zip(*rounds))
    print(f"A step of the transformer takes {plain:.2f} s, and {timeline / plain:.2f} times that with the timeline")
    print(f"With DebugMode.log_tensor_hashes it takes {hashes / plain:.2f} times" if hashes else
          "This torch has no DebugMode.log_tensor_hashes")


if __name__ == "__main__":
    main()

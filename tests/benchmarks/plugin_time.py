"""Times `pytest --tensorsleuth` on suites that others wrote: plugin_time.py BINARY [--python EXE] [--modules M...].

The interpreter needs `pip install numpy scipy scikit-learn pytest hypothesis`, since those wheels hold the tests.
"""
import argparse
import collections
import os
import resource
import subprocess
import tempfile
import time
from pathlib import Path
from xml.etree import ElementTree

PACKAGES = Path(__file__).resolve().parents[2] / "python"
MODULES = {
    "numpy": ["lib/tests/test_arraypad.py", "lib/tests/test_arraysetops.py", "lib/tests/test_histograms.py",
              "lib/tests/test_shape_base.py", "lib/tests/test_twodim_base.py", "_core/tests/test_einsum.py",
              "ma/tests/test_extras.py", "fft/tests/test_pocketfft.py", "polynomial/tests/test_chebyshev.py"],
    "scipy": ["linalg/tests/test_special_matrices.py", "linalg/tests/test_decomp_cholesky.py",
              "ndimage/tests/test_measurements.py", "ndimage/tests/test_interpolation.py",
              "interpolate/tests/test_polyint.py", "signal/tests/test_peak_finding.py",
              "stats/tests/test_rank.py", "spatial/tests/test_distance.py"],
    "sklearn": ["preprocessing/tests/test_data.py", "metrics/tests/test_regression.py",
                "decomposition/tests/test_truncated_svd.py", "cluster/tests/test_dbscan.py",
                "tests/test_naive_bayes.py", "tests/test_isotonic.py", "utils/tests/test_sparsefuncs.py"],
}


def cpu_seconds():
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def run_pytest(command, environment, folder):
    """Wall seconds, CPU seconds, and each test's ending with its message."""
    start, cpu_start = time.monotonic(), cpu_seconds()
    done = subprocess.run([*command, "--junitxml=junit.xml"], cwd=folder, env=environment, capture_output=True,
                          text=True)
    seconds = time.monotonic() - start, cpu_seconds() - cpu_start
    if done.returncode > 1:
        raise SystemExit(done.stdout + done.stderr)
    endings = {f"{case.get('classname')}::{case.get('name')}": (case[0].tag, case[0].get("message")) if len(case)
               else ("passed", "") for case in ElementTree.parse(Path(folder, "junit.xml")).iter("testcase")}
    return (*seconds, endings, [line for line in done.stdout.splitlines() if line.startswith("Searched")])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary")
    parser.add_argument("--python", default="/usr/bin/python3")
    parser.add_argument("--modules", nargs="+", help="other test files, such as numpy/lib/tests/test_io.py")
    options = parser.parse_known_args()[0]
    question = "import hypothesis, pytest, scipy, sklearn; print(scipy.__path__[0])"
    asked = subprocess.run([options.python, "-c", question], capture_output=True, text=True)
    if asked.returncode != 0:
        print(f"Skipped. {__doc__.splitlines()[-1]} Name it with --python.")
        return
    site = Path(asked.stdout.strip()).parent
    suites = {"the given files": options.modules} if options.modules else {
        library: [f"{library}/{name}" for name in names] for library, names in MODULES.items()}
    environment = {**os.environ, "TENSORSLEUTH_BINARY": os.path.abspath(options.binary), "PYTHONPATH": str(PACKAGES),
                   "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
    totals = collections.Counter()
    for title, files in suites.items():
        command = [options.python, "-m", "pytest", "-q", "-p", "pytest_tensorsleuth", "-p", "no:cacheprovider",
                   f"--rootdir={site}", *(site / name for name in files)]
        with tempfile.TemporaryDirectory() as folder:
            run_pytest([*command, "--collect-only"], environment, folder)  # Warms the caches.
            wall, cpu, plain, _ = run_pytest(command, environment, folder)
            checked_wall, checked_cpu, checked, summary = run_pytest([*command, "--tensorsleuth"], environment, folder)
        passed = sum(ending == "passed" for ending, _ in plain.values())
        totals.update(passed=passed, wall=wall, cpu=cpu, checked_wall=checked_wall, checked_cpu=checked_cpu)
        print(f"{title}: {passed} tests pass in {wall:.1f} s ({cpu:.1f} s of CPU); with the plugin "
              f"{checked_wall:.1f} s ({checked_cpu:.1f} s).", *summary, flush=True)
        for name, (ending, message) in checked.items():
            if ending != plain.get(name, [""])[0]:
                print(f"  {ending}: {name}: {message.splitlines()[0] if message else ''}")
    print(f"{totals['passed']} tests: {totals['checked_wall'] / totals['wall']:.2f} times plain pytest, and "
          f"{totals['checked_cpu'] / totals['cpu']:.2f} times its CPU time.")


if __name__ == "__main__":
    main()

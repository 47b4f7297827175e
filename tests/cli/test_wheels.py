"""What `./dev wheel` builds keeps to its tag, and works on a system that has only Python."""
import os
import re
import subprocess
import time
import zipfile
from pathlib import Path

import pytest

from conftest import ROOT, SYSTEM_PYTHON
from test_install import REPRO, VERDICT, needs, run

pytestmark = pytest.mark.slow

# The user's own, read before the tests move their home folder.
ENVIRONMENT = dict(os.environ)
CACHE = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache"), "tensorsleuth-dev")
TAG = "py3-none-manylinux_2_28_x86_64"
GLIBC = {"ld-linux-x86-64.so.2", "libc.so.6", "libdl.so.2", "libm.so.6", "libpthread.so.0", "libresolv.so.2",
         "librt.so.1"}
NOBODY = 65534


@pytest.fixture(scope="module")
def wheels():
    """The command line's and the window's. TENSORSLEUTH_TEST_WHEELS names a folder of ones that are built."""
    folder = os.environ.get("TENSORSLEUTH_TEST_WHEELS")
    if not folder:
        needs("micromamba", "apt-get")
        run(ROOT / "dev", "wheel", env=ENVIRONMENT)
    return [next(Path(folder or ROOT / "dist").resolve().glob(f"{name}-*-{TAG}.whl"))
            for name in ("tensorsleuth", "tensorsleuth_gui")]


def binaries_of(wheel, folder):
    """Path to what readelf says that it needs."""
    needs("readelf")
    zipfile.ZipFile(wheel).extractall(folder)
    return {path: run("readelf", "--dynamic", "--version-info", path) for path in folder.rglob("*")
            if path.is_file() and path.read_bytes().startswith(b"\x7fELF")}


def needed(description):
    return set(re.findall(r"\(NEEDED\).*\[(.*)\]", description))


def test_the_command_line_is_small_and_auditwheel_confirms_its_tag(wheels):
    assert wheels[0].stat().st_size < 15e6
    needs(CACHE / "wheel/python/bin/auditwheel")
    report = " ".join(run(CACHE / "wheel/python/bin/auditwheel", "show", wheels[0]).split())
    assert int(re.search(r'consistent with the following platform tag: "manylinux_2_(\d+)', report).group(1)) <= 28


def test_the_window_needs_only_an_old_glibc(wheels, tmp_path):
    binaries = binaries_of(wheels[1], tmp_path)
    bundled = {path.name for path in binaries}
    assert "libQt6Widgets.so.6" in bundled
    for path, description in binaries.items():
        assert needed(description) <= GLIBC | bundled, path
        assert all(int(minor) <= 28 for minor in re.findall(r"GLIBC_2\.(\d+)", description)), path


@pytest.mark.parametrize("which", [0, 1])
def test_the_guests_bring_no_library_into_a_script(wheels, tmp_path, which):
    guests = {path.name: description for path, description in binaries_of(wheels[which], tmp_path).items()
              if path.name.startswith("libtensorsleuth_")}
    assert len(guests) >= 5
    for name, description in guests.items():
        # The catcher shares the C++ library that torch has loaded.
        assert needed(description) <= GLIBC | ({"libstdc++.so.6", "libgcc_s.so.1"} if "catcher" in name else set())
        assert not re.search("RPATH|RUNPATH", description), name


@pytest.mark.parametrize("which, components", [
    (0, {"elfutils", "fmtlib", "libarchive", "libzip", "md4c"}),
    (1, {"qt6-main", "qcustomplot", "icu", "fonts-dejavu"}),
])
def test_licences_come_with_what_is_bundled(wheels, which, components):
    names = "\n".join(zipfile.ZipFile(wheels[which]).namelist())
    assert ".dist-info/licenses/LICENSE" in names
    assert components <= set(re.findall(r"licenses/bundled/([^/\n]+)/.", names))


def test_pip_refuses_an_older_glibc(wheels, tmp_path):
    run(SYSTEM_PYTHON, "-m", "venv", tmp_path)
    assert "not a supported wheel on this platform" in run(
        tmp_path / "bin/pip", "install", "--no-deps", "--platform", "manylinux2014_x86_64", "--target",
        tmp_path / "target", wheels[0], status=1)


@pytest.fixture(scope="module")
def bare_root():
    """Debian 13 with Python and nothing else. It is kept, and no test writes to it."""
    needs("debootstrap", "unshare", "chroot")
    if os.geteuid() != 0 or subprocess.run(["unshare", "-m", "true"]).returncode != 0:
        pytest.skip("only root can make and enter another system")
    root = CACHE / "debian-13"
    if not (root / "usr/bin/python3").exists() or (root / "debootstrap").exists():
        run("debootstrap", "--variant=minbase", "--include=python3,python3-venv", "trixie", root)
    return root


class BareSystem:
    """Runs commands there as a user who is not root. That user's home folder is `home` out here."""

    def __init__(self, root, home):
        self.root, self.home = root, home

    def command(self, line):
        enter = ('mount --bind "$0" "$0"; mount -t proc proc "$0/proc"; mount --rbind /dev "$0/dev"; '
                 'mount -t tmpfs none "$0/tmp"; mount --bind "$1" "$0/home"; '
                 f'exec chroot --userspec={NOBODY}:{NOBODY} "$0" '
                 'env -i -C /home HOME=/home PATH=/usr/bin LANG=C.UTF-8 DISPLAY="$DISPLAY" sh -ec "$2"')
        return ["unshare", "-m", "sh", "-ec", enter, self.root, self.home, line]

    def install(self, requirement):
        run(*self.command(f"python3 -m venv env; env/bin/pip install --no-index --find-links . '{requirement}'"))


@pytest.fixture
def bare(bare_root, wheels, tmp_path):
    home = tmp_path / "home"
    run(SYSTEM_PYTHON, "-m", "venv", tmp_path / "downloader")
    run(tmp_path / "downloader/bin/pip", "download", "--only-binary", ":all:", "--python-version", "3.13", "-d", home,
        "numpy", env=ENVIRONMENT)
    run("cp", *wheels, home)
    (home / "repro.py").write_text(REPRO)
    os.chown(home, NOBODY, NOBODY)
    return BareSystem(bare_root, home)


def test_from_the_wheel_to_a_verdict_in_a_minute(bare):
    began = time.monotonic()
    bare.install("tensorsleuth")
    report = run(*bare.command("env/bin/tensorsleuth run repro.py"), status=1)
    seconds = time.monotonic() - began
    print(f"{report}\nin all: {seconds:.1f} s")
    assert VERDICT in report and "env/bin/python" in report
    assert seconds < 60

    run(*bare.command("env/bin/pip uninstall -y numpy"))
    assert "numpy" in run(*bare.command("env/bin/tensorsleuth run repro.py"), status=2)


def test_the_window_opens_and_runs_a_script(bare):
    needs("xvfb-run")
    bare.install("tensorsleuth[gui]")
    # The server stays outside, so that its packages lend the window no library.
    printed = run("xvfb-run", "-a", "-s", "-screen 0 1440x900x24 -ac",
                  *bare.command("env/bin/tensorsleuth-gui repro.py --screenshot window.png"))
    assert printed == ""
    assert (bare.home / "window.png").read_bytes().startswith(b"\x89PNG")

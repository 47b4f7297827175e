"""The installed tree works after it is moved, the package is whole, and the variants build."""
import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from conftest import BINARY, ROOT, SYSTEM_PYTHON, has_module

BUILD = BINARY.parents[1]
REPRO = "import numpy as np\nout = np.empty(3)\nout[:2] = 1\nprint('out:', out)\n"
VERDICT = "1 of 3 elements depends on memory that was never written; look at repro.py:2"


def run(*words, status=0, **keywords):
    done = subprocess.run(words, capture_output=True, text=True, stdin=subprocess.DEVNULL, timeout=3600, **keywords)
    assert done.returncode == status, done.stdout + done.stderr
    return done.stdout + done.stderr


def needs(*programs):
    for program in programs:
        if not shutil.which(program):
            pytest.skip(f"{program} is not installed")


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    if not has_module(SYSTEM_PYTHON, "numpy"):
        pytest.skip("needs NumPy")
    (tmp_path / "repro.py").write_text(REPRO)
    monkeypatch.chdir(tmp_path)
    for name in ("XDG_CACHE_HOME", "XDG_DATA_HOME", "XDG_CONFIG_HOME"):
        monkeypatch.setenv(name, str(tmp_path / name))


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    if not (BUILD / "cmake_install.cmake").exists():
        pytest.skip("the program under test is not in a build folder")
    folder = tmp_path_factory.mktemp("installed")
    run("cmake", "--install", BUILD, "--prefix", folder / "first")
    return (folder / "first").rename(folder / "moved tré")


def test_the_moved_tree_finds_a_bug_also_through_a_link(prefix, tmp_path):
    (tmp_path / "link").symlink_to(prefix / "bin/tensorsleuth")
    assert VERDICT in run("./link", "run", "repro.py", status=1)


def test_it_needs_nothing_from_the_checkout(prefix):
    needs("unshare")
    hide = ["unshare", "-rm", "sh", "-ec", 'mount -t tmpfs none "$1"; mount -t tmpfs none "$0"; shift; exec "$@"',
            ROOT, BUILD]
    if subprocess.run([*hide, "test", "!", "-e", ROOT / "dev"], capture_output=True).returncode != 0:
        pytest.skip("the checkout cannot be hidden without user namespaces")
    program = prefix / "bin/tensorsleuth"
    assert VERDICT in run(*hide, program, "run", "repro.py", status=1)
    assert "44 bytes before" in run(*hide, program, "run", "recreated-negative-index", status=1)
    assert "solution.py: Solved" in run(*hide, program, "lessons", "2", "--rehearse")


def test_every_resource_is_installed_and_no_text_or_search_path_names_the_checkout(prefix):
    needs("readelf")
    sources = {Path(path) for path in os.listdir(ROOT / "resources/scenarios") if path != "__pycache__"}
    assert {Path(path.name) for path in (prefix / "share/tensorsleuth/scenarios").iterdir()} == sources
    assert set(os.listdir(prefix / "lib/tensorsleuth")) == set(os.listdir(BUILD / "lib/tensorsleuth"))
    for path in filter(Path.is_file, prefix.rglob("*")):
        contents = path.read_bytes()
        searched = run("readelf", "-d", path).encode() if contents.startswith(b"\x7fELF") else contents
        assert os.fsencode(ROOT) + b"/" not in searched, path


def test_the_moved_window_runs_a_script(prefix):
    if not (BUILD / "bin/tensorsleuth-gui").exists():
        pytest.skip("this build has no window")
    environment = {**os.environ, "QT_QPA_PLATFORM": "offscreen"}
    run(prefix / "bin/tensorsleuth-gui", "--lesson", "1", "--screenshot", "window.png", env=environment)
    assert Path("window.png").read_bytes().startswith(b"\x89PNG")
    assert Path(os.environ["XDG_DATA_HOME"], "tensorsleuth/work/1-empty/exercise.py").exists()


def test_the_desktop_opens_a_case_with_the_window(prefix, tmp_path):
    needs("desktop-file-validate", "update-mime-database")
    entry = prefix / "share/applications/tensorsleuth.desktop"
    if not (BUILD / "bin/tensorsleuth-gui").exists():
        pytest.skip("this build has no window")
    assert run("desktop-file-validate", entry) == ""
    fields = dict(re.findall(r"(\w+)=(.*)", entry.read_text()))
    assert (prefix / "bin" / fields["Exec"].split()[0]).exists()
    assert (prefix / f"share/icons/hicolor/scalable/apps/{fields['Icon']}.svg").exists()
    run("update-mime-database", shutil.copytree(prefix / "share/mime", tmp_path / "mime"))
    assert f"{fields['MimeType'].rstrip(';')}:*.sleuth" in (tmp_path / "mime/globs").read_text()


def test_a_cmake_project_probes_its_values_and_tests_them(prefix, tmp_path):
    manual = (ROOT / "docs/install.md").read_text()
    example = re.search(r"```cmake\n(.*?)```", manual, re.DOTALL).group(1)
    (tmp_path / "CMakeLists.txt").write_text("cmake_minimum_required(VERSION 3.16)\nproject(mine CXX)\n" + example)
    (tmp_path / "kernel.cpp").write_text(
        '#include <tensorsleuth/probe.h>\nint main() { tensorsleuth::probe("row", new float[4], 4); }\n')
    run("cmake", "-S", ".", "-B", "build", "-G", "Ninja", f"-DCMAKE_PREFIX_PATH={prefix}")
    run("cmake", "--build", "build")
    run("build/kernel")
    assert "all 4 elements depend on memory" in run("ctest", "--test-dir", "build", "--output-on-failure", status=8)


def package_of(build):
    needs("dpkg-deb", "dpkg-shlibdeps", "file")
    run("cpack", "--config", build / "CPackConfig.cmake", "-B", Path.cwd())
    package, = Path.cwd().glob("*.deb")
    run("dpkg-deb", "--extract", package, "root")
    assert VERDICT in run("root/usr/bin/tensorsleuth", "run", "repro.py", status=1)
    depends = {each.split()[0] for each in run("dpkg-deb", "--field", package, "Depends").split(",")}
    assert {"python3-numpy", "libc6", "libdw1", "libmd4c-html0"} <= depends
    assert not [name for name in depends if re.search("torch|dnnl|-dev$", name)]
    return depends


@pytest.mark.slow
def test_the_debian_package(prefix):
    assert ("qt6-qpa-plugins" in package_of(BUILD)) == (prefix / "bin/tensorsleuth-gui").exists()


@pytest.mark.slow
def test_a_clone_builds_without_qt_and_works_when_it_is_gone(tmp_path):
    needs("git")
    if not (ROOT / ".git").exists():
        pytest.skip("this is no git checkout")
    run("git", "clone", "-q", ROOT.as_uri(), "clone")
    run("cmake", "-S", "clone", "-B", "clone/build", "-G", "Ninja", "-DTENSORSLEUTH_WINDOW=OFF",
        "-DTENSORSLEUTH_TESTS=OFF", "-DCMAKE_DISABLE_FIND_PACKAGE_Qt6=ON")
    # With the user's own compiler cache.
    run("cmake", "--build", "clone/build", "-j", str(len(os.sched_getaffinity(0))),
        env={name: value for name, value in os.environ.items() if not name.startswith("XDG_")})
    assert not [name for name in package_of(tmp_path / "clone/build") if "qt" in name]
    run("cmake", "--install", "clone/build", "--prefix", "server")
    shutil.rmtree("clone")
    assert os.listdir("server/bin") == ["tensorsleuth"]
    assert VERDICT in run("server/bin/tensorsleuth", "run", "repro.py", status=1)

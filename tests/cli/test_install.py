"""The installed tree works after it is moved, and the manual's recipes work as they are written."""
import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from conftest import BINARY, ROOT, SYSTEM_PYTHON, has_module

BUILD = BINARY.parents[1]
MANUAL = (ROOT / "docs/reference/install.md").read_text()
# The user's own, read before the tests move their home folder.
COMPILER_CACHE = subprocess.getoutput("ccache --get-config cache_dir 2>/dev/null")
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
    example = re.search(r"```cmake\n(.*?)```", MANUAL, re.DOTALL).group(1)
    (tmp_path / "CMakeLists.txt").write_text("cmake_minimum_required(VERSION 3.16)\nproject(mine CXX)\n" + example)
    (tmp_path / "kernel.cpp").write_text(
        '#include <tensorsleuth/probe.h>\nint main() { tensorsleuth::probe("row", new float[4], 4); }\n')
    run("cmake", "-S", ".", "-B", "build", "-G", "Ninja", f"-DCMAKE_PREFIX_PATH={prefix}")
    run("cmake", "--build", "build")
    run("build/kernel")
    assert "all 4 elements depend on memory" in run("ctest", "--test-dir", "build", "--output-on-failure", status=8)


def install_as_pip_does(prefix, environment, *options):
    run(SYSTEM_PYTHON, "-m", "venv", "--without-pip", *options, environment)
    packages, = environment.glob("lib/python*/site-packages")
    return shutil.copytree(prefix, packages / "tensorsleuth/_native") / "bin/tensorsleuth"


def test_in_an_environment_it_prefers_that_interpreter_to_the_active_one(prefix, tmp_path, monkeypatch):
    program = install_as_pip_does(prefix, tmp_path / "own", "--system-site-packages")
    run(SYSTEM_PYTHON, "-m", "venv", "--without-pip", "--system-site-packages", "active")
    monkeypatch.setenv("VIRTUAL_ENV", str(tmp_path / "active"))
    report = run(program, "run", "repro.py", status=1)
    assert "own/bin/python" in report and "the environment that tensorsleuth is installed in" in report


def test_an_environment_without_numpy_is_named(prefix, tmp_path):
    program = install_as_pip_does(prefix, tmp_path / "own")
    assert "own/bin/python has no module `numpy`" in " ".join(run(program, "run", "repro.py", status=1).split())


def test_the_wheels_and_the_changelog_have_the_programs_version():
    version = run(BINARY, "--version").split()[-1]
    for file in ("pyproject.toml", "packaging/wheel/gui/pyproject.toml"):
        assert re.findall(r'(?:\nversion = "|==)([\d.]+)"', (ROOT / file).read_text()) == [version, version]
    assert (ROOT / "packaging/debian/changelog").read_text().split()[1] == f"({version})"


@pytest.mark.slow
@pytest.mark.parametrize("options, message", [
    (["-DCMAKE_DISABLE_FIND_PACKAGE_fmt=ON", "-DCMAKE_DISABLE_FIND_PACKAGE_EXPAT=ON"],
     "sudo apt install libfmt-dev libexpat1-dev"),
    (["-DCMAKE_SYSTEM_NAME=FreeBSD"], "needs a 64-bit Linux with glibc"),
])
def test_a_build_says_what_is_missing(options, message):
    assert message in run("cmake", "-S", ROOT, "-B", "build", "-G", "Ninja", *options, status=1)


@pytest.fixture(scope="module")
def checkout(tmp_path_factory):
    """A copy in which nothing is built."""
    needs("git", "dpkg-deb", "dpkg-shlibdeps", "file", "lintian")
    if not (ROOT / ".git").exists():
        pytest.skip("this is no git checkout")
    copy = tmp_path_factory.mktemp("checkout")
    for name in run("git", "ls-files", "-co", "--exclude-standard", cwd=ROOT).splitlines():
        if (ROOT / name).exists():
            (copy / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy2(ROOT / name, copy / name)
    return copy


# Stands in for `sudo apt install`: a package file is unpacked in the home folder, and any other must be installed.
SUDO = """
sudo() {
    [[ "$1 $2" == "apt install" ]]
    if [[ $3 == *.deb ]]; then cp "$3" ~/package.deb && dpkg-deb --extract "$3" ~; else dpkg -s "${@:3}" >/dev/null; fi
}
"""


def follow(recipe_with, checkout):
    """Runs the one recipe of the manual that has these words. The current folder is its home folder."""
    recipe, = (block for block in re.findall(r"(?s)```\w*\n(.*?)```", MANUAL) if recipe_with in block)
    environment = {**os.environ, "HOME": os.getcwd(), "PATH": f"{os.getcwd()}/usr/bin:{os.environ['PATH']}",
                   "CCACHE_DIR": COMPILER_CACHE}
    return run("bash", "-ec", SUDO + recipe, cwd=checkout, env=environment)


def dependencies_of_the_package():
    assert VERDICT in run("usr/bin/tensorsleuth", "run", "repro.py", status=1)
    depends = run("dpkg-deb", "--field", "package.deb", "Depends")
    assert all(name in depends for name in ("python3-numpy", "libc6", "libdw1", "libmd4c-html0"))
    assert not re.search(r"torch|dnnl|-dev\b", depends)
    run("lintian", "--fail-on", "error,warning", "package.deb")
    return depends


@pytest.mark.slow
def test_the_recipe_for_a_folder(checkout):
    follow("cmake --install", checkout)
    assert sorted(os.listdir(".local/bin")) == ["tensorsleuth", "tensorsleuth-gui"]
    assert Path(".local/share/man/man1/tensorsleuth.1.gz").exists()
    assert VERDICT in run(".local/bin/tensorsleuth", "run", "repro.py", status=1)


@pytest.mark.slow
def test_the_recipe_for_a_package(checkout):
    assert "Built-in scenarios" in follow("./build/tensorsleuth_", checkout)
    assert "qt6-qpa-plugins" in dependencies_of_the_package()


@pytest.mark.slow
def test_the_recipe_for_a_server(checkout):
    follow("build-server", checkout)
    assert "Qt6" not in (checkout / "build-server/CMakeCache.txt").read_text()
    shutil.rmtree(checkout / "build-server")
    assert os.listdir("usr/bin") == ["tensorsleuth"]
    assert "qt" not in dependencies_of_the_package()


@pytest.mark.slow
@pytest.mark.parametrize("source", ["{}", "git+file://{}"])
def test_pip_builds_and_installs_a_checkout(checkout, source):
    run("sh", "-ec", "git init -q; git add .; git -c user.name=test -c user.email=test commit -q --allow-empty -m All",
        cwd=checkout)
    run(SYSTEM_PYTHON, "-m", "venv", "environment")
    # ccache knows a compiler by its name, and pip's build would call it by another one.
    variables = {**os.environ, "CCACHE_DIR": COMPILER_CACHE, "CXX": "c++"}
    run("environment/bin/pip", "install", source.format(checkout), env=variables)
    report = run("environment/bin/tensorsleuth", "run", "repro.py", status=1)
    assert VERDICT in report and "environment/bin/python" in report

"""Without libtorch, oneDNN or a compiler, it says which scenarios are missing; and either libtorch will do."""
import re
import subprocess
from pathlib import Path

import pytest

from test_native_probe import needs_libtorch


@pytest.fixture(autouse=True)
def shared_cache(tmp_path_factory, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.getbasetemp() / "cache"))


def lacks(sleuth):
    listing = sleuth.command("list")
    assert listing.status == 0
    return dict(re.findall(r"^(\S+) .* \[missing here: (.*)\]$", listing.stdout, re.MULTILINE))


def hide_headers(sleuth, *hidden):
    """Gives the compiler a copy of /usr/include, made of links, that lacks these."""
    copy = sleuth.folder / "include"
    copy.mkdir()
    for entry in Path("/usr/include").iterdir():
        if not entry.name.startswith(hidden):
            (copy / entry.name).symlink_to(entry)
    said = subprocess.run(["c++", "-E", "-v", "-x", "c++", "/dev/null"], capture_output=True, text=True).stderr
    folders = re.findall(r"^ (/\S+)$", said.partition("#include <...>")[2], re.MULTILINE)
    sleuth.environment["CXXFLAGS"] = "-nostdinc " + " ".join(
        f"-isystem {copy if folder == '/usr/include' else folder}" for folder in folders)


def test_without_libtorch_and_onednn(sleuth):
    hide_headers(sleuth, "ATen", "c10", "torch", "dnnl", "oneapi")
    missing = lacks(sleuth)
    assert (missing["from-blob"], missing["gemm-scratch"]) == ("libtorch", "oneDNN")
    assert "recreated-negative-index" not in missing
    assert sleuth.run("recreated-negative-index").verdict == "diverges"
    assert "install libtorch" in sleuth.run("from-blob").reason
    doctor = sleuth.command("doctor", "--python", "/no/python").stdout
    assert re.search(r"missing +oneDNN: .*libdnnl-dev.* cannot run: gemm-scratch, gemm-scratch-float32\n", doctor)


def test_without_a_compiler(sleuth):
    sleuth.environment["CXX"] = "/no/compiler"
    missing = lacks(sleuth)
    assert missing["recreated-negative-index"] == missing["from-blob"] == "a C++ compiler"
    assert missing.get("lstsq-zero-column") in (None, "torch")


def test_with_libtorch_nothing_that_needs_it_is_missing(sleuth):
    needs_libtorch()
    assert "from-blob" not in lacks(sleuth)


@pytest.mark.slow
def test_cpp_scenarios_run_on_conda_forges_libtorch_2(any_sleuth):
    any_sleuth.needs_torch(least=(2, 0))
    prefix = Path(any_sleuth.python).parents[1]
    if not (prefix / "lib/libtorch.so").exists():
        pytest.skip("this torch has no libtorch in its environment's folder")
    any_sleuth.environment.update(CXXFLAGS=f"-I{prefix}/include", LDFLAGS=f"-L{prefix}/lib")
    result = any_sleuth.run("from-blob")
    assert result.elements("doubled") == {"use-after-free": list(range(12))}, result
    assert str(prefix.resolve()) in result.json["environment"]["libraries"]["libtorch"], result
    assert any_sleuth.run("from-blob-fixed").verdict == "stable"
    assert any_sleuth.run("empty-matmul-cpp").verdict == "stable"
    assert any_sleuth.run("recreated-blocked-kernel").elements("no_terms") == {"uninitialized": list(range(25))}
